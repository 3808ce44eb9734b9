// What a module may hold that the installed SPIRV-Tools, or the simulator, has never heard of. SPIR-V grows
// every month, and most of what is added has no bearing on the results of a compute kernel.
#pragma once

#include "frontend/spirv/module.h"

// The assembler cannot encode a name that it does not know, so assembly.c puts this instruction of our own
// in its place. After the mark come what the name is, the id that the instruction defines or describes (or
// 0), and the name as a string.
enum { SPIRV_OP_UNKNOWN_NAME = 0xfffe, SPIRV_UNKNOWN_NAME_MARK = 0x746d6973, SPIRV_MAX_NAME_BYTES = 128 };
typedef enum {
    SPIRV_NAMES_DECORATION,
    SPIRV_NAMES_EXECUTION_MODE,
    SPIRV_NAMES_PART_OF_TYPE,
    SPIRV_NAMES_OTHER,
} SpirvNameRole;

typedef struct {
    uint32_t words[4 + SPIRV_MAX_NAME_BYTES / 4 + 1], word_count;
} SpirvUnknownName;

SpirvUnknownName spirv_unknown_name(SpirvNameRole role, uint32_t id, const char *name);

typedef enum {
    SPIRV_UNDERSTOOD, // or malformed, which is for the validator to say
    SPIRV_HARMLESS,   // it can be left out
    SPIRV_DOUBTFUL,   // it can be left out with a warning: nothing tells whether it bears on results
    SPIRV_LACKED,     // whatever uses it cannot run
} SpirvSupport;

typedef struct {
    SpirvSupport support;
    const char *name; // of what is doubtful or lacked
    uint32_t subject; // the id that a lacked instruction defines or describes, or 0
    bool is_type;     // the subject is a type that the instruction defines
    LIST(uint32_t) used_ids;
} SpirvAssessment;

// One for each instruction, or NULL if all is understood. Unknown hints are cleared in the module's words.
SpirvAssessment *spirv_assess(SpirvModule *module);
// The name of the enumerant at this word where SPIRV-Tools knows it, or else its number.
const char *spirv_enumerant_name(SpirvModule *module, const SpirvInstr *instr, uint32_t word);
