// Gives each value its registers, in one walk that meets every definition before its uses. A value takes a
// free register when it is defined and gives it up at its last use, so a file needs as many as are ever live
// at once.
//
// The choice among free registers tries to save moves. Values that phis connect form a web, and try to share
// a register, which saves the moves on the phis' edges. Values that an instruction will read as a tuple form
// a bundle, and try to lie side by side from the start. Where that has not worked, align.c moves them.
#include <assert.h>

#include "frontend/ir/liveness.h"
#include "frontend/regalloc/assignment.h"
#include "frontend/regalloc/regalloc.h"

enum { MAX_ALIGNMENT_GAP = 3 };

typedef struct {
    uint32_t word_count;
    uint32_t position;       // of the instruction that reads it
    uint32_t first_register; // NO_REGISTER until a member is placed
} Bundle;

typedef struct Web {
    struct Web *parent;
    const IrValue *placed;  // the member whose registers the next should get
    uint32_t last_position; // of a member's definition
    Bundle *bundle;         // the first that a member is part of
    uint32_t bundle_offset;
} Web;

typedef struct {
    Assignment assignment;
    Web *webs;           // by value
    uint32_t *last_uses; // by position: a bit for each source that dies there
} Walk;

_Static_assert(ISA_MAX_SOURCES <= 32, "last_uses has a bit for each source");

static Web *web_of(const Walk *walk, const IrValue *value) {
    Web *web = &walk->webs[value->id];
    for (; web->parent; web = web->parent) {
        if (web->parent->parent)
            web->parent = web->parent->parent;
    }
    return web;
}

static void join_webs(Walk *walk, const IrInstr *phi) {
    for (uint32_t i = 0; i < phi->src_count; i++) {
        if (!ir_is_result(phi->src[i]) || phi->src[i]->file != phi->dst[0]->file)
            continue;
        Web *kept = web_of(walk, phi->dst[0]), *other = web_of(walk, phi->src[i]);
        if (kept != other)
            other->parent = kept;
    }
}

static bool is_in_span(const Spans *spans, const IrValue *value) {
    for (const Span *span = spans->items; span < spans->items + spans->count; span++) {
        for (uint32_t i = 0; i < span->value_count; i++) {
            if (span->values[i] == value)
                return true;
        }
    }
    return false;
}

// Tuples come first, since a 64-bit source that is also in a tuple is aligned by that.
static void add_spans(Spans *spans, IsaFile file, IrValue *const *values, uint32_t count, uint32_t continues,
                      bool are_results) {
    for (unsigned round = 0; round < 2; round++) {
        for (uint32_t first = 0, length; first < count; first += length) {
            const IrValue *value = values[first];
            length = isa_tuple_length(continues, first);
            if (ir_is_result(value) && value->file == file && length * ir_words(value) > 1 &&
                (length == 1) == round && !is_in_span(spans, value))
                spans->items[spans->count++] =
                    (Span){values + first, length, length * ir_words(value), are_results, NO_REGISTER};
        }
    }
}

static void find_spans(Spans *spans, const IrInstr *instr, IsaFile file) {
    IsaTuples tuples = ir_tuples(instr);
    spans->count = 0;
    add_spans(spans, file, instr->src, instr->src_count, tuples.src, false);
    add_spans(spans, file, instr->dst, instr->dst_count, tuples.dst, true);
}

// The halves that make a 64-bit value count as a tuple too: if they lie right, the pack is no instruction.
static void find_bundles(Walk *walk, const IrInstr *instr, uint32_t position) {
    uint32_t continues = instr->op == OP_PACK ? 1U << 1 : ir_tuples(instr).src;
    for (uint32_t first = 0, length; continues && first < instr->src_count; first += length) {
        length = isa_tuple_length(continues, first);
        if (length == 1)
            continue;
        Bundle *bundle = ARENA_NEW(&walk->assignment.function->scratch, Bundle, 1);
        *bundle = (Bundle){length * ir_words(instr->src[first]), position, NO_REGISTER};
        for (uint32_t i = 0; i < length; i++) {
            const IrValue *value = instr->src[first + i];
            IsaFile file = instr->op == OP_PACK ? instr->dst[0]->file : ISA_FILE_VECTOR;
            Web *web = ir_is_result(value) && value->file == file ? web_of(walk, value) : NULL;
            if (web && (!web->bundle || web->bundle->position > position)) {
                web->bundle = bundle;
                web->bundle_offset = i * ir_words(value);
            }
        }
    }
}

