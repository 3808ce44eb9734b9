#include "sim/check/race/causes.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const RaceKernel *kernel;
    Arena arena;
    LIST(Cause) causes;

    // What is wrong with the means of synchronisation.
    bool has_plain_flag, has_failed_hand_off;
    uint32_t narrow_pc;
    bool *is_claimed; // by instruction: a faulty claim was to keep others out of it

    // By instruction, a mark for each variable whose racing reads...
    FlowMarks *read_marks;    // ...include this one
    FlowMarks *address_marks; // ...lead to its address
} Analysis;

static FlowMarks mark_of(const ExecRegion *region) {
    return UINT64_C(1) << region->variant % 64;
}

static bool is_failed_hand_off(const Conflict *conflict) {
    return conflict->kind == CONFLICT_STALE || conflict->kind == CONFLICT_UNACQUIRED ||
           (conflict->kind == CONFLICT_UNRELEASED && conflict->barrier_pc == ISA_NOWHERE);
}

static void note_faulty_means(Analysis *analysis, const Conflict *conflict) {
    const RaceKernel *kernel = analysis->kernel;
    analysis->has_plain_flag |= conflict->kind == CONFLICT_PLAIN_FLAG;
    analysis->has_failed_hand_off |= is_failed_hand_off(conflict) && conflict_is_error(conflict->kind);
    for (unsigned side = 0; side < 2; side++) {
        uint32_t pc = conflict->sides[side].pc;
        if (conflict->kind == CONFLICT_NARROW_SCOPE && conflict->is_on_flag &&
            kernel->scopes[pc] < conflict->reach)
            analysis->narrow_pc = MIN(analysis->narrow_pc, pc);
        if (conflict->kind == CONFLICT_TWO_STEPS && kernel->roles[pc] & ROLE_SECOND_STEP)
            memset(analysis->is_claimed + pc, true, kernel->sequels[pc] - pc);
    }
}

static FlowMarks follow_racing_reads(void *context, uint32_t pc, const FlowMarks *rows) {
    const Analysis *analysis = context;
    const IsaInstr *instr = &analysis->kernel->program->instrs[pc];
    if (!isa_has_address(instr))
        return flow_operands(rows, instr->src, instr->src_count);
    analysis->address_marks[pc] = flow_operands(rows, instr->src, ISA_SRC_GUARD);
    return analysis->address_marks[pc] ? analysis->address_marks[pc] : analysis->read_marks[pc];
}

static bool is_consequence(const Analysis *analysis, const Conflict *conflict) {
    uint32_t pc = conflict->sides[0].pc, other_pc = conflict->sides[1].pc;
    if (conflict->kind == CONFLICT_TWO_STEPS)
        return false;
    if (conflict->kind == CONFLICT_NARROW_SCOPE)
        return conflict->is_on_flag && analysis->has_failed_hand_off;
    return analysis->is_claimed[pc] || analysis->is_claimed[other_pc] ||
           (is_failed_hand_off(conflict) && analysis->has_plain_flag) ||
           // Work-items that took one index from a racing counter then meet at that index.
           (analysis->address_marks[pc] && analysis->address_marks[other_pc] &&
            !(analysis->address_marks[pc] & mark_of(conflict->region)));
}

// Only NVIDIA's own code uses the shared memory that the driver sets aside, and it relies on the order within
// a warp.
static bool is_reserved(const IsaProgram *program, const ExecRegion *region) {
    return region->index - 1 < program->variable_count && program->variables[region->index - 1].is_reserved;
}

// Whether check_early_accesses has reported this line, or this pair of lines the other way round.
static bool is_known(const Findings *findings, const RaceKernel *kernel, const Conflict *conflict) {
    uint64_t line = kernel->lines[conflict->sides[0].pc], other = kernel->lines[conflict->sides[1].pc];
    LIST_EACH (finding, findings->list) {
        if (finding->kind != FINDING_RACE || finding->variant != conflict->region->variant)
            continue;
        uint64_t known = kernel->lines[finding->site.pc];
        if (known == line || (known == other && kernel->lines[finding->other.pc] == line))
            return true;
    }
    return false;
}

