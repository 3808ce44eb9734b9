// Follows values that were never set, or were shuffled from an inactive lane, until they matter. Only the
// instructions that such a value can reach are watched.
#include "sim/check/checks.h"
#include "sim/check/unset/copies.h"

typedef struct {
    CheckSetting setting;
    FlowMarks shadowed_regions;           // local, private, and buffers with unset bytes
    uint8_t *interests;                   // by instruction
    FlowMarks buffers, composite_buffers; // the latter hold structs, unions, arrays or vectors
    FlowMarks copied_buffers;             // those to which unset bits may be copied
    UnsetLaunchCopies *copies;            // NULL if there are none
} UnsetCheck;

// An update through a generic pointer may set a variable that no flow of pointers showed, and any update of
// global memory may set what a copy left unset.
static bool is_shadowed(const UnsetCheck *check, uint32_t pc) {
    const IsaInstr *instr = watch_instr(check->setting.machine, pc);
    bool may_stray = instr->op != OP_LOAD && (instr->access.space == ISA_GENERIC ||
                                              (instr->access.space == ISA_GLOBAL && check->copied_buffers));
    return check->shadowed_regions & (may_stray ? UINT64_MAX : check->setting.targets[pc]);
}

static unsigned access_interest(UnsetCheck *check, uint32_t pc, const FlowMarks *rows) {
    const IsaInstr *instr = watch_instr(check->setting.machine, pc);
    bool has_unset_data = flow_operands(rows, instr->src + ISA_SRC_DATA, instr->src_count - ISA_SRC_DATA);
    bool has_unset_address = flow_operands(rows, instr->src, ISA_SRC_DATA);
    bool replaces_unset = flow_operands(rows, instr->dst, instr->dst_count);
    if (has_unset_data && instr->op == OP_STORE)
        check->copied_buffers |= check->setting.targets[pc] &
                                 (instr->flags & ISA_COPY ? check->buffers : check->composite_buffers);
    return (has_unset_address || (replaces_unset && instr->op == OP_LOAD) ? WATCH_BEFORE : 0) |
           (is_shadowed(check, pc) || has_unset_data || (replaces_unset && instr->op == OP_ATOMIC)
                ? WATCH_ACCESS
                : 0);
}

// An instruction that overwrites a register which may be unset is watched too, to clear its shadow.
static FlowMarks follow_unset(void *context, uint32_t pc, const FlowMarks *rows) {
    UnsetCheck *check = context;
    const IsaInstr *instr = watch_instr(check->setting.machine, pc);
    if (isa_has_address(instr)) {
        check->interests[pc] = (uint8_t)access_interest(check, pc, rows);
        return is_shadowed(check, pc);
    }
    bool is_unset = instr->op == OP_UNDEFINED || instr->op == OP_SHUFFLE ||
                    flow_operands(rows, instr->src, instr->src_count);
    bool is_watched = is_unset || instr->op == OP_EXIT || instr->op == OP_CALL || instr->op == OP_PRINT ||
                      flow_operands(rows, instr->dst, instr->dst_count);
    check->interests[pc] = (is_watched ? WATCH_BEFORE : 0) | (instr->op == OP_TEXTURE ? WATCH_ACCESS : 0);
    return is_unset || instr->op == OP_TEXTURE;
}

static unsigned interest(void *self, uint32_t pc) {
    return ((const UnsetCheck *)self)->interests[pc];
}

static void *create_state(void *self, Arena *arena) {
    const UnsetCheck *check = self;
    UnsetGroup *group = unset_create_group(check->setting.machine, arena);
    group->copies = check->copies ? unset_copies_create(check->copies, arena) : NULL;
    return group;
}

static void retire_state(void *self, void *state) {
    if (((const UnsetCheck *)self)->copies)
        unset_copies_retire(((UnsetGroup *)state)->copies);
}

static void end_group(void *self, void *state, ExecGroup *group) {
    if (((const UnsetCheck *)self)->copies)
        unset_copies_end_group(((UnsetGroup *)state)->copies, group);
    unset_end_group(state, group);
}

