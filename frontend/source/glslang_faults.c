#include "frontend/source/glslang_faults.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/source/glslang_spec_logic.h"
#include "frontend/source/hlsl_passes.h"
#include "frontend/spirv/read.h"

enum { STRING_WORD = 2 };

static uint32_t word_count_of(const uint32_t *instr) {
    return *instr >> SpvWordCountShift;
}

// The first instruction for NULL, and NULL after the last whole one.
static uint32_t *next_instr(const Text *spirv, const uint32_t *instr) {
    uint32_t *words = (uint32_t *)spirv->bytes;
    size_t count = spirv->length / sizeof *words;
    size_t at = instr ? (size_t)(instr - words) + word_count_of(instr) : SPIRV_HEADER_WORDS;
    return at < count && word_count_of(&words[at]) && word_count_of(&words[at]) <= count - at ? &words[at]
                                                                                              : NULL;
}

// A byte above 127 turns the rest of its word into 0xff, and '?' stands for what #line cannot say.
static void restore_path(uint32_t *instr, const char *path) {
    char *string = (char *)&instr[STRING_WORD];
    size_t length = strlen(path), size_bytes = round_up(length + 1, sizeof *instr);
    if (word_count_of(instr) != STRING_WORD + size_bytes / sizeof *instr)
        return;
    for (size_t i = 0; i <= length; i++) {
        if (string[i] != path[i] && string[i] != '\xff' && string[i] != '?')
            return;
    }
    memset(string, 0, size_bytes);
    memcpy(string, path, length + 1);
}

void glslang_correct(const char *name, const StringList *headers, Text *spirv) {
    bool has_spec_operations = false;
    for (uint32_t *instr = NULL; (instr = next_instr(spirv, instr));) {
        has_spec_operations |= (*instr & SpvOpCodeMask) == SpvOpSpecConstantOp;
        if ((*instr & SpvOpCodeMask) != SpvOpString)
            continue;
        restore_path(instr, name);
        LIST_EACH (header, *headers)
            restore_path(instr, *header);
    }
    Error error;
    if (has_spec_operations)
        spirv_rewrite(spirv, glslang_hoist_spec_logic, &error);
}

// A module that cannot be read is left for loading to refuse, with the reason.
void glslang_correct_hlsl(const char *name, const StringList *headers, Text *spirv) {
    static SpirvPass *const passes[] = {hlsl_correct_operations, hlsl_connect_counters,
                                        hlsl_separate_bindings, hlsl_short_circuit, hlsl_remove_marks};
    Error error;
    glslang_correct(name, headers, spirv);
    for (size_t i = 0; i < COUNT_OF(passes) && spirv_rewrite(spirv, passes[i], &error); i++)
        continue;
}

void glslang_correct_marked_hlsl(const char *name, const StringList *headers, Text *spirv) {
    Error error;
    glslang_correct_hlsl(name, headers, spirv);
    spirv_rewrite(spirv, hlsl_correct_products, &error);
}
