// The exact form of every memory access, and its faults.
#include <inttypes.h>
#include <string.h>

#include "base/os/faults.h"
#include "sim/exec/ops.h"

// Pointers this near to zero count as null ones with an offset.
#define NULL_REACH_BYTES (UINT64_C(1) << 40)
// An H100 let a kernel write 16 MiB past a small buffer, and faulted at this distance.
#define FATAL_DISTANCE_BYTES (INT64_C(256) << 20)
enum { SHARED_STEP_BYTES = 128 };

typedef struct {
    const ExecRegion *region; // the first part; the null region if there is none
    int64_t offset_bytes;
    uint32_t depth; // of the call that has a routine's variable; 0 if it has returned
} Place;

static bool is_inside(Place place, uint32_t size_bytes) {
    return place.offset_bytes >= 0 && place.offset_bytes <= (int64_t)place.region->whole_bytes - size_bytes;
}

static Place place_in(const ExecRegion *region, uint64_t base, uint64_t distance) {
    return (Place){.region = region, .offset_bytes = (int64_t)(base - region->address + distance)};
}

static bool may_adjoin(const ExecRegion *region) {
    return region->allocation && !region->allocation->has_gaps;
}

// The base decides the region before the index is added, so that an overrun is one of that region even if it
// lands in another. Where the base itself has strayed, the parameter that it came from is to blame.
static Place place_of(const ExecWarp *warp, const ExecOp *op, uint64_t lane) {
    const IsaInstr *instr = op->instr;
    ExecGroup *group = warp->group;
    uint64_t base = exec_read(warp, instr->src[ISA_SRC_BASE], lane);
    uint32_t bits = exec_slot(warp, op->src[ISA_SRC_INDEX][0])[lane], size_bytes = isa_access_bytes(instr);
    int64_t index = instr->access.index_is_unsigned ? (int64_t)bits : (int32_t)bits;
    uint64_t distance =
        (uint64_t)index * instr->access.scale_bytes + (uint64_t)(int64_t)instr->access.offset_bytes;
    Place by_param = place_in(exec_param_region(warp->machine, instr), base, distance);
    if (is_inside(by_param, size_bytes))
        return by_param;
    Place by_base = place_in(exec_find_region(group->machine, group->worker, base), base, distance);
    if (by_base.region->is_in_frame) {
        by_base = place_in(by_base.region, base, 0);
        by_base.depth = exec_take_depth(warp, &by_base.offset_bytes);
        by_base.offset_bytes = (int64_t)((uint64_t)by_base.offset_bytes + distance);
    }
    if (is_inside(by_base, size_bytes))
        return by_base;
    if (by_param.region->index)
        return by_param;
    // Without gaps, a base just outside its allocation is in another or in none.
    if (!by_base.region->index || may_adjoin(by_base.region)) {
        Place by_sum =
            place_in(exec_find_region(group->machine, group->worker, base + distance), base, distance);
        if (may_adjoin(by_sum.region) && is_inside(by_sum, size_bytes))
            return by_sum;
    }
    return by_base;
}

static void describe_overrun(Text *text, const IsaInstr *instr, const ExecRegion *region,
                             int64_t offset_bytes) {
    uint32_t size_bytes = isa_access_bytes(instr);
    if (size_bytes != region->element_bytes)
        text_format(text, "%u-byte ", size_bytes);
    text_format(text, "%s ", isa_access_verb(instr->op));
    exec_format_element(text, region, offset_bytes, size_bytes);
    text_format(text, " is %s of ", offset_bytes < 0 ? "before the start" : "past the end");
    exec_format_region(text, region);
    uint64_t elements = exec_element_count(region);
    if (elements)
        text_format(text, ", which has %" PRIu64 " element%s (%" PRIu64 " bytes)", elements,
                    elements == 1 ? "" : "s", region->whole_bytes);
    else
        text_format(text, ", which has %" PRIu64 " bytes", region->whole_bytes);
}

// A buffer that was sized for packed elements ends early by the share of the padding.
static const char *overrun_advice(Arena *arena, Place place) {
    const ExecRegion *region = place.region;
    const IsaLayout *element = region->element;
    uint64_t packed_bytes = 0,
             array_bytes = region->whole_bytes - (region->param ? region->param->header.size_bytes : 0);
    for (uint32_t i = 0; i < element->field_count; i++)
        packed_bytes += element->fields[i].size_bytes;
    bool would_fit = region->param && packed_bytes && packed_bytes < element->size_bytes &&
                     array_bytes % packed_bytes == 0 &&
                     (uint64_t)place.offset_bytes / element->size_bytes < array_bytes / packed_bytes;
    if (!would_fit)
        return "Guard the access with a test of its index, or check the index and the size against each "
               "other.";
    return arena_format(arena,
                        "Elements lie %u bytes apart here, with their padding, and not %" PRIu64
                        ": size the buffer by that "
                        "stride, or else guard the access with a test of its index.",
                        element->size_bytes, packed_bytes);
}

