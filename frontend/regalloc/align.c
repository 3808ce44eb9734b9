// Makes an instruction's tuples adjacent and aligned without needing more registers than are live.
//
// Only the operands of the instruction in hand are constrained. Every other word may lie anywhere, even half
// of a 64-bit value, so there is always a solution: give each span of operands a place, and move whatever is
// in the way into the gaps that remain. The first plan leaves aligned sources where they are, and picks the
// places that displace least. If a full file has no such plan, the second packs all spans from register 0,
// widest first, with the results on top of the sources that die.
//
// A GPU's compiler avoids nearly all such moves by colouring the whole function at once, so they take no
// time.
#include "frontend/regalloc/assignment.h"

// What each register of a place adds to its cost.
enum {
    COST_REUSE = -1,       // a source that dies there: accumulators stay where they are
    COST_WANTED = 4,       // a later value will have to look elsewhere
    COST_GROWTH = 10,      // the file grows
    COST_PREFERRED = -20,  // the place saves later moves
    COST_MOVE = 100,       // twice if the word must come back at the block's end
    COST_SPLIT = 200,      // half of a 64-bit value, which must be made whole again
    COST_IN_FLIGHT = 1000, // the next to write the register would wait for the load that is on its way there
};

typedef struct {
    const Assignment *assignment;
    const IrBlock *block;
    const File *file;
    Spans *spans;
    uint32_t places[ISA_MAX_RESULTS + ISA_MAX_SOURCES]; // by span; NO_REGISTER until it is chosen
} Plan;

typedef LIST(Word) WordList;

static bool dies_here(const Assignment *assignment, uint32_t id) {
    return assignment->values[id].dies_at == assignment->position;
}

static uint32_t register_of(const Assignment *assignment, Word word) {
    return assignment->values[word.id].current->registers[word.word];
}

// The elements of a span are all of one width.
static Word word_at(const Span *span, uint32_t offset) {
    uint32_t element_words = ir_words(span->values[0]);
    return (Word){span->values[offset / element_words]->id, offset % element_words};
}

static bool lies_at(const Assignment *assignment, const Span *span, uint32_t first) {
    for (uint32_t offset = 0; offset < span->word_count; offset++) {
        if (register_of(assignment, word_at(span, offset)) != first + offset)
            return false;
    }
    return !(first & (isa_tuple_alignment(span->word_count) - 1));
}

// Whether its registers are in use after the instruction.
static bool outlasts(const Assignment *assignment, const Span *span) {
    for (uint32_t i = 0; i < span->value_count && !span->is_result; i++) {
        if (!dies_here(assignment, span->values[i]->id))
            return true;
    }
    return span->is_result;
}

static bool collides(const Plan *plan, const Span *span, uint32_t first) {
    for (uint32_t i = 0; plan->spans && i < plan->spans->count; i++) {
        const Span *other = &plan->spans->items[i];
        uint32_t place = plan->places[i];
        if (place == NO_REGISTER || place >= first + span->word_count || first >= place + other->word_count)
            continue;
        if (other->is_result == span->is_result || outlasts(plan->assignment, span->is_result ? other : span))
            return true;
    }
    return false;
}

static int register_cost(const Plan *plan, const Span *span, uint32_t first, uint32_t offset) {
    const Assignment *assignment = plan->assignment;
    const Register *there = &plan->file->registers[first + offset];
    int cost = first + offset >= plan->file->size ? COST_GROWTH : 0;
    if (span->is_result && first == span->first_register)
        cost += COST_PREFERRED;
    else if (there->wanted_until > assignment->position)
        cost += COST_WANTED;
    if (!there->is_taken)
        return cost;
    if (span->is_result && dies_here(assignment, there->holds.id))
        return cost + COST_REUSE;
    if (!span->is_result && register_of(assignment, word_at(span, offset)) == first + offset)
        return cost - COST_MOVE;
    const Placement *occupant = &assignment->values[there->holds.id];
    const IrInstr *def = occupant->current->def;
    bool is_in_flight = isa_has(def->op, ISA_ACCESSES) && !occupant->has_been_read;
    return cost + (def->block == plan->block ? 1 : 2) * COST_MOVE +
           (occupant->current->width == IR_WIDE ? COST_SPLIT : 0) + (is_in_flight ? COST_IN_FLIGHT : 0);
}

