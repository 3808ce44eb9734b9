// Lowering from SPIR-V to the IR: calls are inlined, and vectors, structs and arrays become lists of scalars.
// Each file here handles one family of instructions, and returns false for an instruction of another.
#pragma once

#include "frontend/builder/routine.h"
#include "frontend/ptx/inline.h"
#include "frontend/spirv/lower/scopes.h"
#include "frontend/spirv/signature.h"
#include "frontend/spirv/types.h"

// Where a pointer points.
typedef struct {
    IrValue *address;
    const SpirvType *type; // as it lies there
    IsaSpace space;
    uint32_t alignment_bytes;
    unsigned flags;
    IrValue *param; // the number of the shader's parameter that it is in, or NULL
} Place;

typedef struct {
    const SpirvType *type;
    IrValue **parts;    // one for each scalar of the type
    const Place *place; // for a shader's pointer, whose type does not tell the layout; otherwise NULL
} Value;

typedef struct LowerPath LowerPath;

typedef struct {
    SpirvModule *module;
    const SpirvKernel *kernel;
    IrFunction *function;
    IrBuilder builder;
    Scopes scopes;
    const SpirvInstr *instr;       // the one in hand
    Value *values;                 // by id; a function's are overwritten each time it is inlined
    IrVariable ***phi_temporaries; // by id
    LIST(const SpirvFunction *) callers;
    BuildRoutines routines;
    // By id, and only in the build as written: of each pointer, and of the one that a variable holds. See
    // subscripts.c.
    const LowerPath **paths, **held_paths;
    unsigned constant_depth;
    PtxInline *inline_ptx;
    IrVariable *copy_commits; // see group_copy.c
    IrValue *aliased_shared;  // the memory that all of a shader's shared blocks name
    // The vector that memory is known to hold at an address; see store_changed_components.
    struct {
        IrValue *address;
        Value value;
    } last_vector;
} Lowering;

// Builds the entry point's body in the function.
void spirv_lower(SpirvModule *module, const SpirvKernel *kernel, IrBuilder *builder);
// See SpirvModule.fold_constant.
uint64_t spirv_fold_constant(SpirvModule *module, uint32_t id);

// Both name the place in the source, if known.
#define lower_unsupported(lowering, ...) build_unsupported(&(lowering)->builder, __VA_ARGS__)
_Noreturn void lower_invalid(const Lowering *lowering, const char *problem);

// Operands are counted in words of the instruction in hand.
uint32_t lower_word(const Lowering *lowering, uint32_t index);
Value lower_value(Lowering *lowering, uint32_t id);
Value lower_operand(Lowering *lowering, uint32_t index);
IrValue *lower_scalar(Lowering *lowering, uint32_t index);
// An integer operand, extended or cut to the width.
IrValue *lower_index(Lowering *lowering, uint32_t index, IrWidth width, bool is_signed);
Value lower_new_value(Lowering *lowering, const SpirvType *type);
// Makes the instruction's result, for the caller to fill in.
Value lower_result(Lowering *lowering);
void lower_set_result(Lowering *lowering, IrValue *scalar);
void lower_set_pointer(Lowering *lowering, Place place);
void lower_copy_to_result(Lowering *lowering, Value value);
Value lower_undefined(Lowering *lowering, const SpirvType *type, const char *name);
IrWidth lower_field_width(IsaField field);

// Half precision computes in single precision. Other types pass through unchanged.
IrValue *lower_widen_half(IrBuilder *builder, const SpirvType *scalar_type, IrValue *value);
IrValue *lower_narrow_half(IrBuilder *builder, const SpirvType *scalar_type, IrValue *value);
IsaRounding lower_rounding(SpvFPRoundingMode mode);

// One component of an operation that treats a vector's components alike.
typedef struct {
    Lowering *lowering;
    IrBuilder *builder;
    uint32_t opcode;    // of the instruction, or within its extended set
    IrValue *x, *y, *z; // operands; those the instruction lacks are NULL
    unsigned bits, result_bits;
    IrValue *second; // set by a rule that also returns a value through a pointer
} Component;

typedef IrValue *ComponentRule(Component *component);
typedef enum { HALVES_AS_BITS, HALVES_AS_FLOATS } HalfHandling;

// Applies the rule to the operands from `first_word` on; a scalar goes with every component. The rule's
// second values go through a last operand that is a pointer, or into the second member of a result that is a
// struct. Returns false if the rule gives NULL.
bool lower_components(Lowering *lowering, uint32_t opcode, uint32_t first_word, HalfHandling halves,
                      ComponentRule *rule);

