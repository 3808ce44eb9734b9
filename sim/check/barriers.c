// Barrier divergence. When a barrier opens, all its work-items must be waiting at the same instruction, in
// the same pass of each loop around it. A group reports only its first divergence, since the rest follow.
#include <string.h>

#include "sim/check/checks.h"

// How often the lanes of a warp went round one loop since the group's last barrier.
typedef struct {
    uint32_t together;
    bool is_uneven; // `apart` is not all zeros
    uint32_t apart[ISA_MAX_LANES];
} Laps;

typedef struct {
    CheckSetting setting;
    LIST(uint32_t) headers; // of the loops whose laps are counted
} Barriers;

typedef struct {
    Laps *laps; // by counted loop, then by warp
    bool has_diverged;
} GroupLaps;

// A lane, and the barrier at which it waits.
typedef struct {
    const ExecWarp *warp;
    uint32_t lane, pc;
} Waiter;

// Several back edges may be those of nested loops that share a header, and then laps mean nothing.
static bool is_counted(const LoopPlace *header) {
    return header->holds_barrier && header->back_edge_count == 1;
}

static unsigned interest(void *self, uint32_t pc) {
    const CheckSetting *setting = &((const Barriers *)self)->setting;
    uint32_t target = watch_instr(setting->machine, pc)->target;
    return target <= pc && is_counted(&setting->loops[target]) ? WATCH_BEFORE : 0;
}

static void *create_state(void *self, Arena *arena) {
    const Barriers *barriers = self;
    GroupLaps *group = ARENA_NEW(arena, GroupLaps, 1);
    group->laps =
        ARENA_NEW(arena, Laps, (size_t)barriers->headers.count * barriers->setting.machine->warps_per_group);
    return group;
}

static Laps *laps_of(const GroupLaps *group, uint32_t loop, const ExecWarp *warp) {
    return &group->laps[(size_t)loop * warp->machine->warps_per_group + warp->index];
}

static uint32_t lap_count(const GroupLaps *group, uint32_t loop, const ExecWarp *warp, uint64_t lane) {
    const Laps *laps = laps_of(group, loop, warp);
    return laps->together + laps->apart[lane];
}

static void forget_laps(const Barriers *barriers, GroupLaps *group) {
    size_t count = (size_t)barriers->headers.count * barriers->setting.machine->warps_per_group;
    for (Laps *laps = group->laps; laps < group->laps + count; laps++) {
        if (laps->is_uneven)
            *laps = (Laps){0};
        laps->together = 0;
    }
}

static void begin_group(void *self, void *state, ExecGroup *group) {
    (void)group;
    forget_laps(self, state);
    ((GroupLaps *)state)->has_diverged = false;
}

static void add_laps(Laps *laps, const ExecWarp *warp, uint64_t lanes, bool restarts) {
    if (lanes == warp->lanes && !(restarts && laps->is_uneven)) {
        laps->together = restarts ? 0 : laps->together + 1;
        return;
    }
    EACH_LANE (lane, lanes)
        laps->apart[lane] = restarts ? -laps->together : laps->apart[lane] + 1;
    laps->is_uneven |= lanes != 0;
}

static void before_back_edge(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const Barriers *barriers = self;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    mask = watch_jumping_lanes(warp, pc, mask);
    for (uint32_t loop = 0; loop < barriers->headers.count; loop++) {
        uint32_t header = barriers->headers.items[loop];
        if (loops_contain(barriers->setting.loops, instr->target, header))
            add_laps(laps_of(state, loop, warp), warp, mask, header != instr->target);
    }
}

static FindingSite site_of(Waiter waiter) {
    FindingSite site = exec_site_of(waiter.warp->machine, waiter.warp->group->index, waiter.warp->index,
                                    waiter.lane, waiter.pc);
    site.step = waiter.warp->steps;
    return site;
}

static Finding *note(Waiter waiter, Waiter absent, uint32_t absent_count) {
    return findings_note(&waiter.warp->group->worker->findings, (Finding){.kind = FINDING_BARRIER_DIVERGENCE,
                                                                          .site = site_of(waiter),
                                                                          .other = site_of(absent),
                                                                          .count = absent_count});
}

static Waiter waiter_of(const ExecWarp *warp, const ExecPath *path) {
    return (Waiter){warp, lowest_bit(path->mask), path->pc};
}