static uint32_t cheapest_place(const Plan *plan, const Span *span) {
    uint32_t alignment = isa_tuple_alignment(span->word_count), best = NO_REGISTER;
    uint32_t size = MAX(plan->file->size, plan->file->free_size);
    int least = 0;
    for (uint32_t first = 0; first < plan->file->size + alignment && first + span->word_count <= size;
         first += alignment) {
        int cost = 0;
        for (uint32_t offset = 0; offset < span->word_count; offset++)
            cost += register_cost(plan, span, first, offset);
        if ((best == NO_REGISTER || cost < least) && !collides(plan, span, first)) {
            best = first;
            least = cost;
        }
    }
    return best;
}

uint32_t align_best_place(const Assignment *assignment, IsaFile file, uint32_t word_count) {
    Plan plan = {.assignment = assignment, .file = &assignment->files[file]};
    return cheapest_place(&plan, &(Span){.word_count = word_count, .is_result = true, NO_REGISTER});
}

static bool plan_least_moves(Plan *plan) {
    for (uint32_t i = 0; i < plan->spans->count; i++) {
        const Span *span = &plan->spans->items[i];
        uint32_t now = span->is_result ? NO_REGISTER : register_of(plan->assignment, word_at(span, 0));
        plan->places[i] = !span->is_result && lies_at(plan->assignment, span, now) ? now : NO_REGISTER;
    }
    for (uint32_t i = 0; i < plan->spans->count; i++) {
        if (plan->places[i] == NO_REGISTER)
            plan->places[i] = cheapest_place(plan, &plan->spans->items[i]);
        if (plan->places[i] == NO_REGISTER)
            return false;
    }
    return true;
}

static bool pack_span(Plan *plan, uint32_t index) {
    const Span *span = &plan->spans->items[index];
    uint32_t first = 0;
    while (collides(plan, span, first))
        first += isa_tuple_alignment(span->word_count);
    plan->places[index] = first;
    return first + span->word_count <= plan->file->size;
}

// Of equally aligned spans, the sources that live on come first, so that the others can overlap.
static bool plan_packed(Plan *plan) {
    bool fits = true;
    for (uint32_t i = 0; i < plan->spans->count; i++)
        plan->places[i] = NO_REGISTER;
    for (uint32_t alignment = isa_tuple_alignment(UINT32_MAX); alignment > 1; alignment /= 2) {
        for (unsigned round = 0; round < 2; round++) {
            for (uint32_t i = 0; i < plan->spans->count; i++) {
                const Span *span = &plan->spans->items[i];
                bool lives_on = !span->is_result && outlasts(plan->assignment, span);
                if (isa_tuple_alignment(span->word_count) == alignment && lives_on == !round)
                    fits &= pack_span(plan, i);
            }
        }
    }
    return fits;
}

static bool is_planned(const Plan *plan, uint32_t index) {
    for (uint32_t i = 0; i < plan->spans->count; i++) {
        if (index - plan->places[i] < plan->spans->items[i].word_count)
            return true;
    }
    return false;
}

static uint32_t planned_size(const Plan *plan) {
    uint32_t size = plan->file->size;
    for (uint32_t i = 0; i < plan->spans->count; i++)
        size = MAX(size, plan->places[i] + plan->spans->items[i].word_count);
    return size;
}

// Whether the words that outlive the instruction, and are in no span, fit outside the planned places.
static bool leaves_room(const Plan *plan) {
    uint32_t size = planned_size(plan), needed = 0, room = 0;
    for (uint32_t index = 0; index < size; index++) {
        const Register *there = &plan->file->registers[index];
        needed += there->is_taken && !dies_here(plan->assignment, there->holds.id);
        room += !is_planned(plan, index);
    }
    for (const Span *span = plan->spans->items; span < plan->spans->items + plan->spans->count; span++) {
        for (uint32_t offset = 0; offset < span->word_count && !span->is_result; offset++)
            needed -= !dies_here(plan->assignment, word_at(span, offset).id);
    }
    return needed <= room;
}

// The word must have been released. A moved value is no assignment of the source's, so it has no name.
static void move_word(Assignment *assignment, Word word, uint32_t index) {
    Placement *value = &assignment->values[word.id];
    if (!value->departed) {
        value->departed = value->current;
        value->current = ARENA_NEW(&assignment->function->arena, IrValue, 1);
        *value->current =
            (IrValue){.width = value->departed->width,
                      .id = word.id,
                      .def = value->departed->def,
                      .file = value->departed->file,
                      .registers = {value->departed->registers[0], value->departed->registers[1]}};
        LIST_PUSH(&assignment->function->scratch, assignment->moved, word.id);
    }
    value->current->registers[word.word] = index;
    file_take(&assignment->files[value->current->file], index, word);
}

