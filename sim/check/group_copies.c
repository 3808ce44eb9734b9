// OpenCL's async_work_group_copy. All work-items of a group must reach each copy, in the same order and with
// the same arguments, and must wait for its event before they leave.
//
// The race check takes a copy for ended at the group's next wait, whichever events that names. A copy that
// outlasts a wait is followed here instead. Waits are barriers, so every access that runs while such a copy
// is listed races with it.
#include <string.h>

#include "sim/check/checks.h"
#include "sim/check/wording.h"

// Past these, a group's copies are followed no further, to bound memory and time.
enum { MAX_COPIES = 1 << 16, MAX_OVERDUE = 256 };

// The bytes from `start` to `end` that one side of a copy has accessed; with a stride, not all of them.
typedef struct {
    uint32_t region;
    uint64_t start, end, stride_bytes;
} Side;

typedef struct {
    uint64_t operands[ISA_COPY_OPERANDS];
    FindingSite first; // the work-item that came first
    uint32_t arrived;
    Side read, written;
    bool is_awaited;
} Copy;

typedef struct {
    Arena *arena;
    LIST(Copy) copies; // first those that are overdue, then those since the last wait
    uint32_t overdue_count;
    uint32_t *reached; // for each work-item, how many copies since the last wait
    uint64_t *waited;  // likewise, a hash of the events that it has named for the next
    bool has_stopped;  // at its first divergence, since the rest follow
} GroupCopies;

static uint32_t group_size(const ExecMachine *machine) {
    return (uint32_t)exec_group_size(&machine->launch.grid);
}

static FindingSite site_of(const ExecWarp *warp, uint64_t lane, uint32_t pc) {
    FindingSite site = exec_site_of(warp->machine, warp->group->index, warp->index, (uint32_t)lane, pc);
    site.step = warp->steps;
    return site;
}

static void report_divergence(GroupCopies *state, const ExecGroup *group, Finding instance) {
    state->has_stopped = true;
    instance.kind = FINDING_BARRIER_DIVERGENCE;
    instance.variant = FINDING_DIVERGENT_COPY;
    Finding *finding = findings_note(&group->worker->findings, instance);
    if (!finding)
        return;
    finding->message = instance.message;
    finding->other_note = instance.other_note;
    finding->advice = "A copy is the whole work-group's: every work-item must reach it and its wait, with "
                      "the same arguments. "
                      "Keep both outside conditions that differ between work-items, and let the count say "
                      "how much to copy.";
}

static void compare(GroupCopies *state, const Copy *copy, const ExecWarp *warp, uint64_t lane, uint32_t pc) {
    static const char *const messages[ISA_COPY_OPERANDS] = {
        [ISA_COPY_TO] = "the work-items of a work-group give this copy different destinations",
        [ISA_COPY_FROM] = "the work-items of a work-group give this copy different sources",
        [ISA_COPY_COUNT] = "the work-items of a work-group give this copy different numbers of elements",
        [ISA_COPY_STRIDE] = "the work-items of a work-group give this copy different strides",
        [ISA_COPY_EVENT] = "the work-items of a work-group give this copy different events"};
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    uint32_t same = 0;
    while (same < ISA_COPY_OPERANDS && exec_read(warp, instr->src[same], lane) == copy->operands[same])
        same++;
    if (pc == copy->first.pc && same == ISA_COPY_OPERANDS)
        return;
    bool is_elsewhere = pc != copy->first.pc;
    report_divergence(
        state, warp->group,
        (Finding){
            .site = copy->first,
            .other = site_of(warp, lane, pc),
            .count = 1,
            .message =
                is_elsewhere
                    ? "only some work-items of a work-group reach this copy; others start a different one"
                    : messages[same],
            .other_note = is_elsewhere ? "starts this copy instead" : "gave it another"});
}

static void reach_copy(GroupCopies *state, const ExecWarp *warp, uint64_t lane, uint32_t pc) {
    uint32_t index = state->overdue_count + state->reached[watch_item(warp, lane)]++;
    if (index == state->copies.count) {
        Copy copy = {.first = site_of(warp, lane, pc)};
        for (uint32_t i = 0; i < ISA_COPY_OPERANDS; i++)
            copy.operands[i] = exec_read(warp, watch_instr(warp->machine, pc)->src[i], lane);
        LIST_PUSH(state->arena, state->copies, copy);
        state->has_stopped = state->copies.count > MAX_COPIES;
    }
    state->copies.items[index].arrived++;
    compare(state, &state->copies.items[index], warp, lane, pc);
}

static void report_null_event(const ExecWarp *warp, uint32_t pc, uint64_t lanes) {
    Finding *finding = watch_note(
        warp, pc, lanes,
        (Finding){.kind = FINDING_UNDEFINED, .is_warning = true, .variant = FINDING_DIVERGENT_COPY});
    if (!finding)
        return;
    finding->message = "wait_group_events is given an event of 0, which no copy has returned";
    finding->advice =
        "Wait for the value that async_work_group_copy returns, and only where a copy was started.";
}

