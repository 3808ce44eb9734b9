// Rules of the source's language that the machine does not need kept. In the build as written, an OP_RULE
// names one and gives the checks the values by which to judge it. It does nothing itself.
#pragma once

#include <stdint.h>

enum { ISA_MAX_SUBSCRIPTS = 6 };

typedef enum {
    // Its operands are the subscripts on the way to an access, each of which must be below its limit.
    ISA_RULE_SUBSCRIPTS,
    // These have no operands, and are broken whenever they are reached.
    ISA_RULE_LIFETIME,  // an access to a variable whose function has returned
    ISA_RULE_ALIGNMENT, // an access that needs more than its variable's declaration promises
    // These leave a result undefined, and their operands are numbered below.
    ISA_RULE_SHIFT,
    ISA_RULE_CONVERSION,
    ISA_RULE_POWER,
    ISA_RULE_CLAMP,
    ISA_RULE_SMOOTHSTEP,
} IsaRuleKind;

// The result, a predicate that holds where it is undefined, and the operands that it was made from.
enum { ISA_RULE_RESULT, ISA_RULE_BROKEN, ISA_RULE_OPERANDS };

typedef struct {
    const char *before;    // what the source has before it, since the last one: "tile[", or "].corners["
    const char *type_name; // of the array that it indexes, with all its dimensions: "float[16][15]"
    uint32_t limit;        // 0 for none
} IsaSubscript;

typedef struct {
    IsaRuleKind kind;
    const char *variable; // or NULL
    const char *access;   // "read of", and so on
    uint32_t bits; // of the value that is shifted, of a conversion's result, or of the alignment needed
    uint32_t promised_bytes; // of alignment
    uint8_t scalar_kind;     // the IsaScalarKind of a conversion's result, or of a function's operands
    IsaSubscript subscripts[ISA_MAX_SUBSCRIPTS];
} IsaRule;
