// Names work-items and memory for findings.
#include <inttypes.h>

#include "sim/exec/observer.h"

FindingSite exec_site_of(const ExecMachine *machine, uint64_t group, uint32_t warp, uint32_t lane,
                         uint32_t pc) {
    const IsaProgram *program = machine->launch.program;
    const ExecGrid *grid = &machine->launch.grid;
    IsaLocation location = program->instrs[pc].location;
    uint32_t item = warp * machine->launch.warp_size + lane;
    FindingSite site = {.file = program->files[location.file],
                        .location = location,
                        .call = isa_call_at(&program->source, location),
                        .pc = pc,
                        .group = group,
                        .warp = item / machine->stated_warp_size,
                        .lane = item % machine->stated_warp_size};
    for (uint32_t axis = 0; axis < 3; axis++) {
        site.global_id[axis] = grid->offset[axis] + group % machine->groups_along[axis] * grid->local[axis] +
                               item % grid->local[axis];
        group /= machine->groups_along[axis];
        item /= grid->local[axis];
    }
    return site;
}

FindingSite exec_site(const ExecWarp *warp, uint32_t pc, uint32_t lane) {
    FindingSite site = exec_site_of(warp->machine, warp->group->index, warp->index, lane, pc);
    site.step = warp->steps + (pc > warp->segment_pc ? pc - warp->segment_pc : 0);
    return site;
}

void exec_format_element(Text *text, const ExecRegion *region, int64_t offset_bytes) {
    int64_t element_bytes = region->element_bytes;
    offset_bytes = (int64_t)((uint64_t)offset_bytes + region->start_bytes - region->pointed_bytes);
    if (element_bytes && offset_bytes % element_bytes == 0)
        text_format(text, "%s[%" PRId64 "]", region->name, offset_bytes / element_bytes);
    else if (element_bytes && offset_bytes > 0)
        text_format(text, "byte %" PRId64 " of %s[%" PRId64 "]", offset_bytes % element_bytes, region->name,
                    offset_bytes / element_bytes);
    else
        text_format(text, "byte %" PRId64 " of %s", offset_bytes, region->name);
}

void exec_format_region(Text *text, const ExecRegion *region) {
    const char *space = isa_space_name(region->space);
    int64_t pointed_bytes = (int64_t)region->pointed_bytes;
    if (pointed_bytes > 0)
        text_format(text, "the buffer that %s '%s' points %" PRId64 " bytes into", space, region->name,
                    pointed_bytes);
    else if (pointed_bytes < 0)
        text_format(text, "the buffer that %s '%s' points %" PRId64 " bytes before", space, region->name,
                    -pointed_bytes);
    else
        text_format(text, "%s '%s'", space, region->name);
    if (region->origin)
        text_format(text, " from %s", region->origin);
}