static void name_event(GroupCopies *state, const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    IsaOperand operand = watch_instr(warp->machine, pc)->src[0];
    uint64_t event = exec_read(warp, operand, lowest_bit(mask)),
             nulls = mask & ~watch_nonzero_lanes(warp, operand, mask);
    LIST_EACH (copy, state->copies)
        copy->is_awaited |= copy->operands[ISA_COPY_EVENT] == event;
    EACH_LANE (lane, mask) {
        uint64_t *waited = &state->waited[watch_item(warp, lane)];
        *waited = hash_mix(*waited + 1, exec_read(warp, operand, lane));
    }
    if (nulls)
        report_null_event(warp, pc, nulls);
}

static void compare_waits(GroupCopies *state, const ExecGroup *group, uint32_t pc) {
    uint32_t size = group_size(group->machine), warp_size = group->machine->launch.warp_size;
    for (uint32_t item = 1; item < size && !state->has_stopped; item++) {
        if (state->waited[item] != state->waited[0])
            report_divergence(
                state, group,
                (Finding){.site = site_of(group->warps, 0, pc),
                          .other = site_of(&group->warps[item / warp_size], item % warp_size, pc),
                          .count = 1,
                          .message = "the work-items of a work-group wait here for different events",
                          .other_note = "waits for another"});
    }
    memset(state->waited, 0, size * sizeof *state->waited);
}

static void before(void *self, void *group_state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)self;
    GroupCopies *state = group_state;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op == OP_EVENT_WAIT) {
        name_event(state, warp, pc, mask);
        return;
    }
    EACH_LANE (lane, mask) {
        if (!state->has_stopped)
            reach_copy(state, warp, lane, pc);
    }
}

static uint64_t element_bytes(const ExecMachine *machine, const Copy *copy) {
    return watch_instr(machine, copy->first.pc)->access.scale_bytes;
}

static void extend_copy(GroupCopies *state, const ExecWarp *warp, const ExecAccess *access) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    uint32_t reached = state->reached[watch_item(warp, lowest_bit(access->mask))];
    Copy *copy = &state->copies.items[state->overdue_count + reached - 1];
    Side *side = instr->op == OP_LOAD ? &copy->read : &copy->written;
    uint64_t stride = access->space == ISA_LOCAL ? 1 : copy->operands[ISA_COPY_STRIDE];
    if (!side->end)
        *side = (Side){access->region, UINT64_MAX, 0, stride * element_bytes(warp->machine, copy)};
    EACH_LANE (lane, side->region == access->region ? access->mask : 0) {
        side->start = MIN(side->start, access->offsets[lane]);
        side->end = MAX(side->end, (uint64_t)access->offsets[lane] + isa_access_bytes(instr));
    }
}

static uint64_t touching_lanes(const ExecWarp *warp, const ExecAccess *access, const Copy *copy,
                               const Side *side) {
    uint64_t lanes = 0, size_bytes = isa_access_bytes(watch_instr(warp->machine, access->pc));
    EACH_LANE (lane, side->region == access->region ? access->mask : 0) {
        uint64_t start = MAX(access->offsets[lane], side->start),
                 end = MIN(access->offsets[lane] + size_bytes, side->end);
        if (start >= end)
            continue;
        uint64_t within = side->stride_bytes ? (start - side->start) % side->stride_bytes : 0;
        bool is_in_gap =
            within >= element_bytes(warp->machine, copy) && within + (end - start) <= side->stride_bytes;
        lanes |= (uint64_t)!is_in_gap << lane;
    }
    return lanes;
}

static void report_race(const ExecWarp *warp, const ExecAccess *access, const Copy *copy, const Side *side) {
    const ExecRegion *region = exec_region(warp->machine, access->region);
    uint64_t lanes = touching_lanes(warp, access, copy, side);
    Finding *finding = lanes ? watch_note(warp, access->pc, lanes,
                                          (Finding){.kind = FINDING_RACE, .variant = region->variant})
                             : NULL;
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const char *element =
        wording_element(strings, region, access->offsets[lowest_bit(lanes)], isa_access_bytes(instr));
    finding->variable = arena_string(strings, region->name);
    finding->message = arena_format(
        strings,
        "%s %s %s, in %s, races with the asynchronous copy %s, which is still in flight: "
        "no wait_group_events has named its event",
        wording_access(instr), instr->op == OP_LOAD ? "of" : "to", element, wording_region(strings, region),
        wording_place(strings, warp->machine->launch.program, copy->first.pc));
    finding->other = copy->first;
    finding->other_note = arena_format(strings, "the other side: asynchronous %s %s",
                                       side == &copy->read ? "read of" : "write to", element);
    finding->advice = "Wait for the event that this copy returned; a wait for another says nothing of it.";
}

