// The exact form of every memory access, and its faults.
#include <inttypes.h>
#include <string.h>

#include "sim/exec/ops.h"

typedef struct {
    uint32_t region;
    int64_t offset_bytes;
} Place;

static Place place_of(const ExecWarp *warp, const ExecOp *op, uint64_t lane) {
    const IsaInstr *instr = op->instr;
    uint64_t base = exec_read(warp, instr->src[ISA_SRC_BASE], lane);
    uint32_t bits = exec_slot(warp, op->src[ISA_SRC_INDEX][0])[lane];
    int64_t index = instr->access.index_is_unsigned ? (int64_t)bits : (int32_t)bits;
    uint64_t distance =
        (uint64_t)index * instr->access.scale_bytes + (uint64_t)(int64_t)instr->access.offset_bytes;
    return (Place){isa_pointer_region(base), (int64_t)((uint64_t)isa_pointer_offset(base) + distance)};
}

static const char *verb_of(const IsaInstr *instr) {
    return instr->op == OP_ATOMIC ? "atomic access to" : instr->op == OP_STORE ? "write to" : "read of";
}

static void describe_overrun(Text *text, const IsaInstr *instr, const ExecRegion *region,
                             int64_t offset_bytes) {
    uint32_t size_bytes = isa_access_bytes(instr);
    if (size_bytes != region->element_bytes)
        text_format(text, "%u-byte ", size_bytes);
    text_format(text, "%s ", verb_of(instr));
    exec_format_element(text, region, offset_bytes);
    text_format(text, " is %s of %s '%s', which has ", offset_bytes < 0 ? "before the start" : "past the end",
                isa_space_name(region->space), region->name);
    uint32_t elements = region->element_bytes ? region->size_bytes / region->element_bytes : 0;
    if (elements)
        text_format(text, "%u element%s (%u bytes)", elements, elements == 1 ? "" : "s", region->size_bytes);
    else
        text_format(text, "%u bytes", region->size_bytes);
}

static void describe_fault(Findings *findings, Finding *finding, const IsaInstr *instr,
                           const ExecRegion *region, Place place) {
    Text text = {0};
    if (!region) {
        text_format(&text, "%s memory through %s", verb_of(instr),
                    place.region ? "a pointer to no buffer or variable" : "a null pointer");
        finding->advice = "Check where the pointer comes from, and that the index added to it is in range.";
    } else if (finding->kind == FINDING_OUT_OF_BOUNDS) {
        describe_overrun(&text, instr, region, place.offset_bytes);
        finding->advice =
            "Guard the access with a test of its index, or check the index and the size against each other.";
    } else {
        text_format(&text, "%s ", verb_of(instr));
        exec_format_element(&text, region, place.offset_bytes);
        if (finding->kind == FINDING_READ_ONLY) {
            text_format(&text, ", which is read-only");
            finding->advice = "Write to a buffer of its own, or make this one writable.";
        } else {
            text_format(&text, " is not aligned to %u bytes", isa_access_bytes(instr));
            finding->advice = "Keep an atomic variable at a multiple of its size.";
        }
    }
    finding->variable = region ? arena_string(&findings->arena, region->name) : NULL;
    finding->message = arena_string(&findings->arena, text_string(&text));
    text_release(&text);
}

static const ExecRegion *region_at(const ExecMachine *machine, Place place) {
    return place.region && place.region < machine->region_count ? &machine->regions[place.region] : NULL;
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
    const ExecRegion *region = region_at(warp->machine, place);
    int64_t size_bytes = isa_access_bytes(instr);
    if (!region || place.offset_bytes < 0 || place.offset_bytes > region->size_bytes - size_bytes)
        return FINDING_OUT_OF_BOUNDS;
    const uint8_t *at = exec_memory(warp, region, lane) + place.offset_bytes;
    if (region->is_read_only && would_write(warp, instr, lane, at))
        return FINDING_READ_ONLY;
    bool is_misaligned = instr->op == OP_ATOMIC && (uintptr_t)at % (size_t)size_bytes;
    return is_misaligned ? FINDING_MISALIGNED : FINDING_KIND_COUNT;
}

// Lanes with the same fault in the same region are noted together.
static void report_faults(ExecWarp *warp, const ExecOp *op, uint64_t lanes, const uint32_t *regions,
                          const uint8_t *faults) {
    Findings *findings = &warp->group->worker->findings;
    while (lanes) {
        unsigned first = lowest_bit(lanes);
        uint64_t alike = 0;
        EACH_LANE (lane, lanes)
            alike |= (uint64_t)(regions[lane] == regions[first] && faults[lane] == faults[first]) << lane;
        lanes &= ~alike;
        warp->group->effort += EXEC_EFFORT_BY_LANE;
        warp->group->effort_at_fault = warp->group->effort;
        Place place = place_of(warp, op, first);
        const ExecRegion *region = region_at(warp->machine, place);
        uint64_t variant = 2 * (uint64_t)(region ? place.region : 0) + isa_writes_memory(op->instr);
        Finding *finding = findings_note(findings, (Finding){.kind = faults[first],
                                                             .variant = variant,
                                                             .site = exec_site(warp, op->pc, first),
                                                             .count = count_bits(alike)});
        if (finding)
            describe_fault(findings, finding, op->instr, region, place);
    }
}

void exec_zero_results(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    for (uint32_t i = 0; i < op->instr->dst_count; i++) {
        EACH_LANE (lane, mask)
            exec_write(warp, op->instr->dst[i], lane, 0);
    }
}

void exec_access_slowly(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    ExecAccess access = {
        .pc = op->pc, .space = op->instr->access.space == ISA_GENERIC ? ISA_GLOBAL : op->instr->access.space};
    uint32_t regions[ISA_MAX_LANES];
    uint8_t faults[ISA_MAX_LANES];
    uint64_t left = 0;
    EACH_LANE (lane, mask) {
        Place place = place_of(warp, op, lane);
        regions[lane] = place.region;
        access.offsets[lane] = (uint32_t)place.offset_bytes;
        faults[lane] = (uint8_t)fault_at(warp, op->instr, lane, place);
        left |= (uint64_t)(faults[lane] == FINDING_KIND_COUNT) << lane;
    }
    uint64_t refused = mask & ~left;
    report_faults(warp, op, refused, regions, faults);
    do {
        access.mask = 0;
        if (left) {
            access.region = regions[lowest_bit(left)];
            access.space = machine->regions[access.region].space;
        }
        EACH_LANE (lane, left)
            access.mask |= (uint64_t)(regions[lane] == access.region) << lane;
        left &= ~access.mask;
        access.continues = left;
        if (machine->observer->access)
            machine->observer->access(machine->observer->context, warp, &access);
        if (access.mask)
            exec_move_lanes(warp, op, &access);
    } while (left);
    exec_zero_results(warp, op, refused);
}