static void describe_freed(Text *text, const ExecMachine *machine, const MemoryAllocation *allocation) {
    if (allocation->traits.heap_entry)
        text_format(text, ", in the block");
    else if (allocation->traits.name)
        text_format(text, ", in the buffer '%s'", allocation->traits.name);
    else
        text_format(text, ", in the buffer at 0x%" PRIx64, allocation->address);
    if (allocation->traits.origin)
        text_format(text, " from %s", allocation->traits.origin);
    text_format(text, " (%" PRIu64 " bytes), which was freed", allocation->size_bytes);
    exec_format_free_site(text, machine, allocation);
}

static void describe_host_pointer(Text *text, const IsaSignature *signature, const IsaInstr *instr,
                                  Finding *finding) {
    text_format(text, "%s host memory through ", isa_access_verb(instr->op));
    if (instr->access.param)
        text_format(text, "'%s', which is a host pointer", signature->params[instr->access.param - 1].name);
    else
        text_format(text, "a host pointer");
    finding->advice = "A kernel cannot reach memory from malloc, new or the host's variables: copy it to "
                      "memory from cudaMalloc, or allocate it with cudaMallocManaged.";
}

static void note_allocation(Findings *findings, Finding *finding, const MemoryAllocation *allocation) {
    if (!allocation || !allocation->traits.belongs_to_program || !allocation->traits.origin)
        return;
    finding_add_note(finding, arena_string(&findings->arena, allocation->traits.origin),
                     "the memory was allocated here");
    if (finding->kind == FINDING_USE_AFTER_FREE && allocation->freed_at)
        finding_add_note(finding, arena_string(&findings->arena, allocation->freed_at), "it was freed here");
}

static void describe_fault(const ExecWarp *warp, Finding *finding, const IsaInstr *instr, Place place) {
    Findings *findings = &warp->group->worker->findings;
    const ExecRegion *region = place.region;
    Text text = {0};
    const IsaSignature *signature = &warp->machine->launch.program->signature;
    note_allocation(findings, finding, region->allocation);
    if (!region->index && signature->is_cuda && os_is_mapped((uint64_t)place.offset_bytes)) {
        describe_host_pointer(&text, signature, instr, finding);
    } else if (!region->index) {
        bool is_null = (uint64_t)place.offset_bytes + NULL_REACH_BYTES < 2 * NULL_REACH_BYTES;
        text_format(&text, "%s memory through %s", isa_access_verb(instr->op),
                    is_null ? "a null pointer" : "a pointer to no buffer or variable");
        finding->advice = "Check where the pointer comes from, and that the index added to it is in range.";
    } else if (finding->kind == FINDING_OUT_OF_BOUNDS) {
        describe_overrun(&text, instr, region, place.offset_bytes);
        finding->advice = overrun_advice(&findings->arena, place);
    } else {
        text_format(&text, "%s ", isa_access_verb(instr->op));
        exec_format_element(&text, region, place.offset_bytes, isa_access_bytes(instr));
        if (finding->kind == FINDING_USE_AFTER_FREE && region->is_in_frame) {
            text_format(&text, ", a variable of a call that has returned");
            finding->advice = "Keep no pointer to a function's own variable after it returns.";
        } else if (finding->kind == FINDING_USE_AFTER_FREE) {
            describe_freed(&text, warp->machine, region->allocation);
            finding->advice = region->allocation->traits.heap_entry
                                  ? "Free a block only after its last use, with a barrier between if other "
                                    "work-items use it."
                                  : "Free a buffer only after the last launch that can reach it, even "
                                    "through a stored pointer.";
        } else if (finding->kind == FINDING_READ_ONLY) {
            text_format(&text, ", which is read-only");
            finding->advice = "Write to a buffer of its own, or make this one writable.";
        } else {
            text_format(&text, " is not aligned to %u bytes", isa_access_bytes(instr));
            finding->advice = "Keep an atomic variable at a multiple of its size.";
        }
    }
    finding->variable = region->index ? arena_string(&findings->arena, region->name) : NULL;
    finding->message = arena_string(&findings->arena, text_string(&text));
    text_release(&text);
}

// For memory that nothing changes, where it does not matter what other lanes do first.
static bool would_write(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane, const uint8_t *at) {
    if (!isa_is_compare_exchange(instr))
        return isa_writes_memory(instr);
    uint64_t found = 0;
    memcpy(&found, at, instr->access.element_bytes);
    return found == exec_read(warp, instr->src[ISA_SRC_DATA + 1], lane);
}

