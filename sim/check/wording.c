#include "sim/check/wording.h"

#include <inttypes.h>

#include "sim/exec/observer.h"

static bool is_single(const ExecRegion *region) {
    return region->whole_bytes == region->element_bytes && region->space != ISA_GLOBAL;
}

const char *wording_element(Arena *arena, const ExecRegion *region, uint32_t offset_bytes,
                            uint32_t size_bytes) {
    Text text = {0};
    exec_format_element(&text, region, offset_bytes, size_bytes);
    const char *words = arena_string(arena, text_string(&text));
    text_release(&text);
    return words;
}

const char *wording_region(Arena *arena, const ExecRegion *region) {
    bool counts_bytes = !region->element_bytes || is_single(region);
    uint64_t count = counts_bytes ? region->whole_bytes : exec_element_count(region);
    Text text = {0};
    exec_format_region(&text, region);
    const char *words = arena_format(arena, "%s (%" PRIu64 " %s%s)", text_string(&text), count,
                                     counts_bytes ? "byte" : "element", count == 1 ? "" : "s");
    text_release(&text);
    return words;
}

const char *wording_place(Arena *arena, const IsaProgram *program, uint32_t pc) {
    uint32_t line = program->instrs[pc].location.line;
    return line ? arena_format(arena, "on line %u", line) : arena_format(arena, "at instruction %u", pc);
}

const char *wording_access(const IsaInstr *instr) {
    if (instr->op == OP_TEXTURE && !instr->texture.is_parameter)
        return "texture read";
    return instr->op == OP_ATOMIC ? "atomic access" : instr->op == OP_STORE ? "write" : "read";
}