static void note_pressure(Assignment *assignment, const LiveSet *live) {
    for (IsaFile file = 0; file < ISA_FILE_COUNT; file++)
        assignment->files[file].size = MAX(assignment->files[file].size, live->words[file]);
}

// Finds last uses, bundles and the files' sizes, from the block's end. `position` is that of its last
// instruction.
static void survey_block(Walk *walk, LiveSet *live, const IrBlock *block, uint32_t position) {
    live_set_reset(live, &block->live_out);
    for (IrInstr *instr = block->last; instr; instr = instr->prev, position--) {
        for (uint32_t i = 0; i < instr->dst_count; i++) {
            Web *web = web_of(walk, instr->dst[i]);
            web->last_position = MAX(web->last_position, position);
            walk->assignment.values[instr->dst[i]->id].is_unused = live_set_add(live, instr->dst[i]);
        }
        note_pressure(&walk->assignment, live);
        if (instr->op == OP_PHI)
            continue;
        for (uint32_t i = 0; i < instr->dst_count; i++)
            live_set_remove(live, instr->dst[i]);
        for (uint32_t i = 0; i < instr->src_count; i++)
            walk->last_uses[position] |= (uint32_t)live_set_add(live, instr->src[i]) << i;
        note_pressure(&walk->assignment, live);
        find_bundles(walk, instr, position);
    }
}

static void release(Assignment *assignment, const IrValue *value) {
    for (uint32_t word = 0; word < ir_words(value); word++)
        file_release(&assignment->files[value->file], assignment->values[value->id].current->registers[word]);
}

static void reserve_bundle(File *file, Bundle *bundle, uint32_t first_register) {
    bundle->first_register = first_register;
    for (Register *each = file->registers + first_register;
         each < file->registers + first_register + bundle->word_count; each++)
        each->wanted_until = MAX(each->wanted_until, bundle->position);
}

// The register that would make this word's definition, or a later move, unnecessary; NO_REGISTER if none.
static uint32_t preferred_register(Walk *walk, const IrValue *value, uint32_t word) {
    const Web *web = web_of(walk, value);
    IsaOp op = value->def->op;
    if (web->placed)
        return web->placed->registers[word];
    const IrValue *source =
        op == OP_LOW || op == OP_HIGH || op == OP_PACK ? value->def->src[op == OP_PACK ? word : 0] : NULL;
    if (ir_is_result(source) && source->file == value->file)
        return walk->assignment.values[source->id].current->registers[op == OP_HIGH];
    if (!web->bundle)
        return NO_REGISTER;
    if (web->bundle->first_register == NO_REGISTER) {
        uint32_t first = align_best_place(&walk->assignment, value->file, web->bundle->word_count);
        if (first == NO_REGISTER)
            return NO_REGISTER;
        reserve_bundle(&walk->assignment.files[value->file], web->bundle, first);
    }
    return web->bundle->first_register + web->bundle_offset + word;
}

// One that no later value wants, and if `spares_pairs` one whose neighbour is of no use for a 64-bit value.
static uint32_t free_register(File *file, uint32_t position, bool spares_pairs) {
    uint32_t best = NO_REGISTER, unwanted = NO_REGISTER;
    while (file->first_free < file->size && file->registers[file->first_free].is_taken)
        file->first_free++;
    for (uint32_t i = file->first_free; i < file->size; i++) {
        const Register *candidate = &file->registers[i];
        if (candidate->is_taken)
            continue;
        if (candidate->wanted_until <= position) {
            if (!spares_pairs || (i ^ 1) >= file->size || file->registers[i ^ 1].is_taken)
                return i;
            unwanted = MIN(unwanted, i);
        } else if (best == NO_REGISTER || candidate->wanted_until > file->registers[best].wanted_until) {
            best = i;
        }
    }
    return unwanted != NO_REGISTER ? unwanted : best;
}

