// Builds a kernel's IR from PTX statements.
//
// To add an instruction, add a row to a table in instructions/ (or a new table, listed in table.c), and a
// form to tests/ptx/forms.txt. The row's function asks for the modifiers that it understands with ptx_take,
// reads its sources, and then writes its results. A modifier that nobody takes refuses the instruction, so
// none is ever ignored by accident.
#pragma once

#include "base/bits.h"
#include "frontend/builder/routine.h"
#include "frontend/ptx/module.h"

// What a symbol is in one inlined copy of its function.
typedef struct {
    IrVariable *variable; // of a register or a parameter; made at its first use
    IrBlock *block;       // of a label. For a register, the block in which `value` is known to be its value
    IrValue *value;
} PtxSlot;

typedef struct PtxFrame {
    const PtxFunction *function;
    struct PtxFrame *caller;
    LIST(PtxSlot) slots;
    IrSourceMap locals;  // from the slot of a .local variable to the id of its IrVariable, plus one
    IrBlock *after_call; // NULL in the kernel
    IsaLocation site;    // of the call
    uint32_t scope, depth;
} PtxFrame;

typedef struct PtxRow PtxRow;

typedef struct {
    IrBuilder *b;
    PtxModule *module;
    const char *path;        // NULL for inline assembly
    const PtxKernel *kernel; // likewise
    PtxFrame *frame;
    BuildRoutines routines;
    LIST(IrVariable *) variables; // the module's, by their slots; NULL until used
    uint16_t *file_numbers;       // for each .file, the builder's number; 0 until used
    IrSourceMap inlined_scopes;
    PtxSlot carry;
    bool uses_untyped_global;                                  // so far
    IrVariable *grid_barrier, *reserved_shared, *barrier_sums; // NULL until used

    // The instruction in hand
    const PtxStatement *statement;
    const PtxRow *row;
    PtxType type;                             // its first, where the row lists types
    IrValue *guard;                           // NULL where it has none, or is built inside a branch
    const char *modifiers[PTX_MAX_MODIFIERS]; // NULL once taken
    uint32_t modifier_count;
} PtxLowering;

// ---- The instruction table (table.c)

enum {
    // Without this or the next, a guarded instruction is built inside a branch.
    PTX_PURE = 1,    // it only writes registers, so a guard selects between their old and new values
    PTX_GUARDED = 2, // it passes `guard` to its accesses or its branch itself; its registers are selected too
    PTX_SINGLE_STEP = 4, // hardware does it in one step, so of our steps only the dearest takes time
    PTX_SIMPLE = PTX_PURE | PTX_SINGLE_STEP,
    PTX_NEEDS_WARP = 8, // of at least 32 lanes
};

#define PTX_SET(type) (1U << PTX_##type)
enum {
    PTX_BIT_TYPES = PTX_SET(B16) | PTX_SET(B32) | PTX_SET(B64),
    PTX_WORD_TYPES = PTX_SET(B32) | PTX_SET(B64),
    PTX_INT32_TYPES = PTX_SET(U32) | PTX_SET(S32),
    PTX_LARGE_INT_TYPES = PTX_INT32_TYPES | PTX_SET(U64) | PTX_SET(S64),
    PTX_INT_TYPES = PTX_LARGE_INT_TYPES | PTX_SET(U16) | PTX_SET(S16),
    PTX_BYTE_TYPES = PTX_SET(B8) | PTX_SET(U8) | PTX_SET(S8),
    PTX_FLOAT_TYPES = PTX_SET(F32) | PTX_SET(F64),
    PTX_HALF_TYPES = PTX_SET(F16) | PTX_SET(F16X2) | PTX_SET(BF16) | PTX_SET(BF16X2),
    PTX_VALUE_TYPES = PTX_BIT_TYPES | PTX_INT_TYPES | PTX_FLOAT_TYPES,
};

// Of the rows whose name starts the opcode and whose types fit, the longest serves: "bar.warp" before "bar".
struct PtxRow {
    const char *name;
    void (*lower)(PtxLowering *l); // NULL refuses it
    uint32_t types;                // that its first type may be; 0 leaves all types to `lower`
    uint8_t least_operands, most_operands;
    uint8_t traits;
    int variant; // for `lower`
};

// Each ends with a row that has no name.
extern const PtxRow ptx_integer_rows[], ptx_bit_rows[], ptx_video_rows[], ptx_float_rows[],
    ptx_compare_rows[], ptx_convert_rows[], ptx_memory_rows[], ptx_sync_rows[], ptx_warp_rows[],
    ptx_control_rows[], ptx_matrix_rows[], ptx_wmma_rows[], ptx_async_rows[], ptx_texture_rows[];
// All of those, and then NULL.
extern const PtxRow *const ptx_tables[];

void ptx_lower_instruction(PtxLowering *l);

// Whether the instruction has this modifier, which is given without its dot.
bool ptx_take(PtxLowering *l, const char *modifier);
// Which of the modifiers it has, counted from 0; -1 for none. `choices` has a space between each two.
int ptx_take_any(PtxLowering *l, const char *choices);
// The same, where it must have one.
int ptx_take_one(PtxLowering *l, const char *choices);
// Its next type, which must be in the set.
PtxType ptx_take_type(PtxLowering *l, uint32_t types);
// An IsaRounding from .rn, .rz, .rp or .rm; -1 for none.
int ptx_take_rounding(PtxLowering *l);

// ---- Functions (lower.c)

// These name the line of the PTX.
__attribute__((format(printf, 2, 3))) _Noreturn void ptx_fail(const PtxLowering *l, const char *problem, ...);
// Of the instruction in hand.
_Noreturn void ptx_refuse(const PtxLowering *l);

