// Reads and writes operands. Each register is a private variable, which pass_promote_variables later turns
// into SSA values. Within a block a register's value is remembered, so that constants are seen as such.
#include <string.h>

#include "frontend/ptx/lower.h"
#include "frontend/ptx/parser.h"

const PtxOperand *ptx_operand(const PtxLowering *l, uint32_t index) {
    if (index >= l->statement->operand_count)
        ptx_fail(l, "'%s' has too few operands", l->statement->opcode);
    return &l->statement->operands[index];
}

void ptx_require_operands(const PtxLowering *l, uint32_t count) {
    if (l->statement->operand_count != count)
        ptx_fail(l, "'%s' takes %u operand%s, not %u", l->statement->opcode, count, count == 1 ? "" : "s",
                 l->statement->operand_count);
}

static IrWidth width_of(PtxType type) {
    return type == PTX_PRED ? IR_BOOL : ir_width_of_bytes(ptx_bits(type) / 8);
}

static IrValue *read_slot(PtxLowering *l, PtxSlot *slot) {
    if (slot->block != l->b->block)
        slot->value = ir_read_temporary(l->b, slot->variable);
    slot->block = l->b->block;
    return slot->value;
}

static void write_slot(PtxLowering *l, PtxSlot *slot, IrValue *value) {
    slot->value = l->guard ? ir_select(l->b, l->guard, value, read_slot(l, slot)) : value;
    if (l->guard && l->b->function->target.optimize && slot->value != value &&
        ir_made_by(slot->value, IR_LIKE(SELECT, value)))
        slot->value->def->flags |= ISA_FOLDED;
    slot->block = l->b->block;
    ir_write_temporary(l->b, slot->variable, slot->value);
}

static PtxSlot *carry_slot(PtxLowering *l) {
    if (!l->carry.variable) {
        l->carry.variable = ir_temporary(l->b->function, IR_BOOL);
        l->carry.variable->declared.name = "the carry flag";
        l->carry.variable->is_temporary = false;
    }
    return &l->carry;
}

IrValue *ptx_read_carry(PtxLowering *l) {
    return read_slot(l, carry_slot(l));
}

void ptx_write_carry(PtxLowering *l, IrValue *carry) {
    write_slot(l, carry_slot(l), carry);
}

// Only video instructions give a scalar register a suffix, and they take it off first.
static uint32_t element_of(const PtxLowering *l, const PtxOperand *operand) {
    static const char letters[] = "xyzwrgba";
    uint32_t length = operand->symbol->vector_length;
    const char *letter = *operand->suffix && !operand->suffix[1] ? strchr(letters, *operand->suffix) : NULL;
    if (length == 1 ? *operand->suffix != '\0' : !letter || (letter - letters) % 4 >= length)
        ptx_fail(l, "'%s%s%s' is not the scalar register that '%s' takes here", operand->name,
                 *operand->suffix ? "." : "", operand->suffix, l->statement->opcode);
    return letter ? (uint32_t)(letter - letters) % 4 : 0;
}

static PtxSlot *register_slot(PtxLowering *l, const PtxOperand *operand, PtxType type) {
    const PtxSymbol *symbol = operand->symbol;
    bool is_narrower = ptx_bits(symbol->type) < ptx_bits(type) && !symbol->is_asm_operand;
    if ((symbol->type == PTX_PRED) != (type == PTX_PRED) || is_narrower)
        ptx_fail(l, "'%s' is a .%s register, where '%s' takes a .%s", symbol->name,
                 ptx_types[symbol->type].name, l->statement->opcode, ptx_types[type].name);
    PtxSlot *slot = ptx_slot(l, symbol, element_of(l, operand));
    if (!slot->variable) {
        slot->variable = ir_temporary(l->b->function, width_of(symbol->type));
        slot->variable->declared.name = symbol->name;
        slot->variable->is_temporary = symbol->is_asm_operand;
    }
    return slot;
}

static IrValue *narrowed(IrBuilder *b, IrValue *value, unsigned from_bits, PtxType type) {
    value = ir_resize(b, value, width_of(type));
    return from_bits > ptx_bits(type) ? build_wrapped(b, value, ptx_bits(type)) : value;
}

// A variable's address is one within its own state space.
static IrValue *read_address(PtxLowering *l, const PtxOperand *operand, PtxType type) {
    const PtxSymbol *symbol = operand->symbol;
    bool is_shared = symbol->kind == PTX_VARIABLE && symbol->space == ISA_LOCAL;
    IrValue *address = ptx_symbol_address(l, symbol);
    if (ptx_bits(type) < (symbol->kind == PTX_VARIABLE && symbol->space >= ISA_LOCAL ? 32 : 64))
        ptx_fail(l, "a %u-bit address of '%s' is not supported", ptx_bits(type), symbol->name);
    return is_shared ? build_to_window(l->b, address) : address;
}