static void on_access(void *self, void *group_state, ExecWarp *warp, const ExecAccess *access) {
    (void)self;
    GroupCopies *state = group_state;
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    if (state->has_stopped)
        return;
    if (instr->flags & ISA_ASYNC_COPY)
        extend_copy(state, warp, access);
    for (uint32_t i = 0; i < state->overdue_count; i++) {
        const Copy *copy = &state->copies.items[i];
        report_race(warp, access, copy, &copy->written);
        if (isa_writes_memory(instr))
            report_race(warp, access, copy, &copy->read);
    }
}

// For when every work-item should have reached every copy so far.
static void find_absent(GroupCopies *state, const ExecGroup *group) {
    uint32_t size = group_size(group->machine);
    LIST_EACH (copy, state->copies) {
        if (state->has_stopped || copy->arrived == size)
            continue;
        report_divergence(
            state, group,
            (Finding){.site = copy->first,
                      .count = size - copy->arrived,
                      .message = arena_format(watch_strings(group),
                                              "only %u of the %u work-items of a work-group reach this copy",
                                              copy->arrived, size)});
    }
}

static void on_barrier(void *self, void *group_state, ExecGroup *group, ExecWarp *warp) {
    (void)self;
    GroupCopies *state = group_state;
    uint32_t pc = warp ? 0 : watch_opening_barrier(group);
    if (warp || state->has_stopped || !(watch_instr(group->machine, pc)->flags & ISA_ASYNC_COPY))
        return;
    for (uint32_t i = 0; i < group->machine->warps_per_group; i++) // a wait that some miss is for barriers.c
        state->has_stopped |= watch_lanes_at(&group->warps[i], pc) != group->warps[i].lanes;
    find_absent(state, group);
    compare_waits(state, group, pc);
    uint32_t kept = 0;
    LIST_EACH (copy, state->copies) {
        if (!copy->is_awaited)
            state->copies.items[kept++] = *copy;
    }
    state->copies.count = state->overdue_count = kept;
    state->has_stopped |= kept > MAX_OVERDUE;
    memset(state->reached, 0, group_size(group->machine) * sizeof *state->reached);
}

static void report_abandoned(const ExecGroup *group, const Copy *copy) {
    Finding *finding = findings_note(
        &group->worker->findings,
        (Finding){.kind = FINDING_RACE, .variant = UINT64_MAX, .site = copy->first, .count = 1});
    if (!finding)
        return;
    finding->message = "the work-group ends while this copy is still in flight, so it races with whatever "
                       "uses the local memory next";
    finding->advice = "Pass the event of every copy to wait_group_events before the kernel ends.";
}

static void end_group(void *self, void *group_state, ExecGroup *group) {
    (void)self;
    GroupCopies *state = group_state;
    for (uint32_t i = 0; i < group->machine->warps_per_group; i++)
        state->has_stopped |= group->warps[i].alive != 0; // it was cut short
    find_absent(state, group);
    LIST_EACH (copy, state->copies) {
        if (!state->has_stopped && copy->operands[ISA_COPY_COUNT])
            report_abandoned(group, copy);
    }
    state->copies.count = state->overdue_count = 0;
    state->has_stopped = false;
    memset(state->waited, 0, group_size(group->machine) * sizeof *state->waited);
    memset(state->reached, 0, group_size(group->machine) * sizeof *state->reached);
}

static void *create_state(void *self, Arena *arena) {
    GroupCopies *state = ARENA_NEW(arena, GroupCopies, 1);
    state->arena = arena;
    state->reached = ARENA_NEW(arena, uint32_t, group_size(((const CheckSetting *)self)->machine));
    state->waited = ARENA_NEW(arena, uint64_t, group_size(((const CheckSetting *)self)->machine));
    return state;
}

static unsigned interest(void *self, uint32_t pc) {
    const IsaInstr *instr = watch_instr(((const CheckSetting *)self)->machine, pc);
    return isa_has_address(instr)                                     ? WATCH_ACCESS
           : instr->op == OP_GROUP_COPY || instr->op == OP_EVENT_WAIT ? WATCH_BEFORE
                                                                      : 0;
}

Check check_group_copies(const CheckSetting *setting) {
    const IsaProgram *program = setting->machine->launch.program;
    uint32_t pc = 0;
    while (pc < program->instr_count && program->instrs[pc].op != OP_GROUP_COPY &&
           program->instrs[pc].op != OP_EVENT_WAIT)
        pc++;
    if (pc == program->instr_count)
        return (Check){0};
    return (Check){.self = arena_copy(setting->arena, setting, 1, sizeof *setting),
                   .interest = interest,
                   .create_state = create_state,
                   .end_group = end_group,
                   .before = before,
                   .access = on_access,
                   .barrier = on_barrier};
}