// Of two barriers, the one that some work-items skipped comes first: in an earlier pass, or else earlier.
static bool comes_first(const Barriers *barriers, const GroupLaps *group, Waiter a, Waiter b) {
    const LoopPlace *loops = barriers->setting.loops;
    for (uint32_t loop = 0; a.pc != b.pc && loop < barriers->headers.count; loop++) {
        uint32_t header = barriers->headers.items[loop];
        uint32_t a_laps = lap_count(group, loop, a.warp, a.lane),
                 b_laps = lap_count(group, loop, b.warp, b.lane);
        if (a_laps != b_laps && loops_contain(loops, header, a.pc) && loops_contain(loops, header, b.pc))
            return a_laps < b_laps;
    }
    return a.pc < b.pc || (a.pc == b.pc && a.warp == b.warp && a.lane < b.lane);
}

static Waiter first_waiter(const Barriers *barriers, const GroupLaps *laps, const ExecGroup *group) {
    const ExecWarp *warp = group->warps;
    while (!warp->is_at_barrier)
        warp++;
    Waiter first = waiter_of(warp, warp->frame->paths);
    for (; warp < group->warps + group->machine->warps_per_group; warp++) {
        for (uint32_t i = 0; warp->frame && i < warp->frame->path_count; i++) {
            Waiter waiter = waiter_of(warp, &warp->frame->paths[i]);
            if (comes_first(barriers, laps, waiter, first))
                first = waiter;
        }
    }
    return first;
}

// The branch that sends work-items past a barrier, if it can only be on one line; otherwise ISA_NOWHERE.
static uint32_t parting_branch(const IsaProgram *program, uint32_t barrier_pc) {
    uint32_t found = ISA_NOWHERE;
    for (uint32_t pc = 0; pc < barrier_pc; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if (instr->op != OP_BRANCH || instr->flags & ISA_UNIFORM || instr->reconverge <= barrier_pc)
            continue;
        if (found != ISA_NOWHERE && program->instrs[found].location.line != instr->location.line)
            return ISA_NOWHERE;
        found = pc;
    }
    return found;
}

static void report_absence(const Barriers *barriers, Waiter waiter, Waiter absent, uint32_t absent_count,
                           uint32_t size) {
    const ExecMachine *machine = barriers->setting.machine;
    IsaOp instead = watch_instr(machine, absent.pc)->op;
    uint32_t branch =
        instead == OP_BARRIER ? ISA_NOWHERE : parting_branch(machine->launch.program, waiter.pc);
    absent.pc = branch == ISA_NOWHERE ? absent.pc : branch;
    Finding *finding = note(waiter, absent, absent_count);
    if (!finding)
        return;
    const IsaInstr *barrier = watch_instr(machine, waiter.pc);
    const char *what = barrier->flags & ISA_COLLECTIVE   ? "work-group function"
                       : barrier->flags & ISA_ASYNC_COPY ? "wait for a copy"
                                                         : "barrier";
    finding->message =
        arena_format(watch_strings(waiter.warp->group),
                     "only %u of the %u work-items of a %s reach this %s; others %s", size - absent_count,
                     size, barrier->sync.execution_scope > ISA_SCOPE_WARP ? "work-group" : "warp", what,
                     instead == OP_BARRIER                      ? "wait at a different one"
                     : instead == OP_EXIT || instead == OP_CALL ? "have left the kernel"
                                                                : "go past it");
    finding->other_note = instead == OP_BARRIER   ? "waits at this barrier instead"
                          : branch != ISA_NOWHERE ? "skipped the barrier because of this condition"
                                                  : "went on here without reaching the barrier";
    finding->advice =
        barriers->setting.loops[waiter.pc].header == ISA_NOWHERE
            ? "Every work-item must reach the same barrier: keep it outside conditions that differ between "
              "work-items, and guard the work instead of returning early."
            : "Every work-item must reach the same barrier equally often: give all the same loop count, and "
              "put conditions that differ between them around the work only.";
}

// The lanes that must come to a barrier. Those that skipped one and then returned are left to bypasses.c.
static uint64_t due_lanes(const ExecWarp *warp) {
    return warp->machine->launch.barrier_skips_exited ? warp->alive : warp->lanes;
}

