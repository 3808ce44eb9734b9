#include "host/debug/values.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "host/launch/data/scalar.h"

// A variable whose scope is open.
typedef struct {
    const IsaSourceVariable *variable;
    uint32_t changed_step;
    uint32_t first_symbol, end_symbol;
} Candidate;

// Whether `a` is the one that their common name means on this line. Shaders have no blocks in their tables,
// so two counters of one function may share a scope; then it is the one that was written last.
static bool hides(const Candidate *a, const Candidate *b, uint32_t line) {
    IsaLocation own = a->variable->declared, other = b->variable->declared;
    if (own.scope == other.scope)
        return a->changed_step != b->changed_step ? a->changed_step > b->changed_step : a < b;
    return own.scope > other.scope ? own.line <= line : other.line > line; // an inner scope is the later one
}

SymbolList values_in_scope(Arena *arena, const Excerpt *excerpt, uint32_t pc) {
    const Subject *subject = excerpt->replay.subject;
    const IsaProgram *program = subject->written.program;
    const Symbols *symbols = &subject->symbols;
    IsaLocation here = program->instrs[pc].location;
    LIST(Candidate) open = {0};
    for (uint32_t i = 0; i < symbols->list.count; i++) {
        uint32_t slot = symbols->list.items[i].slot;
        const IsaSourceVariable *variable = &program->source.variables[symbols->slots.items[slot].variable];
        if (!isa_scope_sees(&program->source, here.scope, variable->declared.scope))
            continue;
        if (!open.count || LIST_LAST(open).variable != variable)
            LIST_PUSH(arena, open, (Candidate){.variable = variable, .first_symbol = i});
        LIST_LAST(open).changed_step =
            MAX(LIST_LAST(open).changed_step, excerpt->variables[slot].changed_step);
        LIST_LAST(open).end_symbol = i + 1;
    }
    SymbolList visible = {0};
    LIST_EACH (candidate, open) {
        bool is_hidden = false;
        LIST_EACH (other, open)
            is_hidden |= other != candidate &&
                         strcmp(other->variable->name, candidate->variable->name) == 0 &&
                         hides(other, candidate, here.line);
        for (uint32_t i = candidate->first_symbol; !is_hidden && i < candidate->end_symbol; i++)
            LIST_PUSH(arena, visible, &symbols->list.items[i]);
    }
    return visible;
}

uint64_t values_bits(const Excerpt *excerpt, const Symbol *symbol, uint32_t lane) {
    return excerpt->variables[symbol->slot].bits[lane] >> symbol->shift_bits & low_bits(symbol->size_bits);
}

const IsaSourceType *values_result_type(const IsaProgram *program, uint32_t pc, uint32_t result) {
    static const IsaSourceType single = {ISA_SOURCE_SCALAR, "float", 4, ISA_FLOAT, .is_solid = true},
                               wide = {ISA_SOURCE_SCALAR, "double", 8, ISA_FLOAT, .is_solid = true},
                               truth = {ISA_SOURCE_SCALAR, "bool", 1, ISA_BOOL, .is_solid = true};
    const IsaInstr *instr = &program->instrs[pc];
    if (isa_row_file(program, instr->dst[result].low) == ISA_FILE_PREDICATE)
        return &truth;
    IsaType type = isa_ops[instr->op].result;
    return type == ISA_F32 ? &single : type == ISA_F64 ? &wide : NULL;
}

static const char *enumerator_name(const IsaSourceType *type, uint64_t bits) {
    for (uint32_t i = 0; type->kind == ISA_SOURCE_ENUM && i < type->length; i++) {
        if (type->enumerators[i].bits == (bits & low_bits(8 * type->size_bytes)))
            return type->enumerators[i].name;
    }
    return NULL;
}

void values_format(Text *text, const IsaSourceType *type, uint64_t bits, uint32_t size_bits,
                   int float_digits) {
    bits &= low_bits(size_bits);
    if (!type || type->scalar_kind == ISA_POINTER) {
        text_format(text, "0x%" PRIx64, bits);
        return;
    }
    if (type->scalar_kind == ISA_SIGNED && bits >> (size_bits - 1))
        bits |= ~low_bits(size_bits);
    const char *name = type->scalar_kind == ISA_BOOL ? bits ? "true" : "false" : enumerator_name(type, bits);
    if (name)
        text_format(text, "%s", name);
    else
        scalar_format(text, (IsaField){0, (uint8_t)type->size_bytes, type->scalar_kind}, &bits, float_digits);
}
