// A read of a buffer that the host promised kernels would only write.
#include "sim/check/checks.h"
#include "sim/check/wording.h"

typedef struct {
    CheckSetting setting;
    FlowMarks write_only_regions;
} WriteOnly;

static bool is_write_only(const ExecRegion *region) {
    return region->allocation && region->allocation->traits.is_write_only;
}

static unsigned interest(void *self, uint32_t pc) {
    const WriteOnly *check = self;
    IsaOp op = watch_instr(check->setting.machine, pc)->op;
    bool reads = op == OP_LOAD || op == OP_TEXTURE;
    return reads && check->setting.targets[pc] & check->write_only_regions ? WATCH_ACCESS : 0;
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)self, (void)state;
    const ExecRegion *region = exec_region(warp->machine, access->region);
    if (!is_write_only(region))
        return;
    Finding *finding =
        watch_note(warp, access->pc, access->mask,
                   (Finding){.kind = FINDING_WRITE_ONLY, .is_warning = true, .variant = region->variant});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    finding->variable = arena_string(strings, region->name);
    finding->message =
        arena_format(strings, "read of %s, in %s, which the host made write-only",
                     wording_element(strings, region, access->offsets[lowest_bit(access->mask)],
                                     isa_access_bytes(watch_instr(warp->machine, access->pc))),
                     wording_region(strings, region));
    finding->advice = "Create the buffer with CL_MEM_READ_WRITE.";
}

Check check_write_only(const CheckSetting *setting) {
    const ExecMachine *machine = setting->machine;
    WriteOnly *check = ARENA_NEW(setting->arena, WriteOnly, 1);
    *check = (WriteOnly){*setting, FLOW_REACHED};
    for (const ExecRegion *region = machine->regions; region < machine->regions + machine->region_count;
         region++)
        check->write_only_regions |= is_write_only(region) ? flow_region_mark(machine, region) : 0;
    return (Check){.self = check, .interest = interest, .access = on_access};
}
