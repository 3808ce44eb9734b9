// A compiled kernel: a flat array of instructions for one warp, and what they refer to.
// It is immutable, owns all that it points at, and may serve any number of launches at once.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "isa/matrix.h"
#include "isa/opcodes.h"
#include "isa/rule.h"
#include "isa/signature.h"
#include "isa/source.h"
#include "isa/texture.h"

enum { ISA_MAX_LANES = 64, ISA_MAX_ACCESS_BYTES = 16 };
// The most operands are those of a matrix product: fragments of 8, 4 and 4 elements, and a mask of lanes.
enum { ISA_MAX_RESULTS = 4, ISA_MAX_SOURCES = 17 };
#define ISA_NOWHERE UINT32_MAX // in place of an instruction's index

// A pointer to global or constant memory is a flat address below 2^48; see sim/memory/space.h. A pointer to
// local or private memory is tagged: a region's number above a signed 48-bit offset. Region 0 is null, the
// program's variables follow from 1, and the launch numbers its arguments after them. A program holds tagged
// pointers to its global and constant variables too, which become addresses when it is launched.
enum { ISA_OFFSET_BITS = 48, ISA_MAX_REGIONS = 0x7fff };

static inline uint64_t isa_pointer(uint32_t region, int64_t offset) {
    return region * (UINT64_C(1) << ISA_OFFSET_BITS) + (uint64_t)offset;
}

static inline uint32_t isa_pointer_region(uint64_t pointer) {
    return (uint32_t)((pointer + (UINT64_C(1) << (ISA_OFFSET_BITS - 1))) >> ISA_OFFSET_BITS);
}

static inline int64_t isa_pointer_offset(uint64_t pointer) {
    return (int64_t)(pointer - isa_pointer(isa_pointer_region(pointer), 0));
}

// A routine is a recursive function's code, which OP_CALL enters. Each call gives a lane a frame, which
// starts with a header and holds the routine's variables. A pointer to one of those has the depth of its
// call, from 1, in the upper bits of its offset; 0 there means the call that is running.
enum { ISA_FRAME_HEADER_BYTES = 8, ISA_DEPTH_SHIFT = 26, ISA_MAX_DEPTH = 1 << 20 };

// A row is one 32-bit value for each lane. A warp's rows are its register files, one after another;
// rows from ISA_FIRST_CONSTANT on are the program's constants.
typedef uint16_t IsaRow;
enum { ISA_FIRST_CONSTANT = 0x8000, ISA_NO_ROW = 0xffff };

typedef enum {
    ISA_FILE_VECTOR,    // r: the registers that limit occupancy
    ISA_FILE_UNIFORM,   // u: the same in all lanes, so hardware holds one a warp
    ISA_FILE_PREDICATE, // p
    ISA_FILE_TRANSFER,  // t: holds a value while moves on an edge exchange registers
    ISA_FILE_SPILL,     // s: slots in private memory, reached only by spill and fill
    ISA_FILE_COUNT
} IsaFile;

typedef struct {
    IsaRow low, high; // high is ISA_NO_ROW for 32 bits; both are for an absent operand
} IsaOperand;

// A tuple is a run of an instruction's operands that hardware names by one register number: the elements of a
// vector access, or a fragment of a matrix. They lie in adjacent registers, and the first's number within its
// file is a multiple of isa_tuple_alignment. A 64-bit operand on its own is a tuple of two words. Constants
// and spill slots are exempt, and no tuple mixes them with registers.
//
// Bit i is set if operand i continues the tuple of operand i - 1.
typedef struct {
    uint32_t dst, src;
} IsaTuples;

typedef struct {
    bool is_launch_word;
    uint32_t value; // the bits, or the index of the launch word
    // Not 0 where the value is a word of this pointer to a global or constant variable.
    uint64_t pointer;
    bool is_high_word;
} IsaConstant;

// The address of a load, store or atomic is base + index * scale + offset, exactly, with a 32-bit index.
// Only lanes where the guard holds take part; the others load zero. Index and guard may be absent.
// A store's data follow; so do an atomic's value and, for compare-exchange, the value it expects.
enum { ISA_SRC_BASE, ISA_SRC_INDEX, ISA_SRC_GUARD, ISA_SRC_DATA };

