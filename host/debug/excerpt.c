// The replay runs to the end of the excerpt and leaves its state there; seeking then undoes from that end.
#include "host/debug/excerpt.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNDO_BYTES = 32 << 20 };

// One lane's value of a routine's variable, in a call that waits for a deeper one.
typedef struct {
    uint64_t bits;
    bool is_set;
} HiddenValue;

typedef struct {
    Excerpt *excerpt;
    LIST(uint32_t) routine_slots;            // those that routines assign
    LIST(HiddenValue) hidden[ISA_MAX_LANES]; // as many for each call that the lane is in
    uint32_t wanted_step;
    uint32_t step; // the one that the warp is executing, or will next
    bool is_closed;
} Recorder;

static void note(Recorder *recorder, uint32_t step, void *at, const void *old_bytes, size_t size_bytes) {
    if (step > recorder->excerpt->first_step)
        undo_log_note(&recorder->excerpt->undo_log, step, at, old_bytes, (uint32_t)size_bytes);
}

static void change(Recorder *recorder, uint32_t step, void *at, const void *new_bytes, size_t size_bytes) {
    if (memcmp(at, new_bytes, size_bytes) == 0)
        return;
    note(recorder, step, at, at, size_bytes);
    memcpy(at, new_bytes, size_bytes);
}

// Gives up the steps so far, to make room for the wanted one.
static void keep_undo_log_small(Recorder *recorder) {
    Excerpt *excerpt = recorder->excerpt;
    if (recorder->step <= recorder->wanted_step && excerpt->end_step <= recorder->wanted_step &&
        undo_log_size_bytes(&excerpt->undo_log) > MAX_UNDO_BYTES) {
        undo_log_release(&excerpt->undo_log);
        excerpt->first_step = recorder->step;
    }
}

static uint8_t *own_memory(const Excerpt *excerpt, const ExecRegion *region, uint64_t lane) {
    if (region->space == ISA_LOCAL)
        return excerpt->local_memory + region->offset_bytes;
    if (region->is_in_frame)
        return excerpt->frames + lane * excerpt->replay.subject->written.program->frame_bytes +
               region->offset_bytes;
    if (region->space == ISA_PRIVATE)
        return excerpt->private_memory + lane * excerpt->replay.private_bytes + region->offset_bytes;
    return region->bytes;
}

static void keep_access(Recorder *recorder, const ExecAccess *access) {
    Excerpt *excerpt = recorder->excerpt;
    if (recorder->step <= excerpt->first_step && excerpt->accesses.count &&
        LIST_LAST(excerpt->accesses).step < recorder->step)
        excerpt->accesses.count = 0;
    const IsaInstr *instr = &excerpt->replay.subject->written.program->instrs[access->pc];
    bool follows_taps = instr->op == OP_TEXTURE && excerpt->accesses.count &&
                        LIST_LAST(excerpt->accesses).step == recorder->step;
    if (follows_taps && !access->mask)
        return;
    LIST_PUSH(NULL, excerpt->accesses,
              (ExcerptAccess){recorder->step,
                              access->pc,
                              access->region,
                              access->space,
                              access->mask,
                              {0},
                              exec_access_bytes(instr, access)});
    EACH_LANE (lane, access->mask)
        LIST_LAST(excerpt->accesses).offsets[lane] = access->offsets[lane];
}

static void close_excerpt(Recorder *recorder, ExecGroup *group) {
    recorder->is_closed = true;
    replay_stop(&recorder->excerpt->replay, group);
}

static void record_access(void *context, ExecWarp *warp, const ExecAccess *access) {
    Recorder *recorder = context;
    Excerpt *excerpt = recorder->excerpt;
    Replay *replay = &excerpt->replay;
    const IsaInstr *instr = &replay->subject->written.program->instrs[access->pc];
    const ExecRegion *region = exec_region(warp->machine, access->region);
    bool is_followed = replay_follows(replay, warp);
    bool is_shown = access->space == ISA_PRIVATE
                        ? is_followed
                        : access->space != ISA_LOCAL || warp->group->index == replay->warp.group;
    if (is_followed && !recorder->is_closed)
        keep_access(recorder, access);
    if (!is_shown || !access->region || access->depths || !isa_writes_memory(instr))
        return;
    if (!is_followed)
        keep_undo_log_small(recorder);
    EACH_LANE (lane, access->mask)
        note(recorder, recorder->step + is_followed,
             own_memory(excerpt, region, lane) + access->offsets[lane],
             exec_memory(warp, region, lane) + access->offsets[lane], isa_access_bytes(instr));
    if (!is_followed && excerpt->end_step > recorder->wanted_step &&
        undo_log_size_bytes(&excerpt->undo_log) > MAX_UNDO_BYTES)
        close_excerpt(recorder, warp->group);
}

static void copy_stack(Recorder *recorder, const ExecFrame *frame) {
    ExcerptStack *stack = &recorder->excerpt->stack;
    size_t join_count = frame->joins_in_use ? 64 - (size_t)__builtin_clzll(frame->joins_in_use) : 0;
    change(recorder, recorder->step, &stack->path_count, &frame->path_count, sizeof stack->path_count);
    change(recorder, recorder->step, stack->paths, frame->paths, frame->path_count * sizeof(ExecPath));
    change(recorder, recorder->step, stack->joins, frame->joins, join_count * sizeof(ExecJoin));
}