// `first_register` is NO_REGISTER where the value may lie anywhere.
static void place(Walk *walk, IrValue *value, uint32_t first_register) {
    Assignment *assignment = &walk->assignment;
    File *file = &assignment->files[value->file];
    Web *web = web_of(walk, value);
    for (uint32_t word = 0; word < ir_words(value); word++) {
        uint32_t chosen =
            first_register == NO_REGISTER ? preferred_register(walk, value, word) : first_register + word;
        if (chosen >= file->size || file->registers[chosen].is_taken)
            chosen = free_register(file, assignment->position, has_tuples(value->file));
        value->registers[word] = chosen;
        file_take(file, chosen, (Word){value->id, word});
        file->registers[chosen].wanted_until = MAX(file->registers[chosen].wanted_until, web->last_position);
    }
    assignment->values[value->id].current = value;
    // Once a phi is placed, the values that flow back into it should go there.
    if (!web->placed || value->def->op == OP_PHI)
        web->placed = value;
}

static bool is_free_pair(const File *file, uint32_t first) {
    return first != NO_REGISTER && first % 2 == 0 && first + 2 <= MAX(file->size, file->free_size) &&
           !file->registers[first].is_taken && !file->registers[first + 1].is_taken;
}

// Nothing can be moved among a block's phis, so the halves of one part if no pair is free.
static void place_phi(Walk *walk, IrValue *value) {
    File *file = &walk->assignment.files[value->file];
    uint32_t first = NO_REGISTER;
    if (value->width == IR_WIDE && has_tuples(value->file)) {
        first = preferred_register(walk, value, 0);
        if (!is_free_pair(file, first))
            first = align_best_place(&walk->assignment, value->file, 2);
        if (is_free_pair(file, first))
            file->size = MAX(file->size, first + 2);
        else
            first = NO_REGISTER;
    }
    place(walk, value, first);
}

// Makes room for the instruction's tuples in one file, and notes where those among its results go.
static void align_operands(Walk *walk, IrInstr *instr, IsaFile file,
                           uint32_t first_registers[ISA_MAX_RESULTS]) {
    Spans spans;
    find_spans(&spans, instr, file);
    if (!spans.count)
        return;
    for (Span *span = spans.items; span < spans.items + spans.count; span++) {
        if (span->is_result)
            span->first_register = preferred_register(walk, span->values[0], 0);
    }
    align_spans(&walk->assignment, instr, &spans);
    for (const Span *span = spans.items; span < spans.items + spans.count; span++) {
        for (uint32_t i = 0; span->is_result && i < span->value_count; i++)
            first_registers[span->values + i - instr->dst] =
                span->first_register + i * ir_words(span->values[0]);
    }
}

static void assign_instr(Walk *walk, IrInstr *instr) {
    Assignment *assignment = &walk->assignment;
    uint32_t dying = walk->last_uses[assignment->position], first_registers[ISA_MAX_RESULTS];
    for (uint32_t i = 0; i < ISA_MAX_RESULTS; i++)
        first_registers[i] = NO_REGISTER;
    EACH_LANE (source, dying)
        assignment->values[instr->src[source]->id].dies_at = assignment->position;
    align_operands(walk, instr, ISA_FILE_VECTOR, first_registers);
    align_operands(walk, instr, ISA_FILE_UNIFORM, first_registers);
    if (instr == instr->block->last)
        align_return_home(assignment, instr->block);
    EACH_LANE (source, dying)
        release(assignment, instr->src[source]);
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (ir_is_result(instr->src[i])) {
            assignment->values[instr->src[i]->id].has_been_read = true;
            instr->src[i] = assignment->values[instr->src[i]->id].current;
        }
    }
    for (uint32_t i = 0; i < instr->dst_count; i++) {
        if (first_registers[i] != NO_REGISTER)
            place(walk, instr->dst[i], first_registers[i]);
    }
    for (uint32_t i = 0; i < instr->dst_count; i++) {
        if (first_registers[i] == NO_REGISTER)
            place(walk, instr->dst[i], NO_REGISTER);
    }
}

