// A write through a cast to a buffer that the kernel declares const. C allows it while the memory itself is
// writable, so it is a warning; the executor reports writes to memory that is not.
#include "sim/check/checks.h"
#include "sim/check/wording.h"

typedef struct {
    CheckSetting setting;
    bool *is_const; // by fixed region
    FlowMarks const_regions;
    bool may_load_pointers;
} ConstWrites;

static unsigned interest(void *self, uint32_t pc) {
    const ConstWrites *check = self;
    bool writes = isa_writes_memory(watch_instr(check->setting.machine, pc));
    // A pointer from memory may lead to the same buffer without any cast.
    bool is_loaded = check->may_load_pointers && check->setting.targets[pc] & FLOW_REACHED;
    return writes && !is_loaded && check->setting.targets[pc] & check->const_regions ? WATCH_ACCESS : 0;
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)state;
    const ExecRegion *region = exec_region(warp->machine, access->region);
    bool is_const =
        region->leader < warp->machine->region_count && ((const ConstWrites *)self)->is_const[region->leader];
    uint64_t writing = is_const ? exec_writing_lanes(warp, access) : 0;
    if (!writing)
        return;
    Finding *finding =
        watch_note(warp, access->pc, writing,
                   (Finding){.kind = FINDING_READ_ONLY, .is_warning = true, .variant = region->variant});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    finding->variable = arena_string(strings, region->name);
    finding->message = arena_format(strings, "write to %s, in %s, which the kernel declares const",
                                    wording_element(strings, region, access->offsets[finding->site.lane],
                                                    isa_access_bytes(watch_instr(warp->machine, access->pc))),
                                    wording_region(strings, region));
    finding->advice =
        "Drop the const from the parameter; a compiler may read const memory through a cache that "
        "sees no writes.";
}

// One buffer may be passed for several parameters.
static bool is_only_const(const ExecMachine *machine, uint32_t region) {
    const IsaSignature *signature = &machine->launch.program->signature;
    const MemoryAllocation *allocation = machine->regions[region].allocation;
    bool is_const = machine->regions[region].param && allocation;
    for (uint32_t i = 0; is_const && i < signature->param_count; i++)
        is_const = signature->params[i].is_const ||
                   machine->regions[machine->param_regions[i]].allocation != allocation;
    return is_const;
}

static bool may_load_pointers(const IsaProgram *program) {
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        if (isa_has_address(instr) && instr->dst_count && instr->access.element_bytes == sizeof(uint64_t) &&
            instr->access.space != ISA_PRIVATE)
            return true;
    }
    return false;
}

Check check_const_writes(const CheckSetting *setting) {
    ConstWrites *check = ARENA_NEW(setting->arena, ConstWrites, 1);
    *check = (ConstWrites){*setting, ARENA_NEW(setting->arena, bool, setting->machine->region_count), 0,
                           may_load_pointers(setting->machine->launch.program)};
    for (uint32_t region = 1; region < setting->machine->region_count; region++) {
        check->is_const[region] = is_only_const(setting->machine, region);
        check->const_regions |= check->is_const[region]
                                    ? flow_region_mark(setting->machine, &setting->machine->regions[region])
                                    : 0;
    }
    return (Check){.self = check, .interest = interest, .access = on_access};
}