static void copy_private_memory(Excerpt *excerpt, const ExecWarp *warp) {
    if (warp->frame && excerpt->replay.private_bytes)
        memcpy(excerpt->private_memory, warp->frame->private_memory,
               (size_t)excerpt->replay.private_bytes * excerpt->replay.subject->warp_size);
}

static void copy_frames(Recorder *recorder, const ExecWarp *warp, uint64_t mask) {
    size_t frame_bytes = warp->machine->launch.program->frame_bytes;
    EACH_LANE (lane, exec_depth(warp) ? mask : 0)
        change(recorder, recorder->step, recorder->excerpt->frames + lane * frame_bytes,
               warp->frame->stack + exec_stack_offset(warp->machine, exec_depth(warp)) + lane * frame_bytes,
               frame_bytes);
}

static void before_instruction(void *context, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    Recorder *recorder = context;
    Excerpt *excerpt = recorder->excerpt;
    if (!replay_follows(&excerpt->replay, warp))
        return;
    keep_undo_log_small(recorder);
    if (pc == warp->segment_pc)
        copy_stack(recorder, warp->frame);
    copy_frames(recorder, warp, mask);
    if (!recorder->is_closed)
        excerpt->end_step = recorder->step + 1;
    if (warp->machine->launch.program->instrs[pc].op == OP_EXIT && mask == warp->alive) {
        copy_private_memory(excerpt, warp);
        close_excerpt(recorder, warp->group);
    }
}

typedef struct {
    const ExecWarp *warp;
    uint32_t pc, result;
    uint64_t mask;
} Write;

static void note_value(Recorder *recorder, ExcerptValue *value) {
    size_t warp_size = recorder->excerpt->replay.subject->warp_size;
    note(recorder, recorder->step + 1, value, value,
         offsetof(ExcerptValue, bits) + warp_size * sizeof *value->bits);
}

// `kept_bits` are those of the old value that stay: the other word, where a move carries half of a variable.
static void write_value(Recorder *recorder, ExcerptValue *value, Write write, IsaOperand operand,
                        uint64_t kept_bits) {
    unsigned shift = kept_bits & 1 ? 32 : 0;
    note_value(recorder, value);
    value->set_lanes |= write.mask;
    value->changed_lanes = write.mask;
    value->changed_step = recorder->step + 1;
    value->pc = write.pc;
    value->result = write.result;
    EACH_LANE (lane, write.mask)
        value->bits[lane] = (value->bits[lane] & kept_bits) | exec_read(write.warp, operand, lane) << shift;
}

static void write_result(Recorder *recorder, Write write) {
    Excerpt *excerpt = recorder->excerpt;
    const Subject *subject = excerpt->replay.subject;
    const IsaInstr *instr = &subject->written.program->instrs[write.pc];
    IsaOperand dst = instr->dst[write.result];
    write_value(recorder, &excerpt->registers[dst.low], write, dst, 0);
    if (dst.high != ISA_NO_ROW)
        write_value(recorder, &excerpt->registers[dst.high], write, (IsaOperand){dst.high, ISA_NO_ROW}, 0);
    const Symbols *symbols = &subject->symbols;
    for (uint32_t i = symbols->first_assignment[write.pc]; i < symbols->first_assignment[write.pc + 1]; i++) {
        const IsaAssignment *assignment = &subject->written.program->source.assignments[i];
        if (assignment->result != write.result || symbols->slot_of[i] == SYMBOL_NO_SLOT ||
            instr->op == OP_UNDEFINED)
            continue;
        bool is_half = dst.high == ISA_NO_ROW && assignment->size_bytes > 4;
        uint64_t other_word = instr->is_high_word ? UINT32_MAX : ~(uint64_t)UINT32_MAX;
        write_value(recorder, &excerpt->variables[symbols->slot_of[i]], write, dst, is_half ? other_word : 0);
    }
}

// Routines lie after the kernel's code.
static void find_routine_slots(Recorder *recorder, Arena *arena) {
    const Subject *subject = recorder->excerpt->replay.subject;
    const IsaProgram *program = subject->written.program;
    uint32_t first_pc = program->instr_count;
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++)
        first_pc = instr->op == OP_CALL ? MIN(first_pc, instr->callee) : first_pc;
    bool *is_listed = ARENA_NEW(arena, bool, subject->symbols.slots.count);
    for (uint32_t i = subject->symbols.first_assignment[first_pc]; i < program->source.assignment_count;
         i++) {
        uint32_t slot = subject->symbols.slot_of[i];
        if (slot != SYMBOL_NO_SLOT && !is_listed[slot]) {
            is_listed[slot] = true;
            LIST_PUSH(arena, recorder->routine_slots, slot);
        }
    }
}

