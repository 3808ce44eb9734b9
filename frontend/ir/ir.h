// The compiler's SSA form: the machine's own opcodes over scalar values, in one function. All calls are
// inlined but the recursive ones, whose routines are further blocks of it; see builder/routine.h.
// It knows nothing of SPIR-V or of any source language.
#pragma once

#include "base/list.h"
#include "frontend/ir/failure.h"
#include "frontend/ir/source.h"
#include "frontend/target.h"
#include "isa/program.h"

typedef struct IrValue IrValue;
typedef struct IrInstr IrInstr;
typedef struct IrBlock IrBlock;
typedef LIST(IrValue *) IrValueList;
typedef LIST(IrBlock *) IrBlockList;

typedef enum { IR_BOOL, IR_WORD, IR_WIDE } IrWidth;

typedef enum {
    IR_RESULT,   // of an instruction
    IR_CONSTANT, // the bits
    IR_LAUNCH,   // the launch word numbered by the bits, and the next if wide
    IR_ADDRESS,  // of a variable, plus the bits
} IrValueKind;

typedef struct {
    uint32_t offset_bytes;
    IrValue *address;
} IrInitialPointer;

typedef struct {
    IsaVariable declared;
    uint32_t id;
    bool is_temporary;           // made by lowering, so its name is not the source's
    bool is_predicate;           // a temporary that holds one IR_BOOL
    bool is_settable;            // the launch may replace its initial contents
    bool is_pinned;              // has its region, by order of declaration, whether the kernel uses it or not
    bool is_argument, is_result; // carries a value into or out of a routine, and so stays in memory
    uint32_t routine;            // in whose frame it lies, from 1; otherwise 0
    LIST(IrInitialPointer) initial_pointers;
    uint32_t alignment_bytes; // that its declaration promises; 0 if unknown
    uint32_t birth,
        death;       // those of the first and last instructions of its function's inlined copy, or zeros
    uint32_t region; // given at emission, to those still in use
} IrVariable;

struct IrValue {
    IrValueKind kind;
    IrWidth width;
    uint32_t id; // dense among results, for tables
    uint64_t bits;
    IrVariable *variable;
    IrInstr *def;
    IrValue *replacement;    // see ir_replace
    const char *name;        // the source variable that holds it
    const IrHolder *holders; // the same for a debugger, which needs all of them and their scopes
    bool is_divergent;
    IsaFile file;
    uint32_t registers[2]; // within the file, one a word
};

struct IrInstr {
    IsaOp op;
    unsigned flags;
    bool is_pinned;           // stays even if nothing uses its results
    bool is_operand_modifier; // hardware has no register for its result
    bool is_judged;           // by pass_judge_accesses
    uint32_t birth;           // how many instructions had been made with it
    uint32_t dst_count, src_count;
    IrValue *dst[ISA_MAX_RESULTS];
    IrValue **src; // NULL where absent; a phi's follow its block's preds
    IsaAccess access;
    uint8_t address_alignment_bytes; // what the source promises, even beyond the access's size; or 0
    uint32_t object;   // from pass_trace_pointers: the variable or parameter that it accesses; 0 if unknown
    bool is_exclusive; // no other parameter points at that object
    IsaSync sync;
    IsaMatrix matrix;
    IsaTextureOp texture;
    // As in IsaInstr. An access's tuples follow from its shape, so read them with ir_tuples.
    IsaTuples tuples;
    uint8_t special, atomic;
    uint16_t combine;
    bool is_high_word;
    uint32_t sync_function, print, rule, spare_bytes, zero_bits;
    uint32_t caller, callee; // the routines of an OP_CALL; the kernel is 0
    bool is_tail_call;       // a GPU's compiler could make a loop of it
    IsaLocation location;
    uint32_t live_registers;
    IrBlock *block;
    IrInstr *prev, *next;
};

// A call has two edges: one to the routine's first block, and one to where the caller goes on. A return has
// none. So the caller's values flow past the call as if it were not there, and a routine's loops, joins and
// live values are those of one call of it.
enum { IR_TO_CALLEE, IR_PAST_CALL };

// Phis come first, and a jump, branch, call, return or exit last. Two blocks share at most one edge.
struct IrBlock {
    IrInstr *first, *last;
    IrBlockList preds;
    IrBlock *succs[2];        // a branch goes to the first where its condition holds
    uint32_t pred_indices[2]; // its place among each successor's preds
    uint32_t succ_count;
    uint32_t index;
    uint32_t source_rank; // keeps the layout close to the source's order
    bool keeps_rolled;    // heads a loop that the source asks not to unroll
    // From ir_analyze_cfg:
    IrBlock *dominator;
    IrBlockList dominated;
    IrBlock *loop;       // header of the innermost natural loop around it; itself, for a header
    IrBlock *outer_loop; // for a header, the loop around its loop
    uint32_t loop_depth, tree_entry, tree_exit;
    // From pass_find_reconvergence and the allocator:
    IrBlock *reconverge, *rejoin; // as in IsaInstr
    IrValueList live_in, live_out;
};

