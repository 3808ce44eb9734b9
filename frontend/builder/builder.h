// What a reader builds a kernel with. It knows the machine and no input format.
//
// A reader walks its input and appends instructions at an IrBuilder, whose `location` it keeps up to date.
// Plain arithmetic, constants, jumps and branches are in ir/build.h. Mutable registers, blocks and loops are
// in ir/structure.h: a reader never makes a phi. This header has every operation that takes more than one
// instruction, or whose instruction has rules for its operands. ir/source.h takes the source's calls and
// variables. tests/builder/reader.c is a small whole reader.
//
// Values have no types, only widths. An integer of 8 or 16 bits is held zero-extended in a word, and a half
// as its bits, so functions for such numbers are told their `bits`. Errors leave through the function's
// Failure.
#pragma once

#include "frontend/ir/structure.h"

// ---- The function (function.c)

// At the start of an empty function.
IrBuilder build_begin(IrFunction *function);
// After the last block has ended.
void build_finish(IrFunction *function);
// Returns the number by which an IsaLocation names it. The first is the file that was loaded.
uint16_t build_add_file(IrFunction *function, const char *path);
// Both put the file and line before the message.
_Noreturn __attribute__((format(printf, 2, 3))) void build_fail(const IrBuilder *b, const char *problem, ...);
_Noreturn __attribute__((format(printf, 2, 3))) void build_unsupported(const IrBuilder *b, const char *what,
                                                                       ...);

// Ends the block and the work-item.
void build_exit(IrBuilder *b);
// The same, with a finding. The message is a pointer to a string.
void build_trap(IrBuilder *b, IrValue *message);
// What is built between the two calls runs where the condition holds. Pass the first's result to the second.
IrBlock *build_begin_if(IrBuilder *b, IrValue *condition);
void build_end_if(IrBuilder *b, IrBlock *after);

// A switch on a selector below 32. What is built after build_case runs where the selector is one of the bits
// in `values`, and no earlier case took it. The last case must be BUILD_OTHER_CASES.
typedef struct {
    IrValue *selector;
    IrBlock *next, *after;
} BuildCases;

#define BUILD_OTHER_CASES UINT32_MAX
void build_case(IrBuilder *builder, BuildCases *cases, uint32_t values);
void build_end_cases(IrBuilder *builder, BuildCases *cases);

// ---- Parameters and the launch (launch.c)

typedef LIST(IsaParam) BuildParams;

// A signature with no parameters yet.
IsaSignature build_signature(const char *name, const char *symbol);
// Gives the parameter its launch words, and appends it to the list and so to the signature.
void build_add_param(Arena *arena, Failure *failure, IsaSignature *signature, BuildParams *params,
                     IsaParam param);
// Up to 8 bytes of an argument, at any offset. A buffer's or local memory's first 8 are its pointer.
IrValue *build_argument(IrBuilder *b, const IsaParam *param, uint32_t offset_bytes, uint32_t size_bytes);
// Stores the whole argument at a private address.
void build_copy_argument(IrBuilder *b, const IsaParam *param, IrValue *address);

// Values with an axis. Those of the whole grid are 64 bits wide, and the others 32.
typedef enum {
    BUILD_LOCAL_ID,
    BUILD_LOCAL_SIZE,
    BUILD_GROUP_ID,
    BUILD_GROUP_COUNT,
    BUILD_GLOBAL_ID,
    BUILD_GLOBAL_SIZE,
    BUILD_GLOBAL_OFFSET,
} BuildGridValue;

IrValue *build_grid_value(IrBuilder *b, BuildGridValue which, uint32_t axis);
IrValue *build_global_linear_id(IrBuilder *b);
// How many work-items a group has.
IrValue *build_group_size(IrBuilder *builder);
IrValue *build_warp_size(IrBuilder *b);
IrValue *build_warp_count(IrBuilder *b);

// ---- Narrow integers, halves and bit fields (numbers.c)

// Constants as wide as `like`.
IrValue *build_integer_like(IrBuilder *builder, const IrValue *like, uint64_t bits);
IrValue *build_float_like(IrBuilder *builder, const IrValue *like, double number);
// Before and after an operation on integers of so many bits.
IrValue *build_sign_extended(IrBuilder *builder, IrValue *value, unsigned bits);
IrValue *build_wrapped(IrBuilder *builder, IrValue *value, unsigned bits);
// Before and after an operation on halves, which computes in single precision.
IrValue *build_from_half(IrBuilder *b, IrValue *half);
IrValue *build_to_half(IrBuilder *b, IrValue *number);
// An index past the end gives zero.
IrValue *build_pick(IrBuilder *builder, IrValue *const *choices, uint64_t count, IrValue *index);
IrValue *build_high_product(IrBuilder *b, IrValue *x, IrValue *y, unsigned bits, bool is_signed);
IrValue *build_saturating_sum(IrBuilder *b, IrValue *x, IrValue *y, unsigned bits, bool is_signed,
                              bool subtracts);
