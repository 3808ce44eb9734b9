// A write through a cast to a buffer that the kernel declares const. C allows it while the memory itself is
// writable, so it is a warning; the executor reports writes to memory that is not.
#include "sim/check/checks.h"
#include "sim/check/wording.h"

typedef struct {
    CheckSetting setting;
    bool *is_const; // by region
    FlowMarks const_regions;
} ConstWrites;

static unsigned interest(void *self, uint32_t pc) {
    const ConstWrites *check = self;
    bool writes = isa_writes_memory(watch_instr(check->setting.machine, pc));
    return writes && check->setting.targets[pc] & check->const_regions ? WATCH_ACCESS : 0;
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)state;
    uint64_t writing =
        ((const ConstWrites *)self)->is_const[access->region] ? watch_writing_lanes(warp, access) : 0;
    if (!writing)
        return;
    Finding *finding =
        watch_note(warp, access->pc, writing,
                   (Finding){.kind = FINDING_READ_ONLY, .is_warning = true, .variant = access->region});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    const ExecRegion *region = &warp->machine->regions[access->region];
    finding->variable = arena_string(strings, region->name);
    finding->message = arena_format(strings, "write to %s, in %s, which the kernel declares const",
                                    wording_element(strings, region, access->offsets[finding->site.lane]),
                                    wording_region(strings, region));
    finding->advice =
        "Drop the const from the parameter; a compiler may read const memory through a cache that "
        "sees no writes.";
}

// One buffer may be passed for several parameters.
static bool is_only_const(const ExecMachine *machine, uint32_t region) {
    const IsaSignature *signature = &machine->launch.program->signature;
    bool is_const = watch_param(machine, region) && machine->regions[region].bytes;
    for (uint32_t i = 0; is_const && i < signature->param_count; i++)
        is_const = signature->params[i].is_const ||
                   machine->launch.arguments[i].bytes != machine->regions[region].bytes;
    return is_const;
}

Check check_const_writes(const CheckSetting *setting) {
    ConstWrites *check = ARENA_NEW(setting->arena, ConstWrites, 1);
    *check = (ConstWrites){*setting, ARENA_NEW(setting->arena, bool, setting->machine->region_count), 0};
    for (uint32_t region = 1; region < setting->machine->region_count; region++) {
        check->is_const[region] = is_only_const(setting->machine, region);
        check->const_regions |= check->is_const[region] ? flow_region_mark(region) : 0;
    }
    return (Check){.self = check, .interest = interest, .access = on_access};
}