// Those at its instruction, or for a named barrier at any of that name.
static uint64_t lanes_with(const ExecWarp *warp, Waiter waiter) {
    const IsaInstr *barrier = watch_instr(warp->machine, waiter.pc);
    uint64_t lanes = watch_lanes_at(warp, waiter.pc);
    for (uint32_t i = 0; barrier->flags & ISA_NAMED && warp->frame && i < warp->frame->path_count; i++) {
        const ExecPath *path = &warp->frame->paths[i];
        const IsaInstr *other = exec_instr_of(warp, path);
        lanes |=
            other->flags & ISA_NAMED && isa_can_meet(barrier, other) ? watch_lanes_at(warp, path->pc) : 0;
    }
    return lanes;
}

// Reports the lanes of these warps that are not at the waiter's barrier. Returns whether there are any.
static bool find_absent(const Barriers *barriers, Waiter waiter, const ExecWarp *warps, uint32_t warp_count) {
    Waiter absent = waiter;
    uint32_t absent_count = 0, size = 0;
    for (const ExecWarp *warp = warps; warp < warps + warp_count; warp++) {
        uint64_t missing = due_lanes(warp) & ~lanes_with(warp, waiter);
        if (missing && !absent_count)
            absent = (Waiter){warp, lowest_bit(missing), watch_lane_pc(warp, lowest_bit(missing))};
        absent_count += missing ? count_bits(missing) : 0;
        size += count_bits(due_lanes(warp));
    }
    if (absent_count)
        report_absence(barriers, waiter, absent, absent_count, size);
    return absent_count;
}

static bool find_other_pass(const GroupLaps *laps, uint32_t loop, Waiter waiter) {
    const ExecGroup *group = waiter.warp->group;
    uint32_t expected = lap_count(laps, loop, waiter.warp, waiter.lane), stray_count = 0;
    Waiter stray = waiter;
    for (const ExecWarp *warp = group->warps; warp < group->warps + group->machine->warps_per_group; warp++) {
        const Laps *own = laps_of(laps, loop, warp);
        EACH_LANE (lane, own->is_uneven || own->together != expected ? due_lanes(warp) : 0) {
            if (lap_count(laps, loop, warp, lane) != expected && !stray_count++)
                stray = (Waiter){warp, (uint32_t)lane, waiter.pc};
        }
    }
    Finding *finding = stray_count ? note(waiter, stray, stray_count) : NULL;
    if (finding) {
        finding->message = "the work-items of a work-group reach this barrier in different passes of a loop";
        finding->other_note = "reached it in another pass";
        finding->advice =
            "Every work-item must reach the barrier in the same passes: keep it outside conditions "
            "that differ between work-items.";
    }
    return stray_count;
}

static bool group_diverges(const Barriers *barriers, const GroupLaps *laps, const ExecGroup *group) {
    Waiter waiter = first_waiter(barriers, laps, group);
    if (find_absent(barriers, waiter, group->warps, group->machine->warps_per_group))
        return true;
    bool is_named = watch_instr(group->machine, waiter.pc)->flags & ISA_NAMED;
    for (uint32_t loop = 0; !is_named && loop < barriers->headers.count; loop++) {
        if (loops_contain(barriers->setting.loops, barriers->headers.items[loop], waiter.pc) &&
            find_other_pass(laps, loop, waiter))
            return true;
    }
    return false;
}

static void on_barrier(void *self, void *state, ExecGroup *group, ExecWarp *warp) {
    GroupLaps *laps = state;
    if (laps->has_diverged)
        return;
    if (warp) {
        const ExecPath *path = &warp->frame->paths[warp->frame->path_count - 1];
        bool names_members =
            !warp->frame->is_forced || exec_instr_of(warp, path)->flags & ISA_SYNC; // see members.c
        laps->has_diverged = !names_members && find_absent(self, waiter_of(warp, path), warp, 1);
    } else {
        laps->has_diverged = group_diverges(self, laps, group);
        forget_laps(self, laps);
    }
}

Check check_barriers(const CheckSetting *setting) {
    Barriers *barriers = ARENA_NEW(setting->arena, Barriers, 1);
    barriers->setting = *setting;
    for (uint32_t pc = 0; pc < setting->machine->launch.program->instr_count; pc++) {
        if (is_counted(&setting->loops[pc]))
            LIST_PUSH(setting->arena, barriers->headers, pc);
    }
    return (Check){.self = barriers,
                   .interest = interest,
                   .create_state = create_state,
                   .begin_group = begin_group,
                   .before = before_back_edge,
                   .barrier = on_barrier};
}