static void insert_moves(Assignment *assignment, IrInstr *before) {
    LIST_EACH (id, assignment->moved) {
        Placement *value = &assignment->values[*id];
        parallel_move_add(&assignment->moves, value->current, value->departed);
        value->departed = NULL;
    }
    assignment->moved.count = 0;
    parallel_move_insert(&assignment->moves, before, ISA_FOLDED);
}

static void displace(Assignment *assignment, File *file, uint32_t index, WordList *displaced) {
    if (!file->registers[index].is_taken)
        return;
    LIST_PUSH(&assignment->function->scratch, *displaced, file->registers[index].holds);
    file_release(file, index);
}

static uint32_t any_free_register(const File *file) {
    uint32_t index = file->first_free;
    while (file->registers[index].is_taken)
        index++;
    return index;
}

// A free register outside the plan, or else one whose word dies here and so can lie under a result.
static uint32_t refuge(const Plan *plan) {
    uint32_t found = NO_REGISTER;
    for (uint32_t index = 0; index < plan->file->size; index++) {
        const Register *there = &plan->file->registers[index];
        if (!is_planned(plan, index) && !there->is_taken)
            return index;
        if (!is_planned(plan, index) && dies_here(plan->assignment, there->holds.id))
            found = index;
    }
    assert(found != NO_REGISTER);
    return found;
}

static void carry_out(Assignment *assignment, File *file, const Plan *plan) {
    const Spans *spans = plan->spans;
    WordList displaced = {0};
    bool moves[ISA_MAX_RESULTS + ISA_MAX_SOURCES];
    for (uint32_t i = 0; i < spans->count; i++) {
        moves[i] = !spans->items[i].is_result && !lies_at(assignment, &spans->items[i], plan->places[i]);
        for (uint32_t offset = 0; moves[i] && offset < spans->items[i].word_count; offset++)
            file_release(file, register_of(assignment, word_at(&spans->items[i], offset)));
    }
    for (uint32_t i = 0; i < spans->count; i++) {
        const Span *span = &spans->items[i];
        for (uint32_t offset = 0; offset < span->word_count; offset++) {
            uint32_t index = plan->places[i] + offset;
            if (moves[i] || (span->is_result && !dies_here(assignment, file->registers[index].holds.id)))
                displace(assignment, file, index, &displaced);
            if (moves[i])
                move_word(assignment, word_at(span, offset), index);
        }
    }
    for (uint32_t i = 0; i < displaced.count; i++) {
        if (dies_here(assignment, displaced.items[i].id))
            continue;
        uint32_t index = refuge(plan);
        displace(assignment, file, index, &displaced);
        move_word(assignment, displaced.items[i], index);
    }
    LIST_EACH (word, displaced) {
        if (dies_here(assignment, word->id))
            move_word(assignment, *word, any_free_register(file));
    }
}

void align_spans(Assignment *assignment, IrInstr *instr, Spans *spans) {
    File *file = &assignment->files[spans->items[0].values[0]->file];
    Plan plan = {.assignment = assignment, .block = instr->block, .file = file, .spans = spans};
    while (!(plan_least_moves(&plan) && leaves_room(&plan)) && !(plan_packed(&plan) && leaves_room(&plan))) {
        if (file->size >= file->max_size)
            FAIL(assignment->function->failure, "the operands of one %s do not fit in %u registers",
                 isa_ops[instr->op].mnemonic, file->max_size);
        file->size++;
    }
    file->size = planned_size(&plan);
    carry_out(assignment, file, &plan);
    insert_moves(assignment, instr);
    for (uint32_t i = 0; i < spans->count; i++)
        spans->items[i].first_register = plan.places[i];
}

// The homes of values that are live together never overlap, so only this block's own values can be in the
// way.
void align_return_home(Assignment *assignment, const IrBlock *block) {
    WordList away = {0}, displaced = {0};
    LIST_EACH (value, block->live_out) {
        const Placement *placement = &assignment->values[(*value)->id];
        for (uint32_t word = 0; (*value)->def->block != block && word < ir_words(*value); word++) {
            if (placement->current->registers[word] != placement->home->registers[word])
                displace(assignment, &assignment->files[(*value)->file], placement->current->registers[word],
                         &away);
        }
    }
    LIST_EACH (word, away) {
        const IrValue *home = assignment->values[word->id].home;
        displace(assignment, &assignment->files[home->file], home->registers[word->word], &displaced);
        move_word(assignment, *word, home->registers[word->word]);
    }
    LIST_EACH (word, displaced)
        move_word(assignment, *word,
                  any_free_register(&assignment->files[assignment->values[word->id].current->file]));
    insert_moves(assignment, block->last);
}
