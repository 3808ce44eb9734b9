// Gives reads their roles by following their values through the program: to a branch, to the exit of their
// loop, or into a compare-and-swap. A value that is stored in private or local memory is taken to come back
// in every load from that variable, since a group often shares what one of its work-items has polled.
#include <string.h>

#include "sim/check/race/kernel.h"

enum { BATCH_READS = 64 }; // as many as there are marks

typedef struct Search Search;

struct Search {
    RaceKernel *kernel;
    const IsaInstr *instrs;
    bool has_several_groups;
    FlowMarks updated_regions; // by atomics that a read may precheck
    bool (*is_candidate)(const Search *search, uint32_t pc);
    unsigned (*role_of)(const Search *search, uint32_t read);

    // Of the batch in hand, which has a mark for each read.
    uint32_t reads[BATCH_READS], read_count;
    FlowMarks expected, tested, ends_loop;
    FlowMarks stored[64]; // by the mark of a region
};

// A loop with a barrier in it is the rounds of an algorithm, unless it looks at what other groups write.
static bool may_poll(const Search *search, uint32_t pc) {
    const LoopPlace *loops = search->kernel->loops;
    return loops[pc].header == ISA_NOWHERE || !loops[loops[pc].header].holds_barrier ||
           (search->has_several_groups && search->instrs[pc].access.space != ISA_LOCAL);
}

static bool is_volatile_read(const IsaInstr *instr) {
    return instr->op == OP_LOAD && instr->flags & ISA_VOLATILE && instr->access.space != ISA_PRIVATE;
}

// A loop that retries an update waits for nobody.
static bool may_wait(const Search *search, uint32_t pc) {
    const IsaInstr *instr = &search->instrs[pc];
    bool polls = instr->op == OP_ATOMIC ? instr->dst_count > 0 : is_volatile_read(instr);
    bool retries = isa_is_compare_exchange(instr) && isa_is_register(instr->src[ISA_SRC_DATA + 1].low);
    return polls && !retries && search->kernel->loops[pc].header != ISA_NOWHERE && may_poll(search, pc);
}

static void note_branch(Search *search, uint32_t pc, FlowMarks marks) {
    const LoopPlace *loops = search->kernel->loops;
    const FlowMarks *targets = search->kernel->targets;
    FlowMarks awaited_regions = 0;
    search->tested |= marks;
    EACH_LANE (i, marks) {
        uint32_t read = search->reads[i], header = loops[read].header;
        bool leaves =
            !loops_contain(loops, header, pc + 1) || !loops_contain(loops, header, search->instrs[pc].target);
        if (may_wait(search, read) && loops_contain(loops, header, pc) &&
            (leaves || search->instrs[read].op == OP_ATOMIC))
            awaited_regions |= targets[read];
    }
    // This takes in a first read before the loop, which may find that there is nothing to wait for.
    EACH_LANE (i, awaited_regions ? marks : 0)
        search->ends_loop |= (FlowMarks)((targets[search->reads[i]] & awaited_regions) != 0) << i;
}

static FlowMarks follow_through_memory(Search *search, uint32_t pc, const FlowMarks *rows) {
    const IsaInstr *instr = &search->instrs[pc];
    bool is_near = instr->access.space == ISA_PRIVATE || instr->access.space == ISA_LOCAL;
    FlowMarks loaded = 0;
    EACH_LANE (region, is_near ? search->kernel->targets[pc] : 0) {
        if (instr->op == OP_STORE)
            search->stored[region] |=
                flow_operands(rows, &instr->src[ISA_SRC_DATA], instr->access.element_count);
        loaded |= search->stored[region];
    }
    return loaded;
}

static FlowMarks follow_reads(void *context, uint32_t pc, const FlowMarks *rows) {
    Search *search = context;
    const IsaInstr *instr = &search->instrs[pc];
    if (instr->op == OP_BRANCH)
        note_branch(search, pc, flow_operand(rows, instr->src[0]));
    if (isa_is_compare_exchange(instr))
        search->expected |= flow_operand(rows, instr->src[ISA_SRC_DATA + 1]);
    if (!isa_has_address(instr))
        return flow_operands(rows, instr->src, instr->src_count);
    for (uint32_t i = 0; i < search->read_count; i++) {
        if (search->reads[i] == pc)
            return UINT64_C(1) << i;
    }
    return follow_through_memory(search, pc, rows);
}

static void assign_roles(Search *search) {
    const IsaProgram *program = search->kernel->program;
    for (uint32_t pc = 0; pc < program->instr_count;) {
        search->read_count = 0;
        for (; pc < program->instr_count && search->read_count < BATCH_READS; pc++) {
            if (search->is_candidate(search, pc))
                search->reads[search->read_count++] = pc;
        }
        search->expected = search->tested = search->ends_loop = 0;
        memset(search->stored, 0, sizeof search->stored);
        if (search->read_count)
            flow_spread(program, follow_reads, search);
        for (uint32_t i = 0; i < search->read_count; i++)
            search->kernel->roles[search->reads[i]] |= (uint16_t)search->role_of(search, i);
    }
}

static bool may_read_signal(const Search *search, uint32_t pc) {
    return may_wait(search, pc) || (is_volatile_read(&search->instrs[pc]) && may_poll(search, pc));
}

static unsigned signal_role(const Search *search, uint32_t read) {
    if (search->expected >> read & 1)
        return 0;
    if (search->ends_loop >> read & 1)
        return ROLE_WAITS;
    return search->tested >> read & 1 && search->instrs[search->reads[read]].op == OP_LOAD ? ROLE_TESTS : 0;
}

