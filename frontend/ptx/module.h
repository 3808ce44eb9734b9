// A PTX module as parsed: its symbols, and the statements of its functions. The parser knows the grammar and
// no instruction, so a file with instructions that we lack still loads.
#pragma once

#include "base/list.h"
#include "frontend/ir/failure.h"
#include "frontend/ir/source.h"
#include "isa/signature.h"

enum {
    PTX_MAX_NESTING = 256, // of blocks, and of brackets in an operand or an initialiser
    PTX_MAX_MODIFIERS = 32,
    PTX_MAX_NAME_BYTES = 1 << 16,
};

// clang-format off
// X(name, spelling, bits, kind, how many numbers it packs)
#define PTX_TYPES(X) \
    X(PRED, "pred", 1, ISA_BOOL, 1)       X(B8, "b8", 8, ISA_INTEGER, 1)        X(B16, "b16", 16, ISA_INTEGER, 1) \
    X(B32, "b32", 32, ISA_INTEGER, 1)     X(B64, "b64", 64, ISA_INTEGER, 1)     X(B128, "b128", 128, ISA_INTEGER, 1) \
    X(U8, "u8", 8, ISA_UNSIGNED, 1)       X(U16, "u16", 16, ISA_UNSIGNED, 1)    X(U32, "u32", 32, ISA_UNSIGNED, 1) \
    X(U64, "u64", 64, ISA_UNSIGNED, 1)    X(S8, "s8", 8, ISA_SIGNED, 1)         X(S16, "s16", 16, ISA_SIGNED, 1) \
    X(S32, "s32", 32, ISA_SIGNED, 1)      X(S64, "s64", 64, ISA_SIGNED, 1)      X(U16X2, "u16x2", 32, ISA_UNSIGNED, 2) \
    X(S16X2, "s16x2", 32, ISA_SIGNED, 2)  X(F16, "f16", 16, ISA_FLOAT, 1)       X(F16X2, "f16x2", 32, ISA_FLOAT, 2) \
    X(BF16, "bf16", 16, ISA_BFLOAT, 1)    X(BF16X2, "bf16x2", 32, ISA_BFLOAT, 2) X(F32, "f32", 32, ISA_FLOAT, 1) \
    X(F64, "f64", 64, ISA_FLOAT, 1)       X(TF32, "tf32", 32, ISA_FLOAT, 1)     X(E4M3X2, "e4m3x2", 16, ISA_FLOAT, 2) \
    X(E5M2X2, "e5m2x2", 16, ISA_FLOAT, 2)

typedef enum {
    PTX_NO_TYPE,
#define X(name, ...) PTX_##name,
    PTX_TYPES(X)
#undef X
    PTX_TYPE_COUNT
} PtxType;
// clang-format on

typedef struct {
    const char *name;
    unsigned bits;
    IsaScalarKind kind;
    unsigned count;
} PtxTypeInfo;

extern const PtxTypeInfo ptx_types[PTX_TYPE_COUNT];
PtxType ptx_type_named(const char *name);

static inline unsigned ptx_bits(PtxType type) {
    return ptx_types[type].bits;
}

static inline bool ptx_is_signed(PtxType type) {
    return ptx_types[type].kind == ISA_SIGNED;
}

static inline bool ptx_is_float(PtxType type) {
    return ptx_types[type].kind == ISA_FLOAT || ptx_types[type].kind == ISA_BFLOAT;
}

typedef struct PtxSymbol PtxSymbol;
typedef struct PtxFunction PtxFunction;
typedef struct PtxOperand PtxOperand;
typedef LIST(PtxSymbol *) PtxSymbols;

typedef enum {
    PTX_NAME,    // with `bits` added, if it is an address
    PTX_INTEGER, // the bits
    PTX_SINGLE,  // 0f3F800000
    PTX_DOUBLE,  // 0d3FF0000000000000, or 1.0
    PTX_SINK,    // _
    PTX_ADDRESS, // [parts]
    PTX_VECTOR,  // {parts}
    PTX_LIST,    // (parts), of a call
    PTX_PAIR,    // part|part
} PtxOperandKind;

struct PtxOperand {
    PtxOperandKind kind;
    bool is_negated; // !p
    uint32_t count;
    PtxOperand *parts;
    uint64_t bits;
    const char *name;
    const char *suffix; // the "x" of %tid.x; otherwise empty
    PtxSymbol *symbol;  // NULL for a name that the module does not declare
};

// An address within a variable's initial value.
typedef struct {
    uint32_t offset_bytes, size_bytes;
    PtxOperand target;
} PtxInitialAddress;

typedef enum {
    PTX_REGISTER,
    PTX_VARIABLE,
    PTX_PARAM, // of a kernel or a function, or an argument of a call
    PTX_LABEL,
    PTX_TARGETS, // the labels among which a brx.idx chooses
    PTX_FUNCTION,
    PTX_OPAQUE, // a texture, a sampler, a surface or the prototype of an indirect call
} PtxSymbolKind;