// Those of OP_GROUP_COPY, all 64 bits wide. The stride is in elements of `access.scale_bytes`.
enum { ISA_COPY_TO, ISA_COPY_FROM, ISA_COPY_COUNT, ISA_COPY_STRIDE, ISA_COPY_EVENT, ISA_COPY_OPERANDS };

typedef struct {
    int32_t offset_bytes;
    uint32_t scale_bytes;
    uint8_t space;           // IsaSpace, as the source declares it
    uint8_t element_bytes;   // 1, 2, 4 or 8
    uint8_t element_count;   // adjacent elements, each with its own operand
    uint8_t alignment_bytes; // what the source promises of the address
    bool index_is_unsigned;
    bool skips_l1;  // a hint for a load from global memory, which shows only in its time
    uint16_t param; // the parameter that the address is known to come from, plus one; otherwise 0
} IsaAccess;

typedef enum { ISA_SCOPE_ITEM, ISA_SCOPE_WARP, ISA_SCOPE_GROUP, ISA_SCOPE_DEVICE } IsaScope;
enum { ISA_ACQUIRE = 1, ISA_RELEASE = 2, ISA_ORDERS_LOCAL = 4, ISA_ORDERS_GLOBAL = 8 };

// For barriers, fences and atomics.
typedef struct {
    uint8_t execution_scope; // who waits at a barrier
    uint8_t memory_scope;
    uint8_t semantics;
    bool includes_host; // CUDA's system scope, which is otherwise the device's
} IsaSync;

// clang-format off
#define ISA_ATOMICS(X) \
    X(LOAD, "load") X(STORE, "store") X(EXCHANGE, "exchange") X(COMPARE_EXCHANGE, "compare_exchange") \
    X(ADD, "add") X(SMIN, "min.s") X(UMIN, "min.u") X(SMAX, "max.s") X(UMAX, "max.u") \
    X(AND, "and") X(OR, "or") X(XOR, "xor") X(FADD, "add.f") X(FMIN, "min.f") X(FMAX, "max.f") \
    X(ARRIVE, "arrive") \
    X(INCREMENT, "inc.wrap") X(DECREMENT, "dec.wrap") X(ADD_F16X2, "add.f16x2") X(ADD_BF16X2, "add.bf16x2")

#define ISA_SPECIALS(X) \
    X(LOCAL_X, "local_id.x") X(LOCAL_Y, "local_id.y") X(LOCAL_Z, "local_id.z") X(LOCAL_INDEX, "local_index") \
    X(LANE, "lane") X(GROUP_X, "group_id.x") X(GROUP_Y, "group_id.y") X(GROUP_Z, "group_id.z") \
    X(WARP, "warp") X(WARP_LANES, "warp_lanes") \
    X(UNIT, "unit") X(UNIT_COUNT, "unit_count") X(LAUNCH, "launch") X(LOCAL_BYTES, "local_bytes")

typedef enum {
#define X(name, text) ISA_ATOMIC_##name,
    ISA_ATOMICS(X)
#undef X
} IsaAtomic;

// Those before ISA_SPECIAL_GROUP_X differ between lanes.
typedef enum {
#define X(name, text) ISA_SPECIAL_##name,
    ISA_SPECIALS(X)
#undef X
} IsaSpecial;
// clang-format on