// FINDING_KIND_COUNT where the access is allowed.
static FindingKind fault_at(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane, Place place) {
    const ExecRegion *region = place.region;
    uint32_t size_bytes = isa_access_bytes(instr);
    uint64_t offset_bytes = (uint64_t)place.offset_bytes;
    if (region->is_freed || (region->is_in_frame && !place.depth))
        return FINDING_USE_AFTER_FREE;
    if (!is_inside(place, size_bytes))
        return FINDING_OUT_OF_BOUNDS;
    const uint8_t *at = exec_memory(warp, region, lane) + offset_bytes;
    if (region->is_read_only && instr->op != OP_LOAD) {
        exec_prepare_read(region, (MemorySpan){offset_bytes, offset_bytes + size_bytes});
        if (would_write(warp, instr, lane, at))
            return FINDING_READ_ONLY;
    }
    bool is_misaligned = instr->op == OP_ATOMIC && (uintptr_t)at % size_bytes;
    return is_misaligned ? FINDING_MISALIGNED : FINDING_KIND_COUNT;
}

// A GPU knows nothing of buffers, and faults only where no page is mapped, or past a block's shared memory.
// A load from there may be one that its compiler drops, but that is likely only of shared memory.
static bool is_fatal(const ExecMachine *machine, const IsaInstr *instr, Place place) {
    const ExecRegion *region = place.region;
    if (!region->index)
        return true;
    if (region->space == ISA_LOCAL)
        return isa_writes_memory(instr) &&
               place.offset_bytes >= (int64_t)round_up(machine->local_bytes, SHARED_STEP_BYTES);
    return region->space == ISA_GLOBAL &&
           (place.offset_bytes <= -FATAL_DISTANCE_BYTES ||
            place.offset_bytes >= (int64_t)region->whole_bytes + FATAL_DISTANCE_BYTES);
}

// Lanes with the same fault in the same region are noted together.
static void report_faults(ExecWarp *warp, const ExecOp *op, uint64_t lanes, const Place *places,
                          const uint8_t *faults) {
    Findings *findings = &warp->group->worker->findings;
    while (lanes) {
        unsigned first = lowest_bit(lanes);
        uint64_t alike = 0;
        EACH_LANE (lane, lanes)
            alike |= (uint64_t)(places[lane].region == places[first].region && faults[lane] == faults[first])
                     << lane;
        lanes &= ~alike;
        bool has_fatal = false;
        EACH_LANE (lane, alike)
            has_fatal |= is_fatal(warp->machine, op->instr, places[lane]);
        warp->group->effort += EXEC_EFFORT_BY_LANE;
        warp->group->effort_at_fault = warp->group->effort;
        uint64_t variant = 2 * (uint64_t)places[first].region->variant + isa_writes_memory(op->instr);
        Finding *finding = findings_note(findings, (Finding){.kind = faults[first],
                                                             .is_fatal = has_fatal,
                                                             .variant = variant,
                                                             .site = exec_site(warp, op->pc, first),
                                                             .count = count_bits(alike)});
        if (finding)
            describe_fault(warp, finding, op->instr, places[first]);
    }
}

void exec_zero_results(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    for (uint32_t i = 0; i < op->instr->dst_count; i++) {
        EACH_LANE (lane, mask)
            exec_write(warp, op->instr->dst[i], lane, 0);
    }
}

static void announce(ExecWarp *warp, const ExecOp *op, const ExecRegion *region, const ExecAccess *access) {
    const ExecObserver *observer = warp->machine->observer;
    if (region->is_tracked)
        exec_track(warp, op, region, access, exec_span_of(access, access->mask, isa_access_bytes(op->instr)));
    else if (observer->access)
        observer->access(observer->context, warp, access);
}

void exec_access_slowly(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    ExecAccess access = {
        .pc = op->pc, .space = op->instr->access.space == ISA_GENERIC ? ISA_GLOBAL : op->instr->access.space};
    Place places[ISA_MAX_LANES];
    const ExecRegion *parts[ISA_MAX_LANES];
    uint8_t faults[ISA_MAX_LANES];
    uint32_t depths[ISA_MAX_LANES];
    uint64_t left = 0;
    EACH_LANE (lane, mask) {
        Place place = places[lane] = place_of(warp, op, lane);
        faults[lane] = (uint8_t)fault_at(warp, op->instr, lane, place);
        if (faults[lane] != FINDING_KIND_COUNT)
            continue;
        parts[lane] = exec_find_part(warp->group->machine, warp->group->worker, place.region,
                                     (uint64_t)place.offset_bytes);
        access.offsets[lane] = (uint32_t)((uint64_t)place.offset_bytes - parts[lane]->start_bytes);
        depths[lane] = place.depth;
        left |= UINT64_C(1) << lane;
    }
    uint64_t refused = mask & ~left;
    report_faults(warp, op, refused, places, faults);
    if (!left)
        announce(warp, op, &machine->regions[0], &access);
    while (left) {
        const ExecRegion *region = parts[lowest_bit(left)];
        access.region = region->index;
        access.space = region->space;
        access.depths = region->is_in_frame ? depths : NULL;
        access.mask = 0;
        EACH_LANE (lane, left)
            access.mask |= (uint64_t)(parts[lane] == region) << lane;
        left &= ~access.mask;
        access.continues = left;
        announce(warp, op, region, &access);
        exec_move_lanes(warp, op, &access);
    }
    exec_zero_results(warp, op, refused);
}