static IrValue *read_name(PtxLowering *l, const PtxOperand *operand, PtxType type) {
    const PtxSymbol *symbol = operand->symbol;
    if (symbol && symbol->kind == PTX_REGISTER) {
        IrValue *value = read_slot(l, register_slot(l, operand, type));
        return type == PTX_PRED ? value : narrowed(l->b, value, ptx_bits(symbol->type), type);
    }
    IrValue *value = symbol ? read_address(l, operand, type) : ptx_special_register(l, operand);
    if (!value)
        ptx_fail(l, "'%s' is not declared", operand->name);
    return type == PTX_PRED ? ir_with(l->b, IR_LIKE(NE, value), value, 0) : narrowed(l->b, value, 64, type);
}

IrValue *ptx_read(PtxLowering *l, const PtxOperand *operand, PtxType type) {
    IrBuilder *b = l->b;
    if (operand->kind == PTX_VECTOR && operand->count == 1)
        return ptx_read(l, operand->parts, type);
    if (operand->kind > PTX_DOUBLE || (operand->is_negated && type != PTX_PRED))
        ptx_fail(l, "'%s' takes a register or a number for each source", l->statement->opcode);
    if (operand->kind != PTX_NAME)
        return ir_constant(b->function, width_of(type), ptx_constant_bits(operand, type));
    IrValue *value = read_name(l, operand, type);
    if (type == PTX_PRED)
        return operand->is_negated ? ir_not(b, value) : value;
    return operand->bits
               ? build_wrapped(
                     b, ir_with(b, IR_LIKE(ADD, value), value, operand->bits & low_bits(ptx_bits(type))),
                     ptx_bits(type))
               : value;
}

void ptx_write(PtxLowering *l, const PtxOperand *operand, PtxType type, IrValue *value) {
    if (operand->kind == PTX_VECTOR && operand->count == 1)
        operand = operand->parts;
    if (operand->kind == PTX_SINK)
        return;
    if (operand->kind == PTX_NAME && !operand->symbol)
        ptx_fail(l, "'%s' is not declared as a register", operand->name);
    if (operand->kind != PTX_NAME || operand->symbol->kind != PTX_REGISTER || operand->bits ||
        operand->is_negated)
        ptx_fail(l, "the result of '%s' must go to a register", l->statement->opcode);
    PtxSlot *slot = register_slot(l, operand, type);
    unsigned bits = ptx_bits(operand->symbol->type);
    if (bits != ptx_bits(type))
        value = build_convert_integer(
            l->b, value, (BuildInteger){ptx_bits(type), ptx_is_signed(type) && ptx_types[type].count == 1},
            (BuildInteger){bits, false}, false);
    write_slot(l, slot, value);
}

IrValue *ptx_source(PtxLowering *l, uint32_t index, PtxType type) {
    return ptx_read(l, ptx_operand(l, index), type);
}

void ptx_result(PtxLowering *l, PtxType type, IrValue *value) {
    ptx_write(l, ptx_operand(l, 0), type, value);
}

void ptx_result_pair(PtxLowering *l, PtxType type, IrValue *value, IrValue *predicate) {
    const PtxOperand *result = ptx_operand(l, 0);
    ptx_write(l, result->kind == PTX_PAIR ? result->parts : result, type, value);
    if (result->kind == PTX_PAIR)
        ptx_write(l, &result->parts[1], PTX_PRED, predicate);
}

uint64_t ptx_constant(PtxLowering *l, uint32_t index, uint64_t limit) {
    const IrValue *value = ptx_source(l, index, PTX_U32);
    if (!ir_is_constant(value) || value->bits > limit)
        ptx_fail(l, "operand %u of '%s' must be a constant from 0 to %llu", index + 1, l->statement->opcode,
                 (unsigned long long)limit);
    return value->bits;
}

uint32_t ptx_vector_length(const PtxOperand *operand) {
    bool is_whole = operand->symbol && operand->symbol->kind == PTX_REGISTER && !*operand->suffix;
    return operand->kind == PTX_VECTOR ? operand->count : is_whole ? operand->symbol->vector_length : 1;
}

static PtxOperand vector_element(const PtxLowering *l, const PtxOperand *operand, uint32_t count,
                                 uint32_t index) {
    static const char *const suffixes[] = {"x", "y", "z", "w"};
    if (ptx_vector_length(operand) != count)
        ptx_fail(l, "'%s' takes a vector of %u here, not of %u", l->statement->opcode, count,
                 ptx_vector_length(operand));
    PtxOperand element = operand->kind == PTX_VECTOR ? operand->parts[index] : *operand;
    if (operand->kind != PTX_VECTOR && count > 1)
        element.suffix = suffixes[index];
    return element;
}

void ptx_read_vector(PtxLowering *l, const PtxOperand *operand, PtxType type, uint32_t count,
                     IrValue **values) {
    for (uint32_t i = 0; i < count; i++) {
        PtxOperand element = vector_element(l, operand, count, i);
        values[i] = ptx_read(l, &element, type);
    }
}

void ptx_write_vector(PtxLowering *l, const PtxOperand *operand, PtxType type, uint32_t count,
                      IrValue *const *values) {
    for (uint32_t i = 0; i < count; i++) {
        PtxOperand element = vector_element(l, operand, count, i);
        ptx_write(l, &element, type, values[i]);
    }
}