enum {
    ISA_UNIFORM = 1,  // all active lanes compute the same; a branch that never splits the warp
    ISA_VOLATILE = 2, // an access that must happen as written
    ISA_ORDERED = 4,  // its outcome depends on the order in which work-groups reach it
    ISA_NEGATED = 8,  // a branch taken, or a guard passed, where the predicate is false
    ISA_NATIVE = 16,  // a math function that the source allows to be approximate
    ISA_NO_SIGNED_WRAP = 32,
    ISA_ASYNC_COPY = 64,      // an access or barrier that implements async_work_group_copy or its wait
    ISA_COLLECTIVE = 128,     // an access or barrier that implements a work-group function
    ISA_FOLDED = 256,         // hardware does it within a neighbour: no issue slot, no latency of its own
    ISA_COPY = 512,           // a store that is part of a copy of a struct, union, array or vector
    ISA_SET_ELSEWHERE = 1024, // an undefined value for a member that some other path sets
    // A barrier, ballot, shuffle or reduction whose last operand is a mask of lanes. It waits for those, and
    // works over them alone. They may come to another instruction; see isa_can_meet.
    ISA_SYNC = 2048,
    ISA_LOOP_TEST = 4096, // a comparison on which it depends whether its loop goes round again
    // The load and the store of a lane's copy into local memory. Both happen at once, but the copy counts as
    // in flight until an OP_COPY_WAIT covers it. An atomic arrival with this flag ties the lane's copies so
    // far to the current phase of its barrier (arrival.h), and an atomic load with it tests that barrier.
    ISA_DEFERRED = 8192,
    ISA_NAMED = 16384, // a group's barrier that meets any other with this flag and the same sync_function
};

typedef struct {
    uint16_t op; // IsaOp
    uint16_t flags;
    uint8_t dst_count, src_count;
    IsaSync sync;
    IsaOperand dst[ISA_MAX_RESULTS], src[ISA_MAX_SOURCES];
    IsaTuples tuples;
    IsaAccess access;
    IsaMatrix matrix;
    IsaTextureOp texture;
    uint8_t special;        // the IsaSpecial that OP_SPECIAL reads
    uint8_t atomic;         // the IsaAtomic that OP_ATOMIC does
    uint16_t combine;       // the IsaOp with which a reduction or scan combines lanes
    bool is_high_word;      // a move, spill or fill carries the upper half of a 64-bit value
    uint32_t sync_function; // for a ballot or shuffle with ISA_SYNC, a number for the function that the
                            // source called
    uint32_t print;         // index into IsaProgram.prints
    uint32_t rule;          // index into IsaProgram.rules
    uint32_t spare_bytes;   // of a store with ISA_COPY; see padding.h
    uint32_t zero_bits;     // those of an OP_UNDEFINED result that count as set, since they hold no value
    uint32_t target;        // of a jump or branch
    uint32_t reconverge;    // the join where a branch's lanes meet again, or ISA_NOWHERE
    uint32_t rejoin;        // an earlier one for those that do not break out of the loop, or ISA_NOWHERE
    uint32_t callee;        // the first instruction of the routine that OP_CALL enters
    uint32_t stack_bytes;   // the least that a GPU would take from a work-item's stack for that call
    IsaLocation location;
    uint32_t live_registers;            // vector registers in use here
    const char *names[ISA_MAX_RESULTS]; // the source variable that each result is, or NULL
} IsaInstr;

// A tagged pointer within a variable's initial value.
typedef struct {
    uint32_t offset_bytes;
    uint64_t pointer;
} IsaInitialPointer;

// Memory that the kernel declares. Variable i is region i + 1.
typedef struct {
    const char *name;
    IsaSpace space;
    IsaLocation location;
    uint32_t size_bytes;
    uint32_t offset_bytes;  // within the work-group's local memory, the work-item's private memory or a frame
    IsaLayout element;      // the innermost element of an array; otherwise the whole
    const uint8_t *initial; // for global and constant variables; NULL means zeros
    uint32_t spirv_id;      // of its OpVariable; 0 for one that the compiler made
    const IsaInitialPointer *pointers;
    uint32_t pointer_count;
    bool starts_zeroed;       // local memory that the compiler made, and that counts as set
    bool is_reserved;         // local memory that stands for hardware, or for what a CUDA driver sets aside
    bool is_in_frame;         // private memory of a routine, of which each call has its own
    uint32_t source_variable; // its index among IsaSource.variables, plus one; 0 if it has none
} IsaVariable;

// The arguments of one printf. Each scalar has an 8-byte slot; a float is stored as a double.
typedef struct {
    uint8_t kind; // IsaScalarKind
    uint8_t size_bytes, component_count;
} IsaPrintArgument;

typedef struct {
    const IsaPrintArgument *arguments;
    uint32_t argument_count;
    bool is_packed; // none are listed: they lie as a C struct's members do, and the format tells their types
} IsaPrint;

