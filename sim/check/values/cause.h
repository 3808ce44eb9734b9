// Why a value is suspect, and what the two runs both need to know of instructions.
#pragma once

#include "sim/check/values/values.h"

typedef enum { CAUSE_UNDEFINED, CAUSE_OVERFLOW, CAUSE_NAN } CauseKind;

// The instruction that made the value, in one work-item of the group.
typedef struct {
    uint32_t pc;
    uint16_t item;
    uint8_t kind; // CauseKind
    uint64_t step;
    uint64_t operands[3];
} Cause;

typedef enum {
    CAUSE_IN_ADDRESS,
    CAUSE_IN_BRANCH,
    CAUSE_IN_LOOP_TEST,
    CAUSE_STORED,
    CAUSE_PRINTED,
    CAUSE_UNFOLLOWED
} CauseUse;

static inline const IsaRule *cause_rule(const ExecMachine *machine, const IsaInstr *instr) {
    return instr->op == OP_RULE ? &machine->launch.program->rules[instr->rule] : NULL;
}

static inline bool cause_is_domain_rule(const ExecMachine *machine, const IsaInstr *instr) {
    return instr->op == OP_RULE && cause_rule(machine, instr)->kind >= ISA_RULE_SHIFT;
}

// A sum, difference or product that the source says cannot wrap.
static inline bool cause_may_overflow(const IsaInstr *instr) {
    return instr->flags & ISA_NO_SIGNED_WRAP &&
           (instr->op == OP_ADD32 || instr->op == OP_SUB32 || instr->op == OP_MUL32);
}

// The exact result of such an instruction.
static inline int64_t cause_exact_result(IsaOp op, int32_t a, int32_t b) {
    return op == OP_ADD32 ? (int64_t)a + b : op == OP_SUB32 ? (int64_t)a - b : (int64_t)a * b;
}

uint64_t cause_overflowing_lanes(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask);
// Whether an overflow in an operand spoils the result as an index. A mask, a remainder or a long shift makes
// a good index of any bits, as in a hash table.
bool cause_keeps_overflow(const ExecMachine *machine, const IsaInstr *instr);
// Whether it computes one float, or a pair of narrow ones.
bool cause_computes_floats(IsaOp op);
// Whether a word looks like a NaN that arithmetic made: a float, the top of a double, or a narrow float.
static inline bool cause_looks_like_nan(uint32_t word, bool may_be_narrow) {
    return may_be_narrow ? (word & 0x7fff) == 0x7fff || (word >> 16 & 0x7fff) == 0x7fff
                         : (word & INT32_MAX) == INT32_MAX;
}

// describe.c. `count` lanes of the warp, the first of them `lane`, put values with a cause like this one to
// use. `access` is that of CAUSE_STORED.
void cause_report(const ExecWarp *warp, uint32_t pc, uint32_t lane, uint32_t count, const Cause *cause,
                  CauseUse use, const ExecAccess *access);