struct PtxSymbol {
    PtxSymbolKind kind;
    const char *name;
    uint32_t line, block;
    uint32_t slot; // its first among those of its function; for a variable, its number in the module
    PtxType type;
    uint32_t vector_length; // 1 for a scalar. A register has a slot for each element
    uint32_t range;         // the 9 of %r<9>
    IsaSpace space;
    uint64_t size_bytes;
    uint32_t alignment_bytes; // 0 where none is stated
    bool is_array, is_extern;
    bool is_used;          // an operand names it
    bool is_address_taken; // one does so outside brackets, and not to call it or pass it
    bool is_asm_operand;   // of inline assembly, where C's types need not match the instruction's
    uint8_t *initial;      // NULL for zeros
    LIST(PtxInitialAddress) initial_addresses;
    PtxOperand targets;
    PtxFunction *function;
};

// A .loc directive.
typedef struct {
    uint32_t file, line, column;
    uint32_t inlined_at;       // the index of the call's own PtxLoc, plus one; otherwise 0
    const char *function_name; // a label in .debug_str, or NULL
} PtxLoc;

typedef enum { PTX_INSTRUCTION, PTX_LABEL_HERE, PTX_NO_UNROLL } PtxStatementKind;

typedef struct {
    PtxStatementKind kind;
    uint32_t line, block;
    uint32_t loc; // an index among its function's, plus one; 0 if it has none
    PtxSymbol *label;
    const char *opcode; // whole: "ld.global.f32"
    PtxOperand *guard;  // or NULL
    PtxOperand *operands;
    uint32_t operand_count;
} PtxStatement;

struct PtxFunction {
    PtxSymbol *symbol;
    bool is_kernel, is_defined;
    PtxSymbols params, results;
    LIST(PtxStatement) statements;
    LIST(PtxLoc) locs;
    uint32_t slot_count;
    uint32_t max_threads, min_blocks, max_registers, required_threads[3];
    bool needs_cluster;
    // What its operands name, which tells what a kernel can reach.
    LIST(PtxFunction *) callees;
    bool calls_indirectly;
    const PtxSymbol *dynamic_shared;
    uint32_t visit_mark;
};

typedef struct {
    uint32_t number;
    const char *path;
} PtxFile;

typedef struct {
    const char *label, *text;
} PtxDebugString;

enum { PTX_MODULE_BLOCK = 0 };

// A zeroed one, but for its arena, is empty.
typedef struct {
    Arena *arena;
    LIST(PtxFunction *) functions;
    PtxSymbols symbols;    // all of them
    IrSourceMap by_name;   // to their indices, plus one
    LIST(uint32_t) blocks; // the block around each
    uint32_t variable_count;
    uint64_t constant_bytes;
    LIST(PtxFile) files;
    LIST(PtxDebugString) debug_strings;
    IrSourceMap by_label; // to the indices of those, plus one
} PtxModule;

// ---- symbols.c

uint32_t ptx_add_block(PtxModule *module, uint32_t outer);
// In that block only; NULL if it has none.
PtxSymbol *ptx_symbol_in(PtxModule *module, uint32_t block, const char *name);
// It takes the place of any that its block has by that name. `owner` is NULL outside functions.
PtxSymbol *ptx_add_symbol(PtxModule *module, PtxFunction *owner, PtxSymbol symbol);
// Finds the symbols of the operands in the function's statements from `first` on.
void ptx_resolve_statements(PtxModule *module, PtxFunction *function, uint32_t first);
void ptx_resolve_module(PtxModule *module);
uint64_t ptx_hash_name(const char *name, uint64_t seed);

static inline bool ptx_is_dynamic_shared(const PtxSymbol *symbol) {
    return symbol->kind == PTX_VARIABLE && symbol->space == ISA_LOCAL && symbol->is_extern;
}

// ---- parse.c. Messages start with the path and the line.

void ptx_parse_module(PtxModule *module, Failure *failure, const char *path, const char *text);

// Where the statements of inline assembly go. Blocks may stay open from one to the next.
typedef struct {
    PtxFunction *function;
    uint32_t block, depth;
} PtxBody;

// Messages start with `place`.
void ptx_parse_inline(PtxModule *module, Failure *failure, const char *place, PtxBody *body,
                      const char *text);

// ---- signature.c

// The signature's parameters that hold one of PTX's: several for a struct with pointers in it.
typedef struct {
    uint32_t first, count;
} PtxParamRange;

typedef struct {
    PtxFunction *function;
    PtxParamRange *ranges; // for each of the function's parameters
} PtxKernel;

IsaSignature ptx_read_signature(PtxModule *module, Failure *failure, PtxKernel *kernel);
// As the source spells it, where the symbol tells.
const char *ptx_variable_name(Arena *arena, const PtxSymbol *variable);
IsaLayout ptx_element_layout(Arena *arena, const PtxSymbol *variable);