typedef struct {
    Arena arena;
    IsaSignature signature;
    IsaSource source;
    const IsaInstr *instrs;
    const IsaConstant *constants;
    const IsaVariable *variables;
    const IsaPrint *prints;
    const IsaRule *rules;
    const char *const *files; // paths of the sources; the first is the file that was loaded
    uint32_t instr_count, constant_count, variable_count, print_count, file_count;
    uint32_t first_row[ISA_FILE_COUNT + 1]; // of each register file; the last is the number of rows
    uint32_t local_bytes;                   // a work-group's variables, without local arguments
    uint32_t reserved_local_bytes;          // those among them that count towards none of CUDA's limits
    uint32_t private_bytes;                 // a work-item's variables, without spill slots
    uint32_t frame_bytes;                   // of the largest routine's frame; 0 if there is no routine
} IsaProgram;

static inline uint32_t isa_file_size(const IsaProgram *program, IsaFile file) {
    return program->first_row[file + 1] - program->first_row[file];
}

static inline bool isa_is_register(IsaRow row) {
    return row < ISA_FIRST_CONSTANT;
}

static inline bool isa_has_address(const IsaInstr *instr) {
    return instr->op == OP_LOAD || instr->op == OP_STORE || instr->op == OP_ATOMIC;
}

static inline bool isa_is_matrix_op(IsaOp op) {
    return op == OP_MMA || op == OP_MATRIX_MOVE;
}

// Its first operand is the handle of an image; see texture.h.
static inline bool isa_is_texture_op(IsaOp op) {
    return op == OP_TEXTURE || op == OP_TEXTURE_QUERY || op == OP_TEXEL_ADDRESS || op == OP_TEXEL_ENCODE;
}

// It reads or writes memory that other work-items may share.
static inline bool isa_reaches_regions(const IsaInstr *instr) {
    return isa_has_address(instr) || instr->op == OP_TEXTURE;
}

// It closes a group of deferred copies, or waits for some.
static inline bool isa_groups_copies(IsaOp op) {
    return op == OP_COPY_COMMIT || op == OP_COPY_WAIT;
}

static inline bool isa_is_deferred(const IsaInstr *instr, IsaOp op) {
    return instr->flags & ISA_DEFERRED && instr->op == op;
}

static inline bool isa_is_compare_exchange(const IsaInstr *instr) {
    return instr->op == OP_ATOMIC && instr->atomic == ISA_ATOMIC_COMPARE_EXCHANGE;
}

static inline bool isa_falls_through(const IsaInstr *instr) {
    return instr->op != OP_JUMP && instr->op != OP_EXIT && instr->op != OP_RETURN;
}

static inline IsaOperand isa_member_mask(const IsaInstr *instr) {
    return instr->src[instr->src_count - 1];
}

// Whether lanes that wait at these two instructions with ISA_SYNC take part in one operation.
static inline bool isa_can_meet(const IsaInstr *a, const IsaInstr *b) {
    return a->op == b->op && a->combine == b->combine && a->sync_function == b->sync_function;
}

// How many operands the tuple has that starts at `first`. `continues` is a member of IsaTuples.
static inline uint32_t isa_tuple_length(uint32_t continues, uint32_t first) {
    return 1 + (uint32_t)__builtin_ctz(~(continues >> (first + 1)));
}

static inline uint32_t isa_tuple_alignment(uint32_t word_count) {
    return word_count > 2 ? 4 : word_count;
}

static inline uint32_t isa_access_bytes(const IsaInstr *instr) {
    return (uint32_t)instr->access.element_bytes * instr->access.element_count;
}

// "read of", "write to" or "atomic access to"
static inline const char *isa_access_verb(IsaOp op) {
    return op == OP_ATOMIC ? "atomic access to" : op == OP_STORE ? "write to" : "read of";
}

IsaFile isa_row_file(const IsaProgram *program, IsaRow row);
IsaClass isa_instr_class(const IsaInstr *instr);
// Whether it may: a compare-exchange that fails only reads.
bool isa_writes_memory(const IsaInstr *instr);
// The arithmetic that an atomic from ISA_ATOMIC_ADD on applies.
IsaOp isa_atomic_arithmetic(IsaAtomic atomic, bool is_wide);
void isa_program_destroy(IsaProgram *program);