static void assign_block(Walk *walk, const IrBlock *block) {
    Assignment *assignment = &walk->assignment;
    const File *vectors = &assignment->files[ISA_FILE_VECTOR];
    LIST_EACH (value, block->live_in) {
        IrValue *home = assignment->values[(*value)->id].current = assignment->values[(*value)->id].home;
        for (uint32_t word = 0; word < ir_words(home); word++)
            file_take(&assignment->files[home->file], home->registers[word], (Word){home->id, word});
    }
    EACH_INSTR (instr, block) {
        assignment->position++;
        instr->live_registers = vectors->taken_count;
        if (instr->op == OP_PHI)
            place_phi(walk, instr->dst[0]);
        else
            assign_instr(walk, instr);
        instr->live_registers = MAX(instr->live_registers, vectors->taken_count);
        for (uint32_t i = 0; i < instr->dst_count; i++) {
            if (assignment->values[instr->dst[i]->id].is_unused)
                release(assignment, instr->dst[i]);
        }
    }
    LIST_EACH (value, block->live_out) {
        release(assignment, *value);
        if ((*value)->def->block == block)
            assignment->values[(*value)->id].home = assignment->values[(*value)->id].current;
    }
    assert(!vectors->taken_count);
}

// What is read on an edge is read at home.
static void use_homes_on_edges(const Assignment *assignment, IrBlock *block) {
    LIST_EACH (value, block->live_in)
        *value = assignment->values[(*value)->id].home;
    EACH_PHI (phi, block) {
        for (uint32_t i = 0; i < phi->src_count; i++) {
            if (ir_is_result(phi->src[i]))
                phi->src[i] = assignment->values[phi->src[i]->id].home;
        }
    }
}

// A file grows to save a move unless that costs occupancy, which only an optimised build's vector registers
// can.
static void create_files(Assignment *assignment, uint32_t file_sizes[ISA_FILE_COUNT]) {
    const FrontendTarget *target = &assignment->function->target;
    File *files = assignment->files;
    uint32_t capacities[ISA_FILE_COUNT];
    if (files[ISA_FILE_VECTOR].size > target->max_registers)
        FAIL(assignment->function->failure, "one instruction needs %u registers, and the limit is %u",
             files[ISA_FILE_VECTOR].size, target->max_registers);
    files[ISA_FILE_VECTOR].max_size = MIN(target->max_registers, ISA_FIRST_CONSTANT);
    files[ISA_FILE_VECTOR].free_size = files[ISA_FILE_VECTOR].max_size;
    if (target->optimize)
        files[ISA_FILE_VECTOR].free_size =
            MIN(files[ISA_FILE_VECTOR].size + MAX_ALIGNMENT_GAP,
                frontend_registers_at_no_cost(target, files[ISA_FILE_VECTOR].size));
    files[ISA_FILE_UNIFORM].max_size = files[ISA_FILE_UNIFORM].free_size = target->uniform_registers;
    for (IsaFile i = 0; i < ISA_FILE_COUNT; i++) {
        capacities[i] = MAX(files[i].size, files[i].max_size);
        files[i].registers = ARENA_NEW(&assignment->function->scratch, Register, capacities[i]);
    }
    assignment->moves = parallel_move_create(assignment->function, file_sizes, capacities);
}

void regalloc_assign(IrFunction *function, uint32_t file_sizes[ISA_FILE_COUNT]) {
    assert(function->knows & IR_KNOWS_SPILLS);
    ir_find_liveness(function);
    Walk walk = {.assignment = {.function = function,
                                .values = ARENA_NEW(&function->scratch, Placement, function->value_count)},
                 .webs = ARENA_NEW(&function->scratch, Web, function->value_count),
                 .last_uses = ARENA_NEW(&function->scratch, uint32_t, function->instrs_made + 1)};
    EACH_BLOCK (block, function) {
        EACH_PHI (phi, block)
            join_webs(&walk, phi);
    }
    LiveSet live = live_set_create(function);
    uint32_t position = 0;
    EACH_BLOCK (block, function) {
        for (const IrInstr *instr = block->first; instr; instr = instr->next)
            position++;
        survey_block(&walk, &live, block, position);
    }
    create_files(&walk.assignment, file_sizes);
    EACH_BLOCK (block, function)
        assign_block(&walk, block);
    EACH_BLOCK (block, function)
        use_homes_on_edges(&walk.assignment, block);
    for (IsaFile i = 0; i < ISA_FILE_COUNT; i++)
        file_sizes[i] = MAX(file_sizes[i], walk.assignment.files[i].size);
    function->knows |= IR_KNOWS_REGISTERS;
}
