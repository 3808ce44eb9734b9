// Where a barrier does not wait for work-items that have returned, one that skips it and goes on working lets
// it open too, by ending. That is still an error: CUDA allows a barrier only under conditions that are the
// same for a whole block, and the work-item has run the code after the barrier without waiting for it.
//
// The two are told apart by the way that the work-item left. A bypass of a barrier is an edge of the program
// that leads from outside the code that follows the barrier into it, at a place where work remains. To leave
// a loop that holds the barrier is no bypass, since it cannot be told from a return within the loop.
#include <string.h>

#include "sim/check/checks.h"

typedef struct {
    uint32_t from_pc, to_pc;
} Edge;

typedef struct {
    CheckSetting setting;
    LIST(Edge) edges;
    uint32_t (
        *edge_numbers)[2]; // by instruction, for the next one and for its target: an index plus one, or 0
    LIST(uint32_t) * of_barrier; // by instruction: the indices of the edges that bypass it
} Bypasses;

// ISA_NOWHERE where there is no such edge, or it leads backward.
static uint32_t successor(const IsaProgram *program, uint32_t pc, bool is_target) {
    const IsaInstr *instr = &program->instrs[pc];
    if (is_target)
        return instr->target > pc ? instr->target : ISA_NOWHERE;
    return isa_falls_through(instr) ? pc + 1 : ISA_NOWHERE;
}

// By instruction: whether anything that others could notice may happen from there on.
static const bool *find_work(const IsaProgram *program, Arena *arena) {
    bool *has_work = ARENA_NEW(arena, bool, program->instr_count);
    for (uint32_t pc = program->instr_count; pc--;) {
        const IsaInstr *instr = &program->instrs[pc];
        has_work[pc] = (isa_writes_memory(instr) && instr->access.space != ISA_PRIVATE) ||
                       instr->op == OP_PRINT || instr->op == OP_CALL || instr->target <= pc;
        for (unsigned side = 0; side < 2; side++) {
            uint32_t next = successor(program, pc, side);
            has_work[pc] |= next != ISA_NOWHERE && has_work[next];
        }
    }
    return has_work;
}

static bool leaves_loop_around(const LoopPlace *loops, uint32_t barrier_pc, Edge edge) {
    EACH_LOOP (header, loops, barrier_pc) {
        if (loops_contain(loops, header, edge.from_pc))
            return !loops_contain(loops, header, edge.to_pc);
    }
    return false;
}

// Marks what follows the barrier, or the loops around it, in the same pass of any further loop.
static void mark_followers(const CheckSetting *setting, uint32_t barrier_pc, bool *follows) {
    const IsaProgram *program = setting->machine->launch.program;
    memset(follows, 0, program->instr_count * sizeof *follows);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        for (unsigned side = 0; side < 2; side++) {
            Edge edge = {pc, successor(program, pc, side)};
            if (edge.to_pc != ISA_NOWHERE)
                follows[edge.to_pc] |=
                    pc == barrier_pc || follows[pc] || leaves_loop_around(setting->loops, barrier_pc, edge);
        }
    }
}

static void find_bypasses(Bypasses *bypasses, uint32_t barrier_pc, const bool *has_work, bool *follows) {
    const CheckSetting *setting = &bypasses->setting;
    const IsaProgram *program = setting->machine->launch.program;
    mark_followers(setting, barrier_pc, follows);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        for (unsigned side = 0; side < 2 && pc != barrier_pc && !follows[pc]; side++) {
            Edge edge = {pc, successor(program, pc, side)};
            if (edge.to_pc == ISA_NOWHERE || !follows[edge.to_pc] || !has_work[edge.to_pc] ||
                leaves_loop_around(setting->loops, barrier_pc, edge))
                continue;
            uint32_t *number = &bypasses->edge_numbers[pc][side];
            if (!*number) {
                LIST_PUSH(setting->arena, bypasses->edges, edge);
                *number = bypasses->edges.count;
            }
            LIST_PUSH(setting->arena, bypasses->of_barrier[barrier_pc], *number - 1);
        }
    }
}

static unsigned interest(void *self, uint32_t pc) {
    const uint32_t *numbers = ((const Bypasses *)self)->edge_numbers[pc];
    return numbers[0] || numbers[1] ? WATCH_BEFORE : 0;
}

// A group's state is the lanes that took each edge since its last barrier: by edge, then by warp.
static size_t mask_count(const Bypasses *bypasses) {
    return (size_t)bypasses->edges.count * bypasses->setting.machine->warps_per_group;
}

