#include "host/compare/opencl/strip.h"

#include <stdlib.h>
#include <string.h>

#include "base/prefix.h"

enum { HEADER_WORDS = 5 };

typedef LIST(uint32_t) Ids;

static bool names_debug_set(const char *name) {
    return strcmp(name, "OpenCL.DebugInfo.100") == 0 || strcmp(name, "SPIRV.debug") == 0 ||
           starts_with(name, "NonSemantic.");
}

// Notes the instruction sets as their imports go by, which is before any use.
static bool is_debug_information(const uint32_t *instruction, Ids *sets) {
    SpvOp opcode = *instruction & SpvOpCodeMask;
    if (opcode == SpvOpExtInstImport && names_debug_set((const char *)(instruction + 2))) {
        LIST_PUSH(NULL, *sets, instruction[1]);
        return true;
    }
    LIST_EACH (set, *sets) {
        if (opcode == SpvOpExtInst && instruction[3] == *set)
            return true;
    }
    return opcode == SpvOpExtension &&
           strcmp((const char *)(instruction + 1), "SPV_KHR_non_semantic_info") == 0;
}

void strip_debug_information(Spirv *spirv) {
    Ids sets = {0};
    size_t kept = HEADER_WORDS;
    for (size_t at = HEADER_WORDS; at < spirv->word_count;) {
        size_t count = spirv->words[at] >> SpvWordCountShift;
        if (!is_debug_information(spirv->words + at, &sets)) {
            memmove(spirv->words + kept, spirv->words + at, count * sizeof *spirv->words);
            kept += count;
        }
        at += count;
    }
    spirv->word_count = kept;
    free(sets.items);
}
