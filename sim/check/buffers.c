#include "sim/check/buffers.h"

#include "sim/check/wording.h"

enum { SET_BY_THIS_RUN = 2 }; // in is_set, until the run is settled

ExecHistory *const *buffers_find_histories(const ExecMachine *machine, Arena *arena) {
    ExecHistory **histories = ARENA_NEW(arena, ExecHistory *, machine->region_count);
    for (uint32_t region = 1; region < machine->region_count; region++) {
        const IsaParam *param = watch_param(machine, region);
        if (param && machine->regions[region].bytes)
            histories[region] =
                machine->launch.arguments[param - machine->launch.program->signature.params].history;
    }
    return histories;
}

static unsigned interest(void *self, uint32_t pc) {
    const CheckSetting *setting = self;
    const IsaInstr *instr = watch_instr(setting->machine, pc);
    if (!isa_has_address(instr) || instr->access.space == ISA_LOCAL || instr->access.space == ISA_PRIVATE)
        return 0;
    for (uint32_t region = 1; region < setting->machine->region_count; region++) {
        if (setting->histories[region])
            return WATCH_ACCESS;
    }
    return 0;
}

// What the groups that a state served touched of one region.
typedef struct {
    ExecSpan read, written;
} Touched;

static void widen(ExecSpan *span, ExecSpan more) {
    if (more.begin < more.end)
        *span = span->begin < span->end ? (ExecSpan){MIN(span->begin, more.begin), MAX(span->end, more.end)}
                                        : more;
}

static void report_read(const ExecWarp *warp, const ExecAccess *access) {
    Finding *finding =
        watch_note(warp, access->pc, access->mask,
                   (Finding){.kind = FINDING_WRITE_ONLY, .is_warning = true, .variant = access->region});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    const ExecRegion *region = &warp->machine->regions[access->region];
    finding->variable = arena_string(strings, region->name);
    finding->message = arena_format(strings, "read of %s, in %s, which the host made write-only",
                                    wording_element(strings, region, access->offsets[finding->site.lane]),
                                    wording_region(strings, region));
    finding->advice = "Create the buffer with CL_MEM_READ_WRITE.";
}

static ExecSpan span_of(const ExecAccess *access, uint64_t lanes, uint32_t size_bytes) {
    uint32_t lowest = UINT32_MAX, highest = 0;
    EACH_LANE (lane, lanes) {
        lowest = MIN(lowest, access->offsets[lane]);
        highest = MAX(highest, access->offsets[lane]);
    }
    return (ExecSpan){lowest, (uint64_t)highest + size_bytes};
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    const ExecHistory *history = ((const CheckSetting *)self)->histories[access->region];
    if (!history)
        return;
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    uint32_t size_bytes = isa_access_bytes(instr);
    Touched *touched = &((Touched *)state)[access->region];
    uint64_t writing = watch_writing_lanes(warp, access);
    if (instr->op != OP_STORE)
        widen(&touched->read, span_of(access, access->mask, size_bytes));
    if (writing)
        widen(&touched->written, span_of(access, writing, size_bytes));
    if (instr->op == OP_LOAD && history->is_write_only)
        report_read(warp, access);
    EACH_LANE (lane, history->is_set ? writing : 0) {
        uint8_t *is_set = history->is_set + access->offsets[lane];
        for (uint32_t i = 0; i < size_bytes; i++) {
            if (!__atomic_load_n(&is_set[i], __ATOMIC_RELAXED))
                __atomic_store_n(&is_set[i], SET_BY_THIS_RUN, __ATOMIC_RELAXED);
        }
    }
}

static void *create_state(void *self, Arena *arena) {
    return ARENA_NEW(arena, Touched, ((const CheckSetting *)self)->machine->region_count);
}

static void gather(void *self, void *state) {
    const CheckSetting *setting = self;
    const Touched *touched = state;
    for (uint32_t region = 1; region < setting->machine->region_count; region++) {
        if (!setting->histories[region])
            continue;
        widen(&setting->histories[region]->read, touched[region].read);
        widen(&setting->histories[region]->written, touched[region].written);
    }
}

Check buffers_check(const CheckSetting *setting) {
    return (Check){.self = arena_copy(setting->arena, setting, 1, sizeof *setting),
                   .interest = interest,
                   .create_state = create_state,
                   .retire_state = gather,
                   .access = on_access};
}

void buffers_settle(const ExecLaunch *launch, bool keeps_writes) {
    for (uint32_t i = 0; i < launch->program->signature.param_count; i++) {
        const ExecHistory *history = launch->arguments[i].history;
        if (!history || !history->is_set)
            continue;
        uint8_t *is_set = history->is_set;
        uint64_t end = history->written.end;
#pragma omp simd
        for (uint64_t at = history->written.begin; at < end; at++)
            is_set[at] = is_set[at] == SET_BY_THIS_RUN ? keeps_writes : is_set[at];
    }
}
