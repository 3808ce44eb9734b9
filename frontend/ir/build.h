// Makes instructions at a place in a block, simplifying arithmetic as it goes.
#pragma once

#include "frontend/ir/ir.h"

typedef struct {
    IrFunction *function;
    IrBlock *block;
    IrInstr *before; // NULL appends
    IsaLocation location;
    bool flushes_subnormals; // in the arithmetic that it builds; see flush.h
} IrBuilder;

// The 32-bit or the 64-bit form of an opcode.
#define IR_SIZED(name, is_wide) ((is_wide) ? OP_##name##64 : OP_##name##32)
#define IR_LIKE(name, value) IR_SIZED(name, (value)->width == IR_WIDE)

// Arithmetic in the form that fits its first operand (for a select, its choices). Operands are built left to
// right, which a function call would not promise: the program must not depend on the host's compiler.
#define IR1(builder, name, a) ir_sized(builder, OP_##name##32, OP_##name##64, a, NULL, NULL)
#define IR2(builder, name, a, b) IR_IN_ORDER(__COUNTER__, builder, OP_##name##32, OP_##name##64, a, b, NULL)
#define IR3(builder, name, a, b, c) IR_IN_ORDER(__COUNTER__, builder, OP_##name##32, OP_##name##64, a, b, c)
#define IR_IN_ORDER(unique, ...) IR_IN_ORDER_AS(unique, __VA_ARGS__)
#define IR_IN_ORDER_AS(unique, builder, narrow, wide, a, b, c)             \
    __extension__({                                                        \
        IrValue *first##unique = (a), *second##unique = (b);               \
        ir_sized(builder, narrow, wide, first##unique, second##unique, c); \
    })

IrValue *ir_sized(IrBuilder *builder, IsaOp narrow, IsaOp wide, IrValue *a, IrValue *b, IrValue *c);

IrBuilder ir_builder_before(IrFunction *function, IrInstr *instr);
IrInstr *ir_append(IrBuilder *builder, IsaOp op, uint32_t src_count);

// Values of one width, other than predicates, that an instruction reads as one operand; or one value of any
// kind.
typedef struct {
    IrValue *const *elements;
    uint32_t count;
} IrTuple;

// An instruction whose sources are the tuples' elements, and whose results form one tuple.
IrInstr *ir_append_tuples(IrBuilder *builder, IsaOp op, const IrTuple *sources, uint32_t tuple_count,
                          uint32_t result_count, IrWidth result_width);
// A copy with results of its own, and the same sources.
IrInstr *ir_append_like(IrBuilder *builder, const IrInstr *model);

// Arithmetic. The flags go on the instruction only if one is made for exactly this operation.
IrValue *ir_arithmetic(IrBuilder *builder, IsaOp op, IrValue *a, IrValue *b, IrValue *c, unsigned flags);
IrValue *ir_unary(IrBuilder *builder, IsaOp op, IrValue *a);
IrValue *ir_binary(IrBuilder *builder, IsaOp op, IrValue *a, IrValue *b);
IrValue *ir_ternary(IrBuilder *builder, IsaOp op, IrValue *a, IrValue *b, IrValue *c);
// With a constant as the second operand.
IrValue *ir_with(IrBuilder *builder, IsaOp op, IrValue *a, uint64_t bits);

IrValue *ir_word(IrBuilder *builder, uint32_t bits);
IrValue *ir_wide(IrBuilder *builder, uint64_t bits);
IrValue *ir_not(IrBuilder *builder, IrValue *predicate);
IrValue *ir_select(IrBuilder *builder, IrValue *predicate, IrValue *if_true, IrValue *if_false);
// Zero-extends or truncates between a word and a wide value.
IrValue *ir_resize(IrBuilder *builder, IrValue *value, IrWidth width);
// The `size_bytes` at `offset_bytes` of a value, and the reverse: `whole` (or NULL) with `part` ORed in.
IrValue *ir_extract_bytes(IrBuilder *builder, IrValue *whole, uint32_t offset_bytes, uint32_t size_bytes);
IrValue *ir_deposit_bytes(IrBuilder *builder, IrValue *whole, IrWidth width, uint32_t offset_bytes,
                          IrValue *part);
IrValue *ir_special(IrBuilder *builder, IsaSpecial special);
// The value of a variable that was never set; `name` may be NULL.
IrValue *ir_undefined(IrBuilder *builder, IrWidth width, const char *name);

IrInstr *ir_load(IrBuilder *builder, IrValue *base, IsaAccess access);
IrInstr *ir_store(IrBuilder *builder, IrValue *base, IsaAccess access, IrValue *const *data);

// Each ends the builder's block.
void ir_jump(IrBuilder *builder, IrBlock *target);
void ir_branch(IrBuilder *builder, IrValue *condition, IrBlock *if_true, IrBlock *if_false);
