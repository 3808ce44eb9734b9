// Finds what a unit uses and no unit defines, so that the link fails, as nvcc's does, and not a launch.
#include <xxhash.h>

#include "base/prefix.h"
#include "frontend/builder/cxx_names.h"
#include "frontend/source/llvm_ir/line.h"
#include "host/tools/cc/toolchain.h"
#include "sim/memory/table.h"

typedef struct {
    LlvmText name; // empty where the line is no global's
    bool is_defined;
} Global;

static Global global_of(const LlvmLine *line) {
    if (llvm_is_among(line, 0, " define declare "))
        return (Global){llvm_token(line, llvm_function_name(line, 0)), llvm_is(line, 0, "define")};
    bool is_in_global_memory =
        llvm_starts(line, 0, "@") && llvm_is(line, llvm_find(line, 0, "addrspace") + 2, "1");
    return is_in_global_memory ? (Global){llvm_token(line, 0), !llvm_is(line, 2, "external")} : (Global){0};
}

// The frontend supplies simt's own functions, and refuses those of the C++ library where a kernel reaches
// them.
static bool is_users(const LlvmLine *line, const char *symbol) {
    return (cxx_is_mangled(symbol) || !llvm_is(line, 0, "declare")) && !strstr(symbol, "__") &&
           !strstr(symbol, "simt.") && !starts_with(symbol, "_ZT") && !starts_with(symbol, "_ZSt") &&
           !starts_with(symbol, "_ZNSt") && !starts_with(symbol, "_ZNKSt") && !starts_with(symbol, "_Zn") &&
           !starts_with(symbol, "_Zd");
}

static const char *module_of(Arena *arena, const Fatbin *unit) {
    return arena_format(arena, "%.*s", (int)unit->as_written.size_bytes, unit->as_written.bytes);
}

bool references_check(const Fatbin *units, uint32_t unit_count, uint32_t checked_count, Error *error) {
    Arena arena = {0};
    KeyMap defined = {0};
    LlvmLine line = {0};
    for (uint32_t i = 0; i < unit_count; i++) {
        for (const char *rest = module_of(&arena, &units[i]); llvm_read_line(&rest, &line);) {
            Global global = global_of(&line);
            if (global.is_defined)
                key_map_set(&defined, &arena, XXH3_64bits(global.name.start, (size_t)global.name.length),
                            &arena);
        }
    }
    bool is_whole = true;
    for (uint32_t i = 0; is_whole && i < checked_count; i++) {
        for (const char *rest = module_of(&arena, &units[i]); is_whole && llvm_read_line(&rest, &line);) {
            LlvmText name = global_of(&line).name;
            const char *symbol =
                name.length ? arena_format(&arena, "%.*s", name.length - 1, name.start + 1) : NULL;
            if (symbol && is_users(&line, symbol) &&
                !key_map_find(&defined, XXH3_64bits(name.start, (size_t)name.length)))
                is_whole =
                    error_set(error,
                              "undefined reference to %s in the device code of %s; compile the file that "
                              "defines it with -dc too, and link it",
                              cxx_declaration(&arena, symbol), units[i].name);
        }
    }
    llvm_line_release(&line);
    arena_release(&arena);
    return is_whole;
}
