#include "frontend/source/tools.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "frontend/source/process.h"

enum { TESTED_LLVM = 15, OLDEST_LLVM = 15, NEWEST_LLVM = 30 };

static const struct {
    const char *program, *package; // LLVM's take a version as a suffix
} tools[TOOL_COUNT] = {
    [TOOL_CLANG] = {"clang", "clang"},
    [TOOL_OPT] = {"opt", "llvm"},
    [TOOL_LLVM_LINK] = {"llvm-link", "llvm"},
    [TOOL_LLC] = {"llc", "llvm"},
    [TOOL_LLVM_SPIRV] = {"llvm-spirv", "llvm-spirv"},
    [TOOL_GLSLANG] = {"glslangValidator", "glslang-tools"},
    [TOOL_SPIRV_OPT] = {"spirv-opt", "spirv-tools"},
};

static const char *find_program(Arena *arena, Tool tool, const char *suffix) {
    const char *search_path = getenv("PATH");
    char *rest = arena_string(arena, search_path ? search_path : "/usr/local/bin:/usr/bin:/bin");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path =
            arena_format(arena, "%s/%s%s", *folder ? folder : ".", tools[tool].program, suffix);
        struct stat status;
        if (access(path, X_OK) == 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return path;
    }
    return NULL;
}

static bool find_llvm_with(Arena *arena, Tool first, const char *suffix, const char *paths[TOOL_COUNT]) {
    for (int tool = TOOL_LLVM_SPIRV; tool >= (int)first; tool--) {
        paths[tool] = find_program(arena, (Tool)tool, suffix);
        if (!paths[tool])
            return false;
    }
    return true;
}

static bool report_missing(Arena *arena, Tool first, Tool last, const char *suffix, Error *error) {
    Text programs = {0}, packages = {0};
    const char *last_package = "";
    for (Tool tool = first; tool <= last; tool++) {
        if (find_program(arena, tool, suffix))
            continue;
        text_format(&programs, "%s%s%s", programs.length ? ", " : "", tools[tool].program, suffix);
        if (strcmp(last_package, tools[tool].package) != 0)
            text_format(&packages, " %s%s", tools[tool].package, suffix);
        last_package = tools[tool].package;
    }
    error_set_as(error, ERROR_SYSTEM, "cannot find %s on PATH; on Debian or Ubuntu: sudo apt install%s",
                 text_string(&programs), text_string(&packages));
    text_release(&programs);
    text_release(&packages);
    return false;
}

static bool find_any_llvm(Arena *arena, Tool first, const char *paths[TOOL_COUNT]) {
    for (int version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
        if (find_llvm_with(arena, first, arena_format(arena, "-%d", version), paths))
            return true;
    }
    return find_llvm_with(arena, first, "", paths);
}

static bool find_llvm(Arena *arena, Tool first, const char *paths[TOOL_COUNT], Error *error) {
    const char *chosen = getenv("SIMT_LLVM_VERSION");
    bool is_chosen = chosen && *chosen;
    const char *suffix =
        is_chosen ? arena_format(arena, "-%s", chosen) : arena_format(arena, "-%d", TESTED_LLVM);
    return find_llvm_with(arena, first, suffix, paths) ||
           (!is_chosen && find_any_llvm(arena, first, paths)) ||
           report_missing(arena, first, TOOL_LLVM_SPIRV, suffix, error);
}

bool tools_find_llvm(Arena *arena, const char *paths[TOOL_COUNT], Error *error) {
    return find_llvm(arena, TOOL_CLANG, paths, error);
}

bool tools_find_llvm_backend(Arena *arena, const char *paths[TOOL_COUNT], Error *error) {
    return find_llvm(arena, TOOL_OPT, paths, error);
}

bool tools_find_llvm_backend_of(Arena *arena, unsigned version, const char *paths[TOOL_COUNT], Error *error) {
    const char *suffix = arena_format(arena, "-%u", version);
    return find_llvm_with(arena, TOOL_OPT, suffix, paths) ||
           report_missing(arena, TOOL_OPT, TOOL_LLVM_SPIRV, suffix, error);
}

bool tools_find(Arena *arena, Tool tool, const char *paths[TOOL_COUNT], Error *error) {
    paths[tool] = find_program(arena, tool, "");
    return paths[tool] || report_missing(arena, tool, tool, "", error);
}

// Starting clang takes longer than a cached compilation, so a version in its name is believed.
unsigned tools_clang_version(const char *path) {
    const char *suffix = strchr(basename(path), '-');
    if (suffix)
        return (unsigned)strtoul(suffix + 1, NULL, 10);
    Process process = {.arguments = (const char *const[]){path, "-dumpversion", NULL}, .limit_seconds = 60};
    Text said = {0};
    ProcessEnd end = PROCESS_UNKNOWN;
    Error ignored;
    bool has_run = process_run(&process, &said, &end, &ignored);
    unsigned version = has_run ? (unsigned)strtoul(text_string(&said), NULL, 10) : 0;
    text_release(&said);
    return version;
}
