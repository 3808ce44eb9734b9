// An access must have the alignment that its type promises. That is judged by the kernel's address, so the
// verdict does not depend on where the host keeps the bytes. The executor checks atomics.
#include <inttypes.h>

#include "sim/check/checks.h"
#include "sim/check/wording.h"

static unsigned interest(void *self, uint32_t pc) {
    const ExecMachine *machine = ((const CheckSetting *)self)->machine;
    const IsaInstr *instr = watch_instr(machine, pc);
    if ((instr->op != OP_LOAD && instr->op != OP_STORE) || instr->access.alignment_bytes < 2)
        return 0;
    IsaRow base = instr->src[ISA_SRC_BASE].low;
    if (isa_is_register(base))
        return WATCH_ACCESS;
    uint32_t terms =
        watch_constant(machine, base) | (uint32_t)instr->access.offset_bytes | instr->access.scale_bytes;
    return terms % instr->access.alignment_bytes ? WATCH_ACCESS : 0;
}

static void report(const ExecWarp *warp, const ExecAccess *access, uint64_t lanes) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const ExecRegion *region = exec_region(warp->machine, access->region);
    Finding *finding =
        watch_note(warp, access->pc, lanes,
                   (Finding){.kind = FINDING_MISALIGNED,
                             .variant = 2 * (uint64_t)region->variant + isa_writes_memory(instr)});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    uint32_t offset_bytes = access->offsets[lowest_bit(lanes)];
    finding->variable = arena_string(strings, region->name);
    finding->message = arena_format(strings,
                                    "%u-byte %s at %s is misaligned: it starts at byte %" PRIu64
                                    " of %s, and its type needs a multiple of %u",
                                    isa_access_bytes(instr), wording_access(instr),
                                    wording_element(strings, region, offset_bytes, isa_access_bytes(instr)),
                                    region->start_bytes + offset_bytes, wording_region(strings, region),
                                    instr->access.alignment_bytes);
    finding->advice = "Cast a pointer to a wider type only at a multiple of that type's size, or move the "
                      "elements one by one, as vload and vstore do.";
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)self, (void)state;
    uint32_t stray_bits = watch_instr(warp->machine, access->pc)->access.alignment_bytes - 1U;
    uint32_t start = (uint32_t)exec_region(warp->machine, access->region)->address;
    if (watch_is_unbroken(access->mask)) {
        uint32_t all_offsets = start, end = watch_last_lane(access->mask) + 1;
#pragma omp simd reduction(| : all_offsets)
        for (size_t lane = lowest_bit(access->mask); lane < end; lane++)
            all_offsets |= access->offsets[lane];
        if (!(all_offsets & stray_bits))
            return;
    }
    uint64_t lanes = 0;
    EACH_LANE (lane, access->mask)
        lanes |= (uint64_t)(((start + access->offsets[lane]) & stray_bits) != 0) << lane;
    if (lanes)
        report(warp, access, lanes);
}

Check check_alignment(const CheckSetting *setting) {
    return (Check){.self = arena_copy(setting->arena, setting, 1, sizeof *setting),
                   .interest = interest,
                   .access = on_access};
}