static void find_signalling_writes(RaceKernel *kernel) {
    FlowMarks awaited = 0, read_otherwise = 0;
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        const IsaInstr *instr = &kernel->program->instrs[pc];
        if (isa_has_address(instr) && instr->dst_count)
            *(kernel->roles[pc] & ROLE_WAITS ? &awaited : &read_otherwise) |= kernel->targets[pc];
    }
    bool is_fenced = false;
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        const IsaInstr *instr = &kernel->program->instrs[pc];
        is_fenced |= instr->op == OP_FENCE;
        if (instr->op != OP_STORE || instr->access.space == ISA_PRIVATE)
            continue;
        kernel->roles[pc] |= is_fenced ? ROLE_FENCED : 0;
        if (instr->flags & ISA_VOLATILE && (is_fenced || !isa_is_register(instr->src[ISA_SRC_DATA].low)))
            kernel->roles[pc] |= ROLE_SIGNALS;
        if (instr->flags & ISA_VOLATILE && !(kernel->targets[pc] & (read_otherwise | ~awaited)))
            kernel->roles[pc] |= ROLE_FLAGS_ONLY;
        is_fenced = false;
    }
}

// The counter is that of simt's own grid.sync(), in frontend/source/cuda/simt/groups.cuh: a barrier, an
// atomic that arrives, one that polls, and a barrier. Any other barrier for the grid is left to the detector.
static void find_grid_barriers(RaceKernel *kernel) {
    const IsaProgram *program = kernel->program;
    uint32_t counter = 0, barrier = ISA_NOWHERE;
    for (uint32_t i = 0; i < program->variable_count; i++)
        counter = strstr(program->variables[i].name, "__simt_grid_arrivals") ? i + 1 : counter;
    for (uint32_t pc = 0; counter && pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        IsaRow base = instr->src[ISA_SRC_BASE].low;
        barrier = race_is_group_barrier(instr) ? pc : barrier;
        if (instr->op != OP_ATOMIC || isa_is_register(base) || barrier == ISA_NOWHERE ||
            isa_pointer_region(program->constants[base - ISA_FIRST_CONSTANT].pointer) != counter)
            continue;
        kernel->has_grid_barrier = true;
        kernel->roles[pc] |= ROLE_MEETS_GRID;
        kernel->roles[barrier] |= race_counts(program, instr) ? ROLE_MEETS_GRID : 0;
    }
}

void roles_find_signals(RaceKernel *kernel, const ExecMachine *machine) {
    assign_roles(&(Search){.kernel = kernel,
                           .instrs = kernel->program->instrs,
                           .has_several_groups = machine->group_count > 1,
                           .is_candidate = may_read_signal,
                           .role_of = signal_role});
    find_signalling_writes(kernel);
    find_grid_barriers(kernel);
}

// Making such an atomic needlessly changes nothing, so it does no harm to decide by a stale value.
static bool is_safe_to_repeat(const IsaInstr *instr) {
    bool keeps_extreme = (instr->atomic >= ISA_ATOMIC_SMIN && instr->atomic <= ISA_ATOMIC_OR) ||
                         instr->atomic == ISA_ATOMIC_FMIN || instr->atomic == ISA_ATOMIC_FMAX;
    return instr->op == OP_ATOMIC && (keeps_extreme || instr->atomic == ISA_ATOMIC_EXCHANGE ||
                                      instr->atomic == ISA_ATOMIC_COMPARE_EXCHANGE);
}

static bool is_count_with_result(const Search *search, uint32_t pc) {
    return search->instrs[pc].dst_count && race_counts(search->kernel->program, &search->instrs[pc]);
}

static unsigned count_role(const Search *search, uint32_t read) {
    return search->tested >> read & 1 ? ROLE_RECHECKED : 0;
}

static bool is_rechecked_count(const RaceKernel *kernel, uint32_t pc) {
    return kernel->program->instrs[pc].op == OP_ATOMIC && kernel->roles[pc] & ROLE_RECHECKED;
}

static bool may_precheck(const Search *search, uint32_t pc) {
    return search->instrs[pc].op == OP_LOAD && search->kernel->targets[pc] & search->updated_regions;
}

static unsigned precheck_role(const Search *search, uint32_t read) {
    const RaceKernel *kernel = search->kernel;
    if (search->expected >> read & 1)
        return ROLE_OPENS_EXCHANGE;
    for (uint32_t first = search->reads[read], pc = first;
         search->tested >> read & 1 && pc < kernel->program->instr_count; pc++) {
        const IsaInstr *instr = &search->instrs[pc];
        if (is_safe_to_repeat(instr) && !race_only_reads(kernel->program, instr) &&
            kernel->targets[pc] & kernel->targets[first])
            return isa_is_compare_exchange(instr) ? ROLE_OPENS_EXCHANGE : ROLE_PRECHECKS;
        if (is_rechecked_count(kernel, pc) && kernel->targets[pc] & kernel->targets[first])
            return ROLE_PRECHECKS | ROLE_RECHECKED;
        if (race_is_group_barrier(instr))
            break;
    }
    return 0;
}

void roles_find_prechecks(RaceKernel *kernel) {
    assign_roles(&(Search){.kernel = kernel,
                           .instrs = kernel->program->instrs,
                           .is_candidate = is_count_with_result,
                           .role_of = count_role});
    Search search = {.kernel = kernel,
                     .instrs = kernel->program->instrs,
                     .is_candidate = may_precheck,
                     .role_of = precheck_role};
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++)
        search.updated_regions |=
            is_safe_to_repeat(&search.instrs[pc]) || is_rechecked_count(kernel, pc) ? kernel->targets[pc] : 0;
    assign_roles(&search);
}