// A call starts with its variables unset, and its caller has its own back when it returns.
static void hide_values(Recorder *recorder, uint64_t mask) {
    LIST_EACH (slot, recorder->routine_slots) {
        ExcerptValue *value = &recorder->excerpt->variables[*slot];
        note_value(recorder, value);
        EACH_LANE (lane, mask)
            LIST_PUSH(&recorder->excerpt->replay.arena, recorder->hidden[lane],
                      (HiddenValue){value->bits[lane], value->set_lanes >> lane & 1});
        value->set_lanes &= ~mask;
    }
}

static void restore_values(Recorder *recorder, uint64_t mask) {
    for (uint32_t i = recorder->routine_slots.count; i--;) {
        ExcerptValue *value = &recorder->excerpt->variables[recorder->routine_slots.items[i]];
        note_value(recorder, value);
        value->set_lanes &= ~mask;
        EACH_LANE (lane, mask) {
            HiddenValue hidden = LIST_POP(recorder->hidden[lane]);
            value->bits[lane] = hidden.bits;
            value->set_lanes |= (uint64_t)hidden.is_set << lane;
        }
    }
}

static void after_instruction(void *context, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    Recorder *recorder = context;
    Excerpt *excerpt = recorder->excerpt;
    if (!replay_follows(&excerpt->replay, warp))
        return;
    const IsaInstr *instr = &warp->machine->launch.program->instrs[pc];
    for (uint32_t i = 0; i < instr->dst_count; i++)
        write_result(recorder, (Write){warp, pc, i, mask});
    if (instr->op == OP_CALL || instr->op == OP_RETURN)
        (instr->op == OP_CALL ? hide_values : restore_values)(recorder, mask);
    if (++recorder->step > recorder->wanted_step &&
        (recorder->step - recorder->wanted_step > EXCERPT_REACH_STEPS ||
         undo_log_size_bytes(&excerpt->undo_log) > MAX_UNDO_BYTES))
        close_excerpt(recorder, warp->group);
}

static void end_group(void *context, ExecGroup *group) {
    Excerpt *excerpt = ((Recorder *)context)->excerpt;
    if (group->index != excerpt->replay.warp.group)
        return;
    memcpy(excerpt->local_memory, group->local_memory, excerpt->replay.local_bytes);
    copy_private_memory(excerpt, &group->warps[excerpt->replay.warp.index]);
}

static bool watches_all(void *context, uint32_t pc) {
    (void)context, (void)pc;
    return true;
}

Excerpt *excerpt_record(const Subject *subject, WarpId warp, uint32_t step, ExecProgress *progress,
                        Error *error) {
    Excerpt *excerpt = alloc_zeroed(1, sizeof *excerpt);
    Replay *replay = &excerpt->replay;
    *replay = (Replay){.subject = subject, .warp = warp, .progress = progress};
    ExecMachine *machine = replay_begin(replay, error);
    if (!machine) {
        excerpt_destroy(excerpt);
        return NULL;
    }
    excerpt->first_step = step - MIN(step, EXCERPT_REACH_STEPS);
    excerpt->registers =
        ARENA_NEW(&replay->arena, ExcerptValue, subject->written.program->first_row[ISA_FILE_COUNT]);
    excerpt->variables = ARENA_NEW(&replay->arena, ExcerptValue, subject->symbols.slots.count);
    excerpt->local_memory = arena_alloc(&replay->arena, replay->local_bytes + 1, 1);
    excerpt->private_memory = arena_alloc(&replay->arena, replay->private_bytes, subject->warp_size);
    excerpt->frames = arena_alloc(&replay->arena, subject->written.program->frame_bytes, subject->warp_size);
    Recorder recorder = {.excerpt = excerpt, .wanted_step = step};
    find_routine_slots(&recorder, &replay->arena);
    replay_run(replay, machine,
               &(ExecObserver){.context = &recorder,
                               .group_end = end_group,
                               .access = record_access,
                               .watches = watches_all,
                               .before = before_instruction,
                               .after = after_instruction});
    return excerpt;
}

void excerpt_destroy(Excerpt *excerpt) {
    if (!excerpt)
        return;
    replay_release(&excerpt->replay);
    undo_log_release(&excerpt->undo_log);
    free(excerpt->accesses.items);
    free(excerpt);
}

bool excerpt_seek(Excerpt *excerpt, uint32_t step) {
    if (step < excerpt->first_step || step >= excerpt->end_step)
        return false;
    undo_log_seek(&excerpt->undo_log, step);
    return true;
}

const ExcerptAccess *excerpt_access_near(const Excerpt *excerpt, uint32_t step) {
    const ExcerptAccess *near = NULL;
    LIST_EACH (access, excerpt->accesses) {
        if (!near || (access->step <= step && access->step > near->step))
            near = access;
    }
    return near;
}

void excerpt_read(const Excerpt *excerpt, const ExecRegion *region, uint32_t lane, uint64_t offset_bytes,
                  void *bytes, size_t size_bytes) {
    if (region->allocation)
        memory_snapshot_read(excerpt->replay.view, region->allocation, region->start_bytes + offset_bytes,
                             bytes, size_bytes);
    else
        memcpy(bytes, own_memory(excerpt, region, lane) + offset_bytes, size_bytes);
}