// Whether a read of local memory found it unwritten only because it raced with the write.
static bool is_explained(const ConflictSet *conflicts, const RaceKernel *kernel, const Finding *finding) {
    if (finding->kind != FINDING_UNINITIALIZED || !finding->variable)
        return false;
    LIST_EACH (line, conflicts->lines) {
        if ((*line)->is_racing &&
            kernel->lines[(*line)->example.sides[0].pc] == kernel->lines[finding->other.pc] &&
            strcmp((*line)->example.region->name, finding->variable) == 0)
            return true;
    }
    return false;
}

static int compare_causes(const void *first, const void *second) {
    const Conflict *a = &((const Cause *)first)->line->example, *b = &((const Cause *)second)->line->example;
    if (a->sides[0].pc != b->sides[0].pc)
        return a->sides[0].pc < b->sides[0].pc ? -1 : 1;
    return (a->region->variant > b->region->variant) - (a->region->variant < b->region->variant);
}

// One barrier mends both tiles of a product, which one line reads.
static bool shares_barrier(const RaceKernel *kernel, const ConflictLine *a, const ConflictLine *b) {
    uint32_t a_other = a->example.sides[1].pc, b_other = b->example.sides[1].pc;
    if (kernel->lines[a->example.sides[0].pc] != kernel->lines[b->example.sides[0].pc] ||
        !cause_is_missing_barrier(a, kernel) || !cause_is_missing_barrier(b, kernel))
        return false;
    for (uint32_t pc = MIN(a_other, b_other); pc < MAX(a_other, b_other); pc++) {
        if (kernel->program->instrs[pc].op == OP_BARRIER)
            return false;
    }
    return true;
}

// The fence that the first access after a hand-off lacks would serve the later ones too.
static bool shares_acquire(const ConflictLine *a, const ConflictLine *b) {
    return a->example.kind == CONFLICT_UNACQUIRED && b->example.kind == CONFLICT_UNACQUIRED &&
           a->example.region->variant == b->example.region->variant;
}

static void describe_causes(Analysis *analysis, const ExecMachine *machine, Findings *races) {
    if (analysis->causes.count)
        qsort(analysis->causes.items, analysis->causes.count, sizeof(Cause), compare_causes);
    for (uint32_t first = 0, next; first < analysis->causes.count; first = next) {
        Cause cause = analysis->causes.items[first];
        for (next = first + 1; next < analysis->causes.count; next++) {
            const ConflictLine *line = analysis->causes.items[next].line;
            if (shares_acquire(cause.line, line))
                continue;
            if (!shares_barrier(analysis->kernel, cause.line, line))
                break;
            bool is_wider = line->example.reach > cause.line->example.reach;
            cause.likewise = (is_wider ? cause.line : line)->example.region;
            cause.line = is_wider ? line : cause.line;
        }
        cause_describe(&cause, analysis->kernel, machine, races);
    }
}

void causes_report(const ConflictSet *conflicts, const RaceKernel *kernel, const ExecMachine *machine,
                   Findings *findings) {
    uint32_t instr_count = kernel->program->instr_count, kept = 0;
    Analysis analysis = {.kernel = kernel, .narrow_pc = ISA_NOWHERE};
    analysis.is_claimed = ARENA_NEW(&analysis.arena, bool, instr_count);
    analysis.read_marks = ARENA_NEW(&analysis.arena, FlowMarks, instr_count);
    analysis.address_marks = ARENA_NEW(&analysis.arena, FlowMarks, instr_count);
    LIST_EACH (line, conflicts->lines) {
        note_faulty_means(&analysis, &(*line)->example);
        if ((*line)->racing_read != ISA_NOWHERE)
            analysis.read_marks[(*line)->racing_read] |= mark_of((*line)->example.region);
    }
    flow_spread(kernel->program, follow_racing_reads, &analysis);
    LIST_EACH (line, conflicts->lines) {
        const Conflict *example = &(*line)->example;
        if ((*line)->count && !is_reserved(kernel->program, example->region) &&
            !is_consequence(&analysis, example) && !is_known(findings, kernel, example))
            LIST_PUSH(&analysis.arena, analysis.causes, (Cause){*line, analysis.narrow_pc, NULL});
    }
    LIST_EACH (finding, findings->list) {
        if (!is_explained(conflicts, kernel, finding))
            findings->list.items[kept++] = *finding;
    }
    findings->list.count = kept;
    Findings races = {0};
    describe_causes(&analysis, machine, &races);
    findings_merge(findings, &races);
    findings_release(&races);
    arena_release(&analysis.arena);
}