static void check_address(const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    IsaOperand guard = instr->src[ISA_SRC_GUARD];
    if (guard.low != ISA_NO_ROW) {
        unset_report(warp, pc, guard, unset_lanes(warp, guard) & mask, UNSET_BRANCH, NULL);
        mask = watch_nonzero_lanes(warp, guard, mask) ^ (instr->flags & ISA_NEGATED ? mask : 0);
    }
    for (uint32_t i = ISA_SRC_BASE; i <= ISA_SRC_INDEX; i++) {
        uint64_t lanes = unset_lanes(warp, instr->src[i]) & mask;
        unset_report(warp, pc, instr->src[i], lanes, UNSET_ADDRESS, NULL);
        mask &= ~lanes;
    }
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)self;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op == OP_EXIT && mask == warp->alive)
        unset_end_warp(state, warp);
    if (instr->op == OP_CALL)
        unset_begin_frames(state, warp, mask);
    if (!unset_any(warp) && instr->op != OP_UNDEFINED && instr->op != OP_SHUFFLE)
        return;
    if (isa_has_address(instr)) {
        check_address(warp, pc, mask);
        if (instr->op == OP_LOAD)
            unset_clear_results(warp, instr, mask);
    } else if (isa_is_texture_op(instr->op)) {
        unset_begin_texture(state, warp, pc, mask);
    } else if (instr->op == OP_BRANCH) {
        unset_report(warp, pc, instr->src[0], unset_lanes(warp, instr->src[0]) & mask, UNSET_BRANCH, NULL);
    } else if (instr->op == OP_PRINT) {
        unset_check_print(state, warp, pc, mask);
    } else if (instr->dst_count && instr->flags & ISA_SYNC) {
        unset_receive(state, warp, pc, mask);
    } else if (isa_is_matrix_op(instr->op)) {
        unset_propagate_matrix(state, warp, instr, mask);
    } else if (instr->dst_count) {
        unset_propagate(state, warp, pc, mask);
    }
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)self;
    (watch_instr(warp->machine, access->pc)->op == OP_TEXTURE ? unset_read_texels : unset_access)(state, warp,
                                                                                                  access);
}

static void on_barrier(void *self, void *state, ExecGroup *group, ExecWarp *warp) {
    (void)self, (void)group;
    if (warp)
        unset_open_meeting(state, warp);
}

Check check_unset(const CheckSetting *setting) {
    const ExecMachine *machine = setting->machine;
    UnsetCheck *check = ARENA_NEW(setting->arena, UnsetCheck, 1);
    check->setting = *setting;
    check->interests = ARENA_NEW(setting->arena, uint8_t, machine->launch.program->instr_count);
    check->shadowed_regions = check->buffers = check->composite_buffers = FLOW_REACHED;
    for (const ExecRegion *region = machine->regions + 1; region < machine->regions + machine->region_count;
         region++) {
        FlowMarks mark = flow_region_mark(machine, region);
        if (!region->allocation || region->has_unset_bytes)
            check->shadowed_regions |= mark;
        if (region->space == ISA_GLOBAL)
            check->buffers |= mark;
        if (region->space == ISA_GLOBAL && unset_has_parts(region->element))
            check->composite_buffers |= mark;
    }
    // What is loaded from a buffer that got unset bits may be copied on to further buffers.
    FlowMarks known_copied;
    do {
        known_copied = check->copied_buffers;
        check->shadowed_regions |= known_copied;
        flow_spread(machine->launch.program, follow_unset, check);
    } while (check->copied_buffers != known_copied);
    check->copies = check->copied_buffers ? unset_copies_begin(setting) : NULL;
    return (Check){.self = check,
                   .interest = interest,
                   .create_state = create_state,
                   .retire_state = retire_state,
                   .end_group = end_group,
                   .before = before,
                   .access = on_access,
                   .barrier = on_barrier};
}