void ptx_lower_kernel(PtxLowering *l);
// The frame's statements from `first` on.
void ptx_lower_statements(PtxLowering *l, uint32_t first);
// Valid until the next call. `element` is that of a vector register.
PtxSlot *ptx_slot(PtxLowering *l, const PtxSymbol *symbol, uint32_t element);
// Goes on in a block that nothing reaches, after a jump or an exit.
void ptx_begin_unreachable(PtxLowering *l);

// ---- Locations (locations.c)

void ptx_locate(PtxLowering *l);
// The scope of a function's body. The name is its symbol.
uint32_t ptx_add_call_scope(PtxLowering *l, const char *name, IsaLocation site);

// ---- Operands (registers.c). A value of 8 or 16 bits is zero-extended in a word.

const PtxOperand *ptx_operand(const PtxLowering *l, uint32_t index);
void ptx_require_operands(const PtxLowering *l, uint32_t count);
IrValue *ptx_read(PtxLowering *l, const PtxOperand *operand, PtxType type);
// A wider register gets the value extended as its type says.
void ptx_write(PtxLowering *l, const PtxOperand *operand, PtxType type, IrValue *value);
// By index; the result is operand 0.
IrValue *ptx_source(PtxLowering *l, uint32_t index, PtxType type);
void ptx_result(PtxLowering *l, PtxType type, IrValue *value);
// For a result that may be `d|p`. Without the bar, the predicate is dropped.
void ptx_result_pair(PtxLowering *l, PtxType type, IrValue *value, IrValue *predicate);
uint64_t ptx_constant(PtxLowering *l, uint32_t index, uint64_t limit);
// How many elements {a, b} or a vector register has; 1 for anything else.
uint32_t ptx_vector_length(const PtxOperand *operand);
void ptx_read_vector(PtxLowering *l, const PtxOperand *operand, PtxType type, uint32_t count,
                     IrValue **values);
void ptx_write_vector(PtxLowering *l, const PtxOperand *operand, PtxType type, uint32_t count,
                      IrValue *const *values);
IrValue *ptx_read_carry(PtxLowering *l);
void ptx_write_carry(PtxLowering *l, IrValue *carry);

// NULL if the name is no special register's (special.c).
IrValue *ptx_special_register(PtxLowering *l, const PtxOperand *operand);
// This thread's lane among its 32.
IrValue *ptx_lane(IrBuilder *b);

// ---- Variables and addresses (addresses.c)

// The state space among the modifiers, or ISA_GENERIC. That of .param is ISA_PRIVATE.
IsaSpace ptx_take_space(PtxLowering *l);
// The address of a variable or a parameter as a generic pointer, or the number that stands for a function.
IrValue *ptx_symbol_address(PtxLowering *l, const PtxSymbol *symbol);
uint64_t ptx_function_number(const PtxFunction *function);
// What [a+4] points at in the space.
BuildPointer ptx_pointer(PtxLowering *l, const PtxOperand *operand, IsaSpace space, uint32_t alignment_bytes);
// Which of the kernel's parameters a symbol is; -1 for any other symbol.
int ptx_kernel_param_index(const PtxLowering *l, const PtxSymbol *symbol);
IrValue *ptx_read_argument(PtxLowering *l, uint32_t index, uint64_t offset_bytes, uint32_t size_bytes);
// Guards the accesses that were built after `mark`, the block's last instruction before them.
void ptx_guard_accesses(PtxLowering *l, const IrInstr *mark);

// ---- Shared by several tables

void ptx_lower_call(PtxLowering *l);
void ptx_lower_nothing(PtxLowering *l);
// The scope and the order among the modifiers. `is_strong` tells whether it has any order but .weak.
IsaSync ptx_take_sync(PtxLowering *l, bool *is_strong);
// A count at its place in an arrival, and the phase in a barrier's state; see isa/arrival.h.
IrValue *ptx_arrival_field(IrBuilder *b, IrValue *count, unsigned shift);
IrValue *ptx_barrier_phase(IrBuilder *b, IrValue *state);
// bar.sync or bar.arrive with a count of threads. Its number and the count are operands `first` and the next.
void ptx_build_counted_barrier(PtxLowering *l, uint32_t first, bool waits);
// bar.red with a count: how many of the threads that meet there have `vote` set.
IrValue *ptx_count_at_barrier(PtxLowering *l, IrValue *vote);
// Takes cache hints, and returns how many operands they add.
uint32_t ptx_take_cache_hints(PtxLowering *l);
// Of .v2, .v4 or .v8; otherwise 1.
uint32_t ptx_take_vector(PtxLowering *l);
// Element `index` of a float of any type, as an f32, or as the f64 that it is. `flushes` is .ftz.
IrValue *ptx_unpack_float(IrBuilder *b, IrValue *value, PtxType type, unsigned index, bool flushes);
// One element of the type, from an f32 or an f64.
IrValue *ptx_round_float(IrBuilder *b, IrValue *number, PtxType type, IsaRounding rounding);
// .ftz for a result that was rounded, given the same operation's result for twice the exact value.
IrValue *ptx_flush_by_double(IrBuilder *b, IrValue *result, IrValue *twice, PtxType type);
// Into [0, 1], with 0 for NaN.
IrValue *ptx_saturate(IrBuilder *b, IrValue *number);
// Compares by the modifier: .eq, .lt, .geu and the rest.
int ptx_take_comparison(PtxLowering *l, PtxType type);
IrValue *ptx_compare(IrBuilder *b, int comparison, PtxType type, IrValue *x, IrValue *y);
