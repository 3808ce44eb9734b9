#include "frontend/source/recovery/summary.h"

#include "frontend/source/cccl.h"

enum { MAX_NAMES = 4 };

static const char *join(Arena *arena, const StringList *names, uint32_t most) {
    const char *joined = "";
    for (uint32_t i = 0; i < names->count && i < most; i++)
        joined = arena_format(arena, "%s%s%s", joined, i ? ", " : "", names->items[i]);
    return names->count > most ? arena_format(arena, "%s and %u more", joined, names->count - most) : joined;
}

const char *summary_error(const Unit *unit, const char *error) {
    const StringList *missing = &unit->missing_headers;
    if (!missing->count)
        return error;
    StringList packages = {0};
    LIST_EACH (header, *missing) {
        if (cccl_package_of(*header))
            strings_add_once(unit->arena, &packages, cccl_package_of(*header));
    }
    const char *advice = packages.count
                             ? arena_format(unit->arena, "Install %s, or say where to look with -I FOLDER.",
                                            join(unit->arena, &packages, UINT32_MAX))
                             : "-I FOLDER says where to look.";
    return arena_format(unit->arena, "%s\nIt may need %s that cannot be found: %s. %s", error,
                        missing->count == 1 ? "a header" : "headers", join(unit->arena, missing, UINT32_MAX),
                        advice);
}

const char *summary_refusal(const Unit *unit, const Omission *omission) {
    return arena_format(unit->arena,
                        omission->kind == OMITTED_KERNEL ? "the kernel %s does not compile:\n%s"
                                                         : "the kernel uses %s, which does not compile:\n%s",
                        omission->name, summary_error(unit, omission->error));
}

static void describe_omissions(const Pruning *pruning, bool of_host, StringList *clauses) {
    Arena *arena = pruning->unit->arena;
    StringList names = {0};
    const char *error = NULL;
    LIST_EACH (omission, pruning->omissions) {
        if ((omission->kind == OMITTED_HOST_CODE) != of_host)
            continue;
        strings_add_once(arena, &names, omission->name);
        error = error ? error : omission->error;
    }
    // With a header missing, the errors of host code need no explaining.
    if (error && of_host && pruning->unit->missing_headers.count)
        LIST_PUSH(arena, *clauses, arena_format(arena, "host code in %s", join(arena, &names, MAX_NAMES)));
    else if (error)
        LIST_PUSH(arena, *clauses,
                  arena_format(arena, "%s code in %s (%.*s)", of_host ? "host" : "device",
                               join(arena, &names, MAX_NAMES), (int)strcspn(error, "\n"), error));
}

void summary_note(const Pruning *pruning, const char *path, Text *text) {
    StringList clauses = {0};
    const Unit *unit = pruning->unit;
    if (unit->missing_headers.count)
        LIST_PUSH(unit->arena, clauses,
                  arena_format(unit->arena, "%s, which cannot be found",
                               join(unit->arena, &unit->missing_headers, MAX_NAMES)));
    describe_omissions(pruning, true, &clauses);
    describe_omissions(pruning, false, &clauses);
    if (!clauses.count)
        return;
    text_format(text, "note: left out of %s", path);
    LIST_EACH (clause, clauses)
        text_format(text, "%s %s", clause == clauses.items ? ":" : ";", *clause);
    text_format(text, "\n");
}