// What has been worked out so far. Each step asserts what it relies on, and notes what it adds.
enum {
    IR_KNOWS_OBJECTS = 1,       // IrInstr.object
    IR_KNOWS_ADDRESSES = 2,     // accesses have the form base + index * scale + offset
    IR_KNOWS_RECONVERGENCE = 4, // IrBlock.reconverge
    IR_KNOWS_UNIFORMS = 8,      // IrValue.is_divergent and ISA_UNIFORM
    IR_KNOWS_FILES = 16,        // IrValue.file
    IR_KNOWS_ELEMENTS = 32,     // each element of a tuple is a value of its own
    IR_KNOWS_SPILLS = 64,       // no file's pressure is over its cap
    IR_KNOWS_REGISTERS = 128,   // IrValue.registers
};

typedef struct {
    Arena arena;
    Arena scratch; // emptied after each pass
    Failure *failure;
    FrontendTarget target;
    const IsaSignature *signature;
    IrBlockList blocks; // the entry is first, and nothing jumps to it
    LIST(IrVariable *) variables;
    IrVariable *collective_scratch; // the one that work-group operations share, once there is any
    IrVariable *named_barriers;     // likewise, the states of the barriers that count their threads
    LIST(IsaPrint) prints;
    LIST(IsaRule) rules;
    LIST(const char *) files;
    IrSource source;
    uint32_t routine_count, routine; // the one that is being built, or 0
    uint32_t value_count, instrs_made;
    uint32_t instrs_read; // those that the reader made
    unsigned knows;
} IrFunction;

#define EACH_BLOCK(block, function)                                             \
    for (IrBlock **block##_at = (function)->blocks.items,                       \
                 **block##_end = block##_at + (function)->blocks.count, *block; \
         block##_at < block##_end && ((block) = *block##_at); block##_at++)

// The body may remove or move the current instruction, and insert before it.
#define EACH_INSTR(instr, block)                                                                          \
    for (IrInstr *instr = (block)->first, *instr##_next; (instr) && (instr##_next = (instr)->next, true); \
         (instr) = instr##_next)
#define EACH_PHI(phi, block)                         \
    for (IrInstr *phi = (block)->first, *phi##_next; \
         (phi) && (phi)->op == OP_PHI && (phi##_next = (phi)->next, true); (phi) = phi##_next)

IrValue *ir_constant(IrFunction *function, IrWidth width, uint64_t bits);
IrValue *ir_launch_word(IrFunction *function, IrWidth width, uint32_t word);
IrValue *ir_address(IrFunction *function, IrVariable *variable, uint64_t offset_bytes);
IrVariable *ir_add_variable(IrFunction *function, IsaVariable declared);
IrBlock *ir_add_block(IrFunction *function);
// An instruction that is in no block yet.
IrInstr *ir_new_instr(IrFunction *function, IsaOp op, uint32_t src_count);
IrValue *ir_add_result(IrFunction *function, IrInstr *instr, IrWidth width);
IsaTuples ir_tuples(const IrInstr *instr);
// All of the machine's instruction but its operands, their names and its targets.
IsaInstr ir_without_operands(const IrInstr *instr);

// At the block's end when `before` is NULL.
void ir_insert(IrBlock *block, IrInstr *before, IrInstr *instr);
void ir_remove(IrInstr *instr);
IrInstr *ir_after_phis(const IrBlock *block);

// Uses of the old value change when their instruction is next resolved.
void ir_replace(IrValue *old_value, IrValue *new_value);
IrValue *ir_resolve(IrValue *value);
void ir_resolve_sources(IrInstr *instr);
void ir_resolve_all(IrFunction *function);
bool ir_same(const IrValue *a, const IrValue *b);
// The variable whose address this is, with offsets added to it; or NULL.
const IrVariable *ir_variable_behind(IrValue *address);

static inline bool ir_is_result(const IrValue *value) {
    return value && value->kind == IR_RESULT;
}

static inline bool ir_is_constant(const IrValue *value) {
    return value && value->kind == IR_CONSTANT;
}

static inline bool ir_equals(const IrValue *value, uint64_t bits) {
    return ir_is_constant(value) && value->bits == bits;
}

// The instruction that defines the value, if it has this opcode.
static inline IrInstr *ir_made_by(const IrValue *value, IsaOp op) {
    return ir_is_result(value) && value->def->op == op ? value->def : NULL;
}

static inline uint32_t ir_words(const IrValue *value) {
    return value->width == IR_WIDE ? 2 : 1;
}

static inline IrWidth ir_width_of_bytes(uint32_t size_bytes) {
    return size_bytes > 4 ? IR_WIDE : IR_WORD;
}

static inline bool ir_ends_in(const IrBlock *block, IsaOp op) {
    return block->last && block->last->op == op;
}

static inline bool ir_is_call_edge(const IrBlock *from, const IrBlock *to) {
    return ir_ends_in(from, OP_CALL) && from->succs[IR_TO_CALLEE] == to;
}

// It can run anywhere that its operands are known, and gives the same.
static inline bool ir_is_pure(const IrInstr *instr) {
    return isa_has(instr->op, ISA_ARITHMETIC) || instr->op == OP_SPECIAL;
}

// It is needed even when nothing uses its result. Other lanes may be waiting for one with ISA_SYNC.
static inline bool ir_has_effect(const IrInstr *instr) {
    return isa_has(instr->op, ISA_EFFECT) || instr->flags & ISA_SYNC;
}

static inline bool ir_has_address(const IrInstr *instr) {
    return instr->op == OP_LOAD || instr->op == OP_STORE || instr->op == OP_ATOMIC;
}
