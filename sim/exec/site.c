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
    for (uint32_t i = 0; warp->frame && i < warp->frame->path_count; i++) {
        if (warp->frame->paths[i].mask >> lane & 1)
            site.depth = warp->frame->paths[i].depth;
    }
    return site;
}

static uint32_t header_bytes(const ExecRegion *region) {
    return region->param ? region->param->header.size_bytes : 0;
}

uint64_t exec_element_count(const ExecRegion *region) {
    uint64_t array_bytes = region->whole_bytes - MIN(header_bytes(region), region->whole_bytes);
    return region->element_bytes ? array_bytes / region->element_bytes : 0;
}

// "tile[3][15]" from an index that counts the innermost elements. A shader's block that has other members
// before its array names the array too.
static void format_index(Text *text, const ExecRegion *region, int64_t index) {
    const IsaSourceType *type = isa_source_bare(region->source_type ? region->source_type : &isa_void_type);
    text_format(text, "%s", region->name);
    for (uint32_t i = header_bytes(region) ? region->param->member_count : 0; i-- > 0;) {
        if (!region->param->members[i].depth) {
            text_format(text, ".%s", region->param->members[i].name);
            break;
        }
    }
    bool is_single = region->whole_bytes == region->element_bytes && region->variable;
    if (is_single && !index && type->kind != ISA_SOURCE_ARRAY)
        return;
    for (; type->kind == ISA_SOURCE_ARRAY; type = isa_source_bare(type->target)) {
        int64_t row_length = type->target->size_bytes / region->element_bytes;
        if (isa_source_bare(type->target)->kind != ISA_SOURCE_ARRAY || !row_length)
            break;
        text_format(text, "[%" PRId64 "]", index / row_length);
        index %= row_length;
    }
    text_format(text, "[%" PRId64 "]", index);
}

// Appends ".corners[2].x" if a named member starts at the offset. An access from the start of the whole that
// is wider than the first member is an access of the whole.
static void format_member(Text *path, const IsaSourceType *type, uint64_t offset_bytes, uint32_t size_bytes) {
    IsaSourcePlace place = type ? isa_source_place(type, 8 * offset_bytes, NULL) : (IsaSourcePlace){0};
    bool is_whole = !offset_bytes && UINT64_C(8) * size_bytes > place.size_bits;
    if (place.leaf && !place.is_bit_field && place.offset_bits == 8 * offset_bytes && !is_whole)
        isa_source_place(type, 8 * offset_bytes, path);
}

void exec_format_element(Text *text, const ExecRegion *region, int64_t offset_bytes, uint32_t size_bytes) {
    int64_t element_bytes = region->element_bytes, header = header_bytes(region);
    offset_bytes = (int64_t)((uint64_t)offset_bytes + region->start_bytes - region->pointed_bytes);
    Text member = {0};
    bool is_in_header = offset_bytes >= 0 && offset_bytes < header;
    int64_t in_array = (int64_t)((uint64_t)offset_bytes - (uint64_t)header);
    int64_t inner = element_bytes ? (in_array % element_bytes + element_bytes) % element_bytes : 0;
    if (is_in_header)
        format_member(&member, region->param->header.type, (uint64_t)offset_bytes, size_bytes);
    else if (element_bytes == region->element->size_bytes)
        format_member(&member, region->element->type, (uint64_t)inner, size_bytes);

    if (is_in_header && member.length) {
        text_format(text, "%s", region->name);
    } else if (is_in_header || !element_bytes || (inner && !member.length && offset_bytes < 0)) {
        text_format(text, "byte %" PRId64 " of %s", offset_bytes, region->name);
    } else {
        if (inner && !member.length)
            text_format(text, "byte %" PRId64 " of ", inner);
        format_index(text, region, in_array / element_bytes - (in_array < 0 && inner));
    }
    text_format(text, "%s", text_string(&member));
    text_release(&member);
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