static void *create_state(void *self, Arena *arena) {
    return ARENA_NEW(arena, uint64_t, mask_count(self) + 1);
}

static void forget_edges(void *self, void *state, ExecGroup *group) {
    (void)group;
    memset(state, 0, mask_count(self) * sizeof(uint64_t));
}

static void before_edge(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const uint32_t *numbers = ((const Bypasses *)self)->edge_numbers[pc];
    uint64_t *taken = state, jumping = watch_jumping_lanes(warp, pc, mask);
    for (unsigned side = 0; side < 2; side++) {
        if (numbers[side])
            taken[(size_t)(numbers[side] - 1) * warp->machine->warps_per_group + warp->index] |=
                side ? jumping : mask & ~jumping;
    }
}

// `taken` is by warp. A work-item that is now at the barrier may have taken the edge too, in an earlier pass
// of a loop, and then so could those that have returned since.
static void check_edge(const ExecGroup *group, uint32_t barrier_pc, Edge edge, const uint64_t *taken) {
    const ExecWarp *waiter = NULL, *skipper = NULL;
    uint32_t skipper_count = 0, waiter_count = 0;
    for (const ExecWarp *warp = group->warps; warp < group->warps + group->machine->warps_per_group; warp++) {
        if (taken[warp->index] & warp->alive)
            return;
        waiter = !waiter && watch_lanes_at(warp, barrier_pc) ? warp : waiter;
        skipper = !skipper && taken[warp->index] ? warp : skipper;
        skipper_count += count_bits(taken[warp->index]);
        waiter_count += count_bits(warp->alive);
    }
    if (!skipper || !waiter)
        return;
    const ExecMachine *machine = group->machine;
    Finding instance = {.kind = FINDING_BARRIER_DIVERGENCE,
                        .site = exec_site_of(machine, group->index, waiter->index,
                                             lowest_bit(watch_lanes_at(waiter, barrier_pc)), barrier_pc),
                        .other = exec_site_of(machine, group->index, skipper->index,
                                              lowest_bit(taken[skipper->index]), edge.from_pc),
                        .count = skipper_count};
    instance.site.step = waiter->steps;
    Finding *finding = findings_note(&group->worker->findings, instance);
    if (!finding)
        return;
    finding->message = arena_format(
        watch_strings(group),
        "only %u of the %u work-items of a work-group reach this barrier; others go past it and carry on",
        waiter_count, exec_group_size(&machine->launch.grid));
    finding->other_note = "went past the barrier here";
    finding->advice = "Every work-item that has not returned must reach the same barrier: keep it outside "
                      "conditions that differ between work-items.";
}

static void on_barrier(void *self, void *state, ExecGroup *group, ExecWarp *warp) {
    const Bypasses *bypasses = self;
    if (warp || !bypasses->edges.count)
        return;
    uint32_t barrier_pc = watch_opening_barrier(group);
    LIST_EACH (edge, bypasses->of_barrier[barrier_pc])
        check_edge(group, barrier_pc, bypasses->edges.items[*edge],
                   (const uint64_t *)state + (size_t)*edge * group->machine->warps_per_group);
    forget_edges(self, state, group);
}

Check check_bypasses(const CheckSetting *setting) {
    const IsaProgram *program = setting->machine->launch.program;
    if (!setting->machine->launch.barrier_skips_exited)
        return (Check){0};
    Bypasses *bypasses = ARENA_NEW(setting->arena, Bypasses, 1);
    bypasses->setting = *setting;
    bypasses->edge_numbers =
        arena_alloc(setting->arena, program->instr_count, sizeof *bypasses->edge_numbers);
    bypasses->of_barrier = arena_alloc(setting->arena, program->instr_count, sizeof *bypasses->of_barrier);
    const bool *has_work = find_work(program, setting->arena);
    bool *follows = ARENA_NEW(setting->arena, bool, program->instr_count);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if (instr->op == OP_BARRIER && !(instr->flags & ISA_NAMED) &&
            instr->sync.execution_scope > ISA_SCOPE_WARP && !(instr->flags & ISA_COLLECTIVE))
            find_bypasses(bypasses, pc, has_work, follows);
    }
    return (Check){.self = bypasses,
                   .interest = interest,
                   .create_state = create_state,
                   .begin_group = forget_edges,
                   .before = before_edge,
                   .barrier = on_barrier};
}