// For the checks of the build as written: after a component has been computed, and after any instruction.
void lower_note_domain(const Component *component, IrValue *result);
void lower_follow_subscripts(Lowering *lowering);

static inline BuildPointer lower_pointer(Place place) {
    return (BuildPointer){place.address, place.space, place.alignment_bytes, place.flags};
}

Place lower_place(Lowering *lowering, Value pointer);
// Applies the optional memory operands that start at the word, and returns the word after them.
uint32_t lower_memory_operands(const Lowering *lowering, uint32_t word, Place *place);
Value lower_load(Lowering *lowering, Place place);
void lower_store(Lowering *lowering, Place place, Value value);
// One scalar, whatever the type of the place.
void lower_store_bits(Lowering *lowering, Place place, uint32_t size_bytes, IrValue *bits);
void lower_copy_bytes(Lowering *lowering, Place to, Place from, IrValue *size_bytes);
// The address of a new variable, named after the id.
IrValue *lower_declare(Lowering *lowering, uint32_t id, IsaSpace space, const SpirvType *type);
void lower_function_variable(Lowering *lowering);
// As an inlined copy of the function ends.
void lower_end_variables(Lowering *lowering, const SpirvFunction *function);
void lower_global_variable(Lowering *lowering);
// Gives values to the kernel's parameters, and to the variables that must be set before it starts.
void lower_prologue(Lowering *lowering);
// A launch word of the parameter of this kind whose number is `param`.
IrValue *lower_param_word(Lowering *lowering, IsaParamKind kind, IrValue *param, uint32_t word,
                          IrWidth width);
// The parameter that a variable of the module is, or starts with.
uint32_t lower_param_of(const Lowering *lowering, const SpirvInstr *variable);
// One component of a built-in variable, or NULL if there is no such thing.
IrValue *lower_builtin_part(Lowering *lowering, SpvBuiltIn builtin, uint32_t index);
// What a component past the last gives: 1 for a size that was loaded from a built-in variable, or else 0.
uint64_t lower_beyond_axes(const Lowering *lowering, uint32_t vector_id);
// The value of a built-in variable; its parts are NULL if the id is none.
Value lower_builtin(Lowering *lowering, uint32_t variable_id);
IsaScope lower_scope(Lowering *lowering, uint32_t index);

// A value that reaches a place by several ways goes through a temporary for each scalar.
IrVariable **lower_temporaries(Lowering *lowering, uint32_t type_id);
void lower_write_temporaries(Lowering *lowering, IrVariable **temporaries, uint32_t type_id, Value value);
// Into the result of the instruction in hand.
void lower_read_temporaries(Lowering *lowering, IrVariable **temporaries);

// With the arguments and the result of the instruction in hand. The callee is inlined unless it recurses.
void lower_call(Lowering *lowering, const SpirvFunction *callee);

void lower_instruction(Lowering *lowering, const SpirvInstr *instr);
bool lower_function_pointer(Lowering *lowering);
bool lower_composite(Lowering *lowering);
bool lower_arithmetic(Lowering *lowering);
bool lower_conversion(Lowering *lowering);
bool lower_memory(Lowering *lowering);
bool lower_synchronization(Lowering *lowering);
bool lower_group(Lowering *lowering);
bool lower_addressing(Lowering *lowering);
bool lower_constant(Lowering *lowering);
bool lower_matrix(Lowering *lowering);
bool lower_cooperative_matrix(Lowering *lowering);
bool lower_image(Lowering *lowering);
void lower_extended(Lowering *lowering);
bool lower_opencl_math(Lowering *lowering, uint32_t opcode);
bool lower_opencl_integer(Lowering *lowering, uint32_t opcode);
bool lower_opencl_vector(Lowering *lowering, uint32_t opcode);
bool lower_geometry(Lowering *lowering, uint32_t opencl_opcode);
bool lower_glsl(Lowering *lowering, uint32_t opcode);
bool lower_glsl_geometry(Lowering *lowering, uint32_t opcode);
bool lower_glsl_matrix(Lowering *lowering, uint32_t opcode);
bool lower_glsl_packing(Lowering *lowering, uint32_t opcode);
// OpenCL's asynchronous copies. The first is for the prologue.
void lower_begin_group_copies(Lowering *lowering);
void lower_group_copy(Lowering *lowering);
void lower_event_wait(Lowering *lowering);
// The arguments are the operands from `first_word` on.
void lower_printf(Lowering *lowering, IrValue *format, uint32_t first_word);
// A call to a function that the module imports, and that the simulator supplies.
void lower_inline_ptx(Lowering *lowering, const char *symbol);
void lower_intrinsic(Lowering *lowering, const char *symbol);

enum { EXT_INST_FIRST_OPERAND = 5 };