// The `count` bits of x from bit `offset`, and x with them replaced. Offset and count are words, and the
// field lies within the value.
IrValue *build_extract_field(IrBuilder *b, IrValue *x, IrValue *offset, IrValue *count, bool is_signed);
IrValue *build_insert_field(IrBuilder *b, IrValue *x, IrValue *field, IrValue *offset, IrValue *count);

// ---- Conversions (convert.c)

typedef struct {
    unsigned bits;
    bool is_signed;
} BuildInteger;

// What a float becomes when the integer cannot hold it.
typedef enum {
    BUILD_SATURATE, // the nearest integer, and 0 for NaN
    // The language leaves it open, so the result is the GPU's. One that wraps narrow conversions saturates to
    // the number of bits named here, and then drops the upper ones.
    BUILD_OPEN,
    BUILD_OPEN_VIA_16,
    BUILD_OPEN_VIA_32,
} BuildOverflow;

IrValue *build_convert_integer(IrBuilder *b, IrValue *value, BuildInteger from, BuildInteger to,
                               bool saturates);
IrValue *build_convert_float(IrBuilder *builder, IrValue *value, unsigned from_bits, unsigned to_bits,
                             IsaRounding rounding);
// To a float without a fraction. Not for halves.
IrValue *build_round(IrBuilder *b, IrValue *number, IsaRounding rounding);
IrValue *build_float_to_integer(IrBuilder *b, IrValue *value, unsigned from_bits, BuildInteger to,
                                IsaRounding rounding, BuildOverflow overflow);
IrValue *build_integer_to_float(IrBuilder *b, IrValue *value, BuildInteger from, unsigned to_bits,
                                IsaRounding rounding);
// Between a float and a normalised integer whose greatest value is the word `greatest`.
IrValue *build_from_normalized(IrBuilder *b, IrValue *integer, IrValue *greatest, bool is_signed);
IrValue *build_to_normalized(IrBuilder *b, IrValue *number, IrValue *least, IrValue *greatest);
// The same bytes, cut into pieces of another size.
void build_repack(IrBuilder *b, IrValue *const *from, uint32_t from_bytes, IrValue **to, uint32_t to_bytes,
                  uint32_t to_count);

// ---- Results that languages leave open for some operands, as the target's GPU gives them (open_results.c)

IrValue *build_shift(IrBuilder *b, IsaOp shift, IrValue *x, IrValue *count);
IrValue *build_remainder(IrBuilder *b, IsaOp remainder, IrValue *x, IrValue *y);
// `converted` is what the machine's conversion, which makes 0 of NaN, gave for the number.
IrValue *build_nan_conversion(IrBuilder *b, IrValue *number, IrValue *converted);
IrValue *build_fast_power(IrBuilder *b, IrValue *x, IrValue *y);
IrValue *build_fast_divide(IrBuilder *b, IrValue *x, IrValue *y);

// ---- Variables and accesses (memory.c)

typedef struct {
    IrValue *address;
    IsaSpace space;
    uint32_t alignment_bytes; // that the input promises
    unsigned flags;           // for each access, such as ISA_VOLATILE
} BuildPointer;

// `declared.size_bytes` is ignored for `size_bytes`, which is checked against the limit. ir_address points at
// it.
IrVariable *build_variable(IrFunction *function, IsaVariable declared, uint64_t size_bytes);
// Sets a scalar of a global or constant variable's first contents, which are otherwise zeros.
void build_set_initial(IrBuilder *b, IrVariable *variable, uint32_t offset_bytes, uint32_t size_bytes,
                       IrValue *constant_or_address);
// The address of a constant copy. The text must last as long as the function.
IrValue *build_string(IrBuilder *b, const char *text);
// address + index * size
IrValue *build_advance(IrBuilder *builder, IrValue *address, IrValue *wide_index, uint64_t size_bytes);
// The IsaSpace that a generic pointer is in.
IrValue *build_pointer_space(IrBuilder *b, IrValue *pointer);
// Between a pointer to local memory and the 32-bit address by which PTX knows it. Arithmetic on either kind
// carries over to the other. See passes/resolve_windows.c.
IrValue *build_to_window(IrBuilder *b, IrValue *pointer);
// That of private memory is just the pointer's low word.
IrValue *build_from_window(IrBuilder *b, IrValue *address, IsaSpace space);

// One value for each field, in as few accesses as the alignment allows.
void build_load(IrBuilder *b, BuildPointer from, const IsaField *fields, uint32_t count, IrValue **values);
void build_store(IrBuilder *b, BuildPointer to, const IsaField *fields, uint32_t count,
                 IrValue *const *values);
