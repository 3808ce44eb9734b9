#include "host/debug/symbols.h"

#include <string.h>

#include "base/bits.h"

enum { MAX_SYMBOLS = 1024, LOOK_AHEAD = 64 };

static IsaScalarKind kind_of_type(IsaType type) {
    return type == ISA_F32 || type == ISA_F64 ? ISA_FLOAT : ISA_INTEGER;
}

// The element of the buffer or variable that an access names outright; otherwise no fields.
static IsaLayout accessed_layout(const IsaProgram *program, const IsaInstr *instr) {
    IsaOperand base = instr->src[ISA_SRC_BASE];
    if (isa_is_register(base.low) || base.high == ISA_NO_ROW)
        return (IsaLayout){0};
    IsaConstant low = program->constants[base.low - ISA_FIRST_CONSTANT];
    for (uint32_t i = 0; low.is_launch_word && i < program->signature.param_count; i++) {
        if (program->signature.params[i].first_word == low.value)
            return program->signature.params[i].layout;
    }
    uint32_t region =
        isa_pointer_region((uint64_t)program->constants[base.high - ISA_FIRST_CONSTANT].value << 32);
    bool is_variable = !low.is_launch_word && region && region <= program->variable_count;
    return is_variable ? program->variables[region - 1].element : (IsaLayout){0};
}

static IsaScalarKind accessed_kind(const IsaProgram *program, const IsaInstr *instr) {
    IsaLayout layout = accessed_layout(program, instr);
    for (uint32_t i = 1; i < layout.field_count; i++) {
        if (layout.fields[i].kind != layout.fields[0].kind)
            return ISA_INTEGER;
    }
    return layout.field_count ? layout.fields[0].kind : ISA_INTEGER;
}

// What the next instructions take a register for.
static IsaScalarKind kind_as_read(const IsaProgram *program, uint32_t writer_pc, IsaRow row) {
    for (uint32_t pc = writer_pc + 1; pc < MIN(program->instr_count, writer_pc + LOOK_AHEAD); pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        for (uint32_t i = 0; i < instr->src_count; i++) {
            if (instr->src[i].low == row && instr->op == OP_STORE && i >= ISA_SRC_DATA)
                return accessed_kind(program, instr);
            if (instr->src[i].low == row && i < 3 &&
                kind_of_type(isa_ops[instr->op].operands[i]) == ISA_FLOAT)
                return ISA_FLOAT;
        }
        if (instr->dst[0].low == row)
            break;
    }
    return ISA_INTEGER;
}

static IsaField result_type(const IsaProgram *program, uint32_t pc, uint32_t index) {
    const IsaInstr *instr = &program->instrs[pc];
    IsaOperand dst = instr->dst[index];
    IsaScalarKind kind = instr->op == OP_LOAD || instr->op == OP_ATOMIC
                             ? accessed_kind(program, instr)
                             : kind_of_type(isa_ops[instr->op].result);
    if (kind == ISA_INTEGER)
        kind = kind_as_read(program, pc, dst.low);
    if (instr->op == OP_LOAD && instr->access.element_bytes < 4)
        return (IsaField){.size_bytes = instr->access.element_bytes,
                          .kind = kind == ISA_INTEGER ? ISA_UNSIGNED : kind};
    return (IsaField){.size_bytes = dst.high == ISA_NO_ROW ? 4 : 8, .kind = kind};
}

static uint32_t symbol_for(Arena *arena, Symbols *symbols, const char *name) {
    for (uint32_t i = 0; i < symbols->list.count; i++) {
        if (strcmp(symbols->list.items[i].name, name) == 0)
            return i;
    }
    if (symbols->list.count == MAX_SYMBOLS)
        return SYMBOL_NONE;
    LIST_PUSH(arena, symbols->list, (Symbol){name, {.kind = ISA_INTEGER}});
    return symbols->list.count - 1;
}

static void learn_type(Symbol *symbol, const IsaInstr *instr, IsaField type) {
    symbol->type.size_bytes =
        MAX(symbol->type.size_bytes, instr->op == OP_MOVE && instr->is_high_word ? 8 : type.size_bytes);
    if (symbol->type.kind == ISA_INTEGER)
        symbol->type.kind = type.kind;
}

// An instruction that only carries bits gives what its variable is elsewhere.
static void type_copies(Symbols *symbols, const IsaProgram *program) {
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        bool computes = isa_has(instr->op, ISA_ARITHMETIC) &&
                        isa_ops[instr->op].cost_class != ISA_CLASS_MOVE && instr->op != OP_SELECT32 &&
                        instr->op != OP_SELECT64;
        for (uint32_t i = 0; i < instr->dst_count && !computes; i++) {
            SymbolResult *result = &symbols->results[pc][i];
            if (result->symbol != SYMBOL_NONE && result->type.kind == ISA_INTEGER &&
                result->type.size_bytes == symbols->list.items[result->symbol].type.size_bytes)
                result->type = symbols->list.items[result->symbol].type;
        }
    }
}

Symbols symbols_make(Arena *arena, const IsaProgram *program) {
    Symbols symbols = {.results = arena_alloc(arena, program->instr_count, sizeof *symbols.results)};
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        for (uint32_t i = 0; i < instr->dst_count; i++) {
            SymbolResult *result = &symbols.results[pc][i];
            result->symbol = instr->names[i] ? symbol_for(arena, &symbols, instr->names[i]) : SYMBOL_NONE;
            result->type = result_type(program, pc, i);
            if (result->symbol != SYMBOL_NONE)
                learn_type(&symbols.list.items[result->symbol], instr, result->type);
        }
    }
    type_copies(&symbols, program);
    return symbols;
}
