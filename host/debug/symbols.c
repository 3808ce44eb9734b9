#include "host/debug/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

enum { MAX_SLOTS = 16384 };

static int by_place(const void *first, const void *second) {
    const SymbolSlot *a = first, *b = second;
    if (a->variable != b->variable)
        return a->variable < b->variable ? -1 : 1;
    return (a->offset_bytes > b->offset_bytes) - (a->offset_bytes < b->offset_bytes);
}

static SymbolSlot slot_assigned(const IsaAssignment *assignment) {
    return (SymbolSlot){assignment->variable, assignment->offset_bytes, assignment->size_bytes};
}

static void find_slots(Arena *arena, Symbols *symbols, const IsaSource *source) {
    SymbolSlot *assigned = ARENA_NEW(arena, SymbolSlot, source->assignment_count);
    for (uint32_t i = 0; i < source->assignment_count; i++)
        assigned[i] = slot_assigned(&source->assignments[i]);
    qsort(assigned, source->assignment_count, sizeof *assigned, by_place);
    for (uint32_t i = 0; i < source->assignment_count && symbols->slots.count < MAX_SLOTS; i++) {
        if (!i || by_place(&assigned[i - 1], &assigned[i]) != 0)
            LIST_PUSH(arena, symbols->slots, assigned[i]);
    }
    for (uint32_t i = 0; i < source->assignment_count; i++) {
        SymbolSlot wanted = slot_assigned(&source->assignments[i]);
        const SymbolSlot *slot =
            bsearch(&wanted, symbols->slots.items, symbols->slots.count, sizeof wanted, by_place);
        symbols->slot_of[i] = slot ? (uint32_t)(slot - symbols->slots.items) : SYMBOL_NO_SLOT;
    }
}

// The scalar that starts at a bit of the slot. Its size is 0 unless it has a name and a type, and lies
// within.
static Symbol scalar_at(Arena *arena, const IsaSourceVariable *variable, SymbolSlot slot,
                        uint32_t shift_bits) {
    uint64_t offset_bits = UINT64_C(8) * slot.offset_bytes + shift_bits;
    Text path = {0};
    IsaSourcePlace place = isa_source_place(variable->type, offset_bits, &path);
    Symbol symbol = {0};
    bool is_named = path.length || place.size_bits == UINT64_C(8) * variable->type->size_bytes;
    if (place.leaf && place.leaf->kind != ISA_SOURCE_OPAQUE && is_named && !place.union_size_bytes &&
        place.offset_bits == offset_bits && shift_bits + place.size_bits <= UINT64_C(8) * slot.size_bytes)
        symbol = (Symbol){.name = arena_format(arena, "%s%s", variable->name, text_string(&path)),
                          .type = place.leaf,
                          .shift_bits = shift_bits,
                          .size_bits = (uint32_t)place.size_bits};
    text_release(&path);
    return symbol;
}

// A slot that holds no whole scalar, and is not padding, is one symbol without a type: "u+4".
static void add_symbols(Arena *arena, Symbols *symbols, const IsaSource *source, uint32_t index) {
    SymbolSlot slot = symbols->slots.items[index];
    const IsaSourceVariable *variable = &source->variables[slot.variable];
    uint32_t size_bits = 8 * slot.size_bytes, count_before = symbols->list.count;
    for (uint32_t shift_bits = 0; shift_bits < size_bits;) {
        Symbol symbol = scalar_at(arena, variable, slot, shift_bits);
        symbol.slot = index;
        if (symbol.size_bits)
            LIST_PUSH(arena, symbols->list, symbol);
        shift_bits += MAX(symbol.size_bits, 1);
    }
    bool is_padding =
        variable->type->size_bytes &&
        !(isa_source_member_bits(variable->type, INT64_C(8) * slot.offset_bytes) & low_bits(size_bits));
    if (symbols->list.count > count_before || is_padding)
        return;
    bool is_whole = !slot.offset_bytes && slot.size_bytes >= variable->type->size_bytes;
    const char *name =
        is_whole ? variable->name : arena_format(arena, "%s+%u", variable->name, slot.offset_bytes);
    LIST_PUSH(arena, symbols->list, (Symbol){.name = name, .slot = index, .size_bits = size_bits});
}

Symbols symbols_make(Arena *arena, const IsaProgram *program) {
    const IsaSource *source = &program->source;
    Symbols symbols = {.first_assignment = ARENA_NEW(arena, uint32_t, program->instr_count + 1),
                       .slot_of = ARENA_NEW(arena, uint32_t, source->assignment_count)};
    for (uint32_t pc = 0, next = 0; pc <= program->instr_count; pc++) {
        while (next < source->assignment_count && source->assignments[next].pc < pc)
            next++;
        symbols.first_assignment[pc] = next;
    }
    if (source->assignment_count)
        find_slots(arena, &symbols, source);
    for (uint32_t slot = 0; slot < symbols.slots.count; slot++)
        add_symbols(arena, &symbols, source, slot);
    return symbols;
}

static int by_slot(const void *slot, const void *symbol) {
    uint32_t a = *(const uint32_t *)slot, b = ((const Symbol *)symbol)->slot;
    return (a > b) - (a < b);
}

// Of several variables that get the same value, the table has the first one last.
const Symbol *symbols_of_result(const Symbols *symbols, const IsaProgram *program, uint32_t pc,
                                uint32_t result) {
    for (uint32_t i = symbols->first_assignment[pc + 1];
         symbols->list.count && i-- > symbols->first_assignment[pc];) {
        const IsaAssignment *assignment = &program->source.assignments[i];
        const Symbol *symbol =
            bsearch(&symbols->slot_of[i], symbols->list.items, symbols->list.count, sizeof *symbol, by_slot);
        bool has_all_words =
            assignment->size_bytes <= 4 || program->instrs[pc].dst[result].high != ISA_NO_ROW;
        if (assignment->result == result && symbol && has_all_words &&
            symbol->size_bits == 8 * assignment->size_bytes)
            return symbol;
    }
    return NULL;
}