void build_store_bits(IrBuilder *b, BuildPointer to, uint32_t size_bytes, IrValue *bits);
// The type of what is copied tells the checks which bytes may stay unset. It may be NULL.
void build_copy(IrBuilder *b, BuildPointer to, BuildPointer from, IrValue *size_bytes,
                const IsaSourceType *type);
// ISA_COPY, or 0 in a build that no check runs.
unsigned build_copy_flag(const IrBuilder *b);

// ---- Atomics, barriers and fences (sync.c)

// Returns the old value, or NULL for a store. A load has no operand, and only compare-exchange has
// `expected`.
IrValue *build_atomic(IrBuilder *b, IsaAtomic kind, BuildPointer at, uint32_t size_bytes, IsaSync sync,
                      IrValue *operand, IrValue *expected);
bool build_has_atomic(IsaAtomic kind, uint64_t size_bytes);
void build_fence(IrBuilder *b, IsaSync sync);
void build_barrier(IrBuilder *b, IsaSync sync);
// A work-group's barrier that is part of another operation, which the flag names.
void build_inner_barrier(IrBuilder *b, unsigned flag);

// ---- Warps (warp.c). Sets of lanes are 64 bits wide, unless said otherwise.

typedef enum {
    BUILD_LANES_EQ,
    BUILD_LANES_LT,
    BUILD_LANES_LE,
    BUILD_LANES_GT,
    BUILD_LANES_GE,
    BUILD_LANES_ALL
} BuildLanes;

// The lanes of a full warp whose numbers compare so with this lane's.
IrValue *build_lane_mask(IrBuilder *b, BuildLanes which);
// As a word: the active lanes among the 32 that this lane is one of.
IrValue *build_active_lanes(IrBuilder *b);
IrValue *build_highest_lane(IrBuilder *b, IrValue *lanes);
IrValue *build_lowest_lane(IrBuilder *b, IrValue *lanes);
IrValue *build_first_active_lane(IrBuilder *b);

// These work over the lanes that happen to be active.
IrValue *build_ballot(IrBuilder *b, IrValue *predicate);
IrValue *build_any_lane(IrBuilder *b, IrValue *predicate);
IrValue *build_shuffle(IrBuilder *b, IrValue *value, IrValue *lane);
// `how` is OP_REDUCE or OP_SCAN, and `combine` an arithmetic opcode.
IrValue *build_combine_lanes(IrBuilder *b, IsaOp how, IsaOp combine, IrValue *value, IrValue *identity,
                             IrValue *cluster);

// These wait for the lanes in `members`, a mask of 32 or 64 bits, and work over those. Lanes at different
// instructions meet if the reader gave those the same `function`. A ballot is as wide as its mask.
IrValue *build_ballot_sync(IrBuilder *b, IrValue *members, IrValue *predicate, uint32_t function);
IrValue *build_shuffle_sync(IrBuilder *b, IrValue *members, IrValue *value, IrValue *lane, uint32_t function);
IrValue *build_reduce_sync(IrBuilder *b, IrValue *members, IsaOp combine, IrValue *value);
void build_barrier_sync(IrBuilder *b, IrValue *members, IsaSync sync);
// CUDA's __syncwarp, or with `orders_memory` false only a meeting of the lanes.
void build_sync_lanes(IrBuilder *b, IrValue *members, bool orders_memory);

// ---- Work-groups (group.c). Every work-item of the group must reach these.

// `total` is the same in all lanes of a warp. Combines those of the first `warp_count` warps.
IrValue *build_combine_warps(IrBuilder *b, IsaOp combine, IrValue *total, IrValue *identity,
                             IrValue *warp_count);
// The sum of each warp's word, for counting barriers. Here any lane and any warp may have returned.
IrValue *build_sum_warps(IrBuilder *b, IrValue *total);
// The value of the one work-item where `is_source` holds.
IrValue *build_group_broadcast(IrBuilder *b, IrValue *value, IrValue *is_source);

// ---- The clock, the heap and random numbers (runtime.c). Times, sizes and pointers are 64 bits wide.

IrValue *build_clock(IrBuilder *b);
IrValue *build_malloc(IrBuilder *b, IrValue *size_bytes);
void build_free(IrBuilder *b, IrValue *pointer);
// Replaces the state of cuRAND's XORWOW by a later one. It and the polynomial are two wide values and a word.
enum { BUILD_XORWOW_PARTS = 3 };
void build_xorwow_jump(IrBuilder *b, IrValue *state[BUILD_XORWOW_PARTS], IrValue *const *polynomial);

// ---- printf (print.c)

typedef struct {
    IsaPrintArgument type;
    IrValue *const *components;
} BuildPrintArgument;

void build_printf(IrBuilder *b, IrValue *format, const BuildPrintArgument *arguments, uint32_t count);
// C's vprintf: the arguments lie in memory as the members of a struct do.
void build_packed_printf(IrBuilder *b, IrValue *format, IrValue *arguments);
