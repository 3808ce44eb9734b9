// Unset bits move through local and private memory like any others. Storing them in global memory is
// reported, unless they land in padding or are part of a copy, which copies.c follows.
#include <string.h>

#include "sim/check/unset/copies.h"
#include "sim/memory/layer.h"
#include "sim/memory/marks.h"

// One access, and where its shadow lies.
typedef struct {
    UnsetGroup *group;
    ExecWarp *warp;
    const ExecAccess *access;
    const IsaInstr *instr;
    UnsetMemory *memory;
    size_t region_start, lane_stride;
    const uint32_t *offsets; // from there; the access's own, unless it is to the stack
} ShadowAccess;

static size_t position(const ShadowAccess *shadow, uint64_t lane, uint32_t element) {
    return shadow->region_start + lane * shadow->lane_stride + shadow->offsets[lane] +
           (size_t)element * shadow->instr->access.element_bytes;
}

// The bits of one element that are unset, less its padding, as read from memory that nothing wrote.
static Unset never_written(const ShadowAccess *shadow, uint64_t lane, uint32_t offset_bytes, uint64_t bits) {
    const ExecAccess *access = shadow->access;
    if (bits)
        bits &= unset_value_bits(shadow->warp->machine, access->region, offset_bytes,
                                 shadow->instr->access.element_bytes);
    if (!bits)
        return (Unset){0};
    return (Unset){bits,
                   {.pc = access->pc,
                    .item = (uint16_t)watch_item(shadow->warp, lane),
                    .region = access->region,
                    .detail = offset_bytes + lowest_bit(bits) / 8}};
}

static Unset load_element(const ShadowAccess *shadow, uint64_t lane, uint32_t element) {
    uint32_t size_bytes = shadow->instr->access.element_bytes;
    size_t at = position(shadow, lane, element);
    uint64_t set_bits = UINT64_MAX;
    memcpy(&set_bits, shadow->memory->set_bits + at, size_bytes);
    Unset loaded =
        never_written(shadow, lane, shadow->access->offsets[lane] + element * size_bytes, ~set_bits);
    if (!loaded.bits || !shadow->memory->has_origins)
        return loaded;
    const UnsetStored *stored = &shadow->memory->origins[(at + lowest_bit(loaded.bits) / 8) / 4];
    return stored->is_known ? (Unset){loaded.bits, stored->origin} : loaded;
}

// A declaration stores an undefined value in its own variable. A later read tells more: which element.
static bool is_declaration(const ShadowAccess *shadow, UnsetOrigin origin) {
    const ExecMachine *machine = shadow->warp->machine;
    const IsaInstr *source = watch_instr(machine, origin.pc);
    return source->op == OP_UNDEFINED && source->names[0] &&
           strcmp(source->names[0], machine->regions[shadow->access->region].name) == 0;
}

static void store_element(const ShadowAccess *shadow, uint64_t lane, uint32_t element, Unset value) {
    UnsetMemory *memory = shadow->memory;
    uint32_t size_bytes = shadow->instr->access.element_bytes;
    size_t at = position(shadow, lane, element);
    memcpy(memory->set_bits + at, &(uint64_t){~value.bits}, size_bytes);
    if (!value.bits)
        return;
    if (!memory->origins)
        memory->origins = ARENA_NEW(shadow->group->arena, UnsetStored, divide_up(memory->size_bytes, 4));
    memory->has_origins = true;
    memory->regions[shadow->access->region].is_whole = false;
    UnsetStored stored = {value.origin, !is_declaration(shadow, value.origin)};
    for (size_t word = at / 4; word <= (at + size_bytes - 1) / 4; word++)
        memory->origins[word] = stored;
}

static bool are_set(const uint8_t *set_bits, size_t size_bytes) {
    return !size_bytes || (set_bits[0] == 0xff && memcmp(set_bits, set_bits + 1, size_bytes - 1) == 0);
}

static bool is_whole(const ShadowAccess *shadow) {
    enum { TESTED_BYTES_PER_LOOKED_AT = 4 };
    UnsetRegion *region = &shadow->memory->regions[shadow->access->region];
    if (region->is_whole || shadow->access->depths)
        return region->is_whole;
    uint64_t size_bytes = shadow->warp->machine->regions[shadow->access->region].size_bytes;
    uint64_t copies = shadow->lane_stride ? shadow->warp->lanes : 1;
    region->bytes_looked_at += isa_access_bytes(shadow->instr) * count_bits(shadow->access->mask);
    if (region->bytes_looked_at < size_bytes * count_bits(copies) / TESTED_BYTES_PER_LOOKED_AT)
        return false;
    region->bytes_looked_at = 0;
    EACH_LANE (lane, copies) {
        if (!are_set(shadow->memory->set_bits + shadow->region_start + lane * shadow->lane_stride,
                     size_bytes))
            return false;
    }
    return region->is_whole = true;
}

// The size of an access to local memory that leaves no gaps, or else 0.
static size_t unbroken_bytes(const ShadowAccess *shadow) {
    const ExecAccess *access = shadow->access;
    bool is_unbroken = access->is_contiguous && !shadow->lane_stride && watch_is_unbroken(access->mask);
    return is_unbroken ? (size_t)isa_access_bytes(shadow->instr) * count_bits(access->mask) : 0;
}

static bool is_all_set(const ShadowAccess *shadow) {
    if (is_whole(shadow))
        return true;
    if (unbroken_bytes(shadow))
        return are_set(shadow->memory->set_bits + position(shadow, lowest_bit(shadow->access->mask), 0),
                       unbroken_bytes(shadow));
    const uint8_t *set_bits = shadow->memory->set_bits + shadow->region_start;
    const uint32_t *offsets = shadow->offsets;
    uint32_t size_bytes = isa_access_bytes(shadow->instr), common = UINT32_MAX, at = 0;
    for (; at + sizeof common <= size_bytes; at += sizeof common) {
        EACH_LANE (lane, shadow->access->mask) {
            uint32_t word;
            memcpy(&word, set_bits + lane * shadow->lane_stride + offsets[lane] + at, sizeof word);
            common &= word;
        }
    }
    for (; at < size_bytes; at++) {
        EACH_LANE (lane, shadow->access->mask)
            common &= set_bits[lane * shadow->lane_stride + offsets[lane] + at] | ~0xffU;
    }
    return common == UINT32_MAX;
}

static void mark_all_set(const ShadowAccess *shadow) {
    if (shadow->memory->regions[shadow->access->region].is_whole)
        return;
    if (unbroken_bytes(shadow)) {
        memset(shadow->memory->set_bits + position(shadow, lowest_bit(shadow->access->mask), 0), 0xff,
               unbroken_bytes(shadow));
        return;
    }
    uint8_t *set_bits = shadow->memory->set_bits + shadow->region_start;
    const uint32_t *offsets = shadow->offsets;
    uint32_t size_bytes = isa_access_bytes(shadow->instr), at = 0;
    size_t lane_stride = shadow->lane_stride;
    for (; at + 4 <= size_bytes; at += 4) {
        EACH_LANE (lane, shadow->access->mask)
            memset(set_bits + lane * lane_stride + offsets[lane] + at, 0xff, 4);
    }
    for (; at < size_bytes; at++) {
        EACH_LANE (lane, shadow->access->mask)
            set_bits[lane * lane_stride + offsets[lane] + at] = 0xff;
    }
}

static void load(const ShadowAccess *shadow) {
    if (is_all_set(shadow))
        return;
    for (uint32_t i = 0; i < shadow->instr->dst_count; i++) {
        Unset loaded[ISA_MAX_LANES];
        EACH_LANE (lane, shadow->access->mask)
            loaded[lane] = load_element(shadow, lane, i);
        unset_write_lanes(shadow->group, shadow->warp, shadow->instr->dst[i], shadow->access->mask, loaded);
    }
}

static void store(const ShadowAccess *shadow) {
    mark_all_set(shadow);
    EACH_LANE (lane, unset_data_lanes(shadow->warp, shadow->instr) & shadow->access->mask) {
        for (uint32_t i = 0; i < shadow->instr->access.element_count; i++)
            store_element(shadow, lane, i,
                          unset_read(shadow->warp, shadow->instr->src[ISA_SRC_DATA + i], lane));
    }
}

static bool starts_zeroed(const ShadowAccess *shadow) {
    const IsaProgram *program = shadow->warp->machine->launch.program;
    uint32_t variable = shadow->access->region - 1;
    return variable < program->variable_count && program->variables[variable].starts_zeroed;
}

static void update(const ShadowAccess *shadow) {
    const IsaInstr *instr = shadow->instr;
    bool replaces = instr->atomic == ISA_ATOMIC_STORE || instr->atomic == ISA_ATOMIC_EXCHANGE;
    bool is_clean = starts_zeroed(shadow) ||
                    (!(unset_data_lanes(shadow->warp, instr) & shadow->access->mask) && is_all_set(shadow));
    EACH_LANE (lane, is_clean ? 0 : shadow->access->mask) {
        Unset old = load_element(shadow, lane, 0), next = replaces ? (Unset){0} : old;
        for (uint32_t i = ISA_SRC_DATA; i < instr->src_count && !next.bits; i++)
            next = unset_read(shadow->warp, instr->src[i], lane);
        if (isa_writes_memory(instr))
            store_element(shadow, lane, 0, (Unset){next.bits ? UINT64_MAX : 0, next.origin});
        if (instr->dst_count)
            unset_write(shadow->group, shadow->warp, instr->dst[0], lane, old);
    }
    if (is_clean)
        unset_clear_results(shadow->warp, instr, shadow->access->mask);
}

static void write_to_buffer(const ShadowAccess *shadow) {
    const ExecWarp *warp = shadow->warp;
    const ExecAccess *access = shadow->access;
    const IsaInstr *instr = shadow->instr;
    UnsetCopies *copies = shadow->group->copies;
    uint32_t size_bytes = instr->access.element_bytes;
    uint64_t unreported = access->mask;
    if (copies && isa_writes_memory(instr))
        unset_copies_overwrite(copies, warp, access);
    for (uint32_t i = 0; ISA_SRC_DATA + i < instr->src_count; i++) {
        IsaOperand data = instr->src[ISA_SRC_DATA + i];
        uint64_t lanes = 0;
        EACH_LANE (lane, unset_lanes(warp, data) & unreported) {
            uint32_t offset_bytes = access->offsets[lane] + (instr->op == OP_STORE ? i * size_bytes : 0);
            Unset value = unset_read(warp, data, lane);
            value.bits &= unset_value_bits(warp->machine, access->region, offset_bytes, size_bytes);
            if (value.bits && copies && unset_is_copy(warp->machine, access, offset_bytes, value.bits))
                unset_copies_store(copies, warp, access, lane, i, value);
            else if (value.bits)
                lanes |= UINT64_C(1) << lane;
        }
        unset_report(warp, access->pc, data, lanes, UNSET_STORED, access);
        unreported &= ~lanes;
    }
}

uint64_t unset_unwritten_bits(const ExecRegion *region, uint32_t offset_bytes, uint32_t size_bytes) {
    uint64_t bytes = memory_unset_bytes(region->allocation, region->start_bytes + offset_bytes, size_bytes),
             bits = 0;
    if (bytes)
        bytes &= ~bitmap_read(region->layer->written, region->layer_offset_bytes + offset_bytes, size_bytes);
    EACH_LANE (byte, bytes)
        bits |= UINT64_C(0xff) << 8 * byte;
    return bits;
}

static Unset load_from_buffer(const ShadowAccess *shadow, const ExecRegion *region, uint64_t lane,
                              uint32_t element) {
    uint32_t size_bytes = shadow->instr->access.element_bytes;
    uint32_t offset_bytes = shadow->access->offsets[lane] + element * size_bytes;
    uint64_t bits = region->has_unset_bytes ? unset_unwritten_bits(region, offset_bytes, size_bytes) : 0;
    Unset loaded = never_written(shadow, lane, offset_bytes, bits);
    if (loaded.bits || !shadow->group->copies)
        return loaded;
    return unset_copies_load(shadow->group->copies, shadow->access->region, offset_bytes, size_bytes);
}

// `and` and `or` are left out, since they may set a word's bits one by one.
static bool accumulates(const IsaInstr *instr) {
    return instr->op == OP_ATOMIC && instr->atomic >= ISA_ATOMIC_ADD && instr->atomic != ISA_ATOMIC_AND &&
           instr->atomic != ISA_ATOMIC_OR && instr->atomic != ISA_ATOMIC_ARRIVE;
}

// Whether the launch may give the region's bytes values that do not depend on their old ones.
static bool may_be_initialized(const ExecMachine *machine, const ExecRegion *region) {
    const IsaProgram *program = machine->launch.program;
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        if ((instr->op != OP_STORE && instr->op != OP_ATOMIC) || accumulates(instr) ||
            instr->access.space == ISA_LOCAL || instr->access.space == ISA_PRIVATE)
            continue;
        if (!instr->access.param ||
            machine->regions[machine->param_regions[instr->access.param - 1]].leader == region->leader)
            return true;
    }
    return false;
}

// A sum that starts from garbage is garbage, whether or not the kernel looks at it. Where only such atomics
// write the bytes, each counts, so that the finding does not depend on which group came first.
static void check_accumulation(const ShadowAccess *shadow, const ExecRegion *region) {
    const ExecAccess *access = shadow->access;
    uint32_t size_bytes = shadow->instr->access.element_bytes;
    uint64_t lanes = 0;
    EACH_LANE (lane, access->mask)
        lanes |=
            (uint64_t)(memory_unset_bytes(region->allocation, region->start_bytes + access->offsets[lane],
                                          size_bytes) == low_bits(size_bytes))
            << lane;
    EACH_LANE (lane, lanes && may_be_initialized(shadow->warp->machine, region) ? lanes : 0) {
        if (!unset_unwritten_bits(region, access->offsets[lane], size_bytes))
            lanes &= ~(UINT64_C(1) << lane);
    }
    Unset first = lanes ? never_written(shadow, lowest_bit(lanes), access->offsets[lowest_bit(lanes)],
                                        low_bits(8 * size_bytes))
                        : (Unset){0};
    if (first.bits)
        unset_report_origin(shadow->warp, access->pc, lanes, first.origin, UNSET_STORED, access);
}

// An atomic reads before it writes, but its result may share a register with its data.
static void access_buffer(const ShadowAccess *shadow) {
    const ExecRegion *region = exec_region(shadow->warp->machine, shadow->access->region);
    bool may_be_unset =
        region->has_unset_bytes || (shadow->group->copies && unset_copies_any(shadow->group->copies));
    uint32_t count = may_be_unset ? shadow->instr->dst_count : 0;
    Unset loaded[ISA_MAX_RESULTS][ISA_MAX_LANES];
    for (uint32_t i = 0; i < count; i++) {
        EACH_LANE (lane, shadow->access->mask)
            loaded[i][lane] = load_from_buffer(shadow, region, lane, i);
    }
    if (region->has_unset_bytes && accumulates(shadow->instr))
        check_accumulation(shadow, region);
    write_to_buffer(shadow);
    unset_clear_results(shadow->warp, shadow->instr, shadow->access->mask);
    for (uint32_t i = 0; i < count; i++) {
        EACH_LANE (lane, shadow->access->mask) {
            if (loaded[i][lane].bits)
                unset_write(shadow->group, shadow->warp, shadow->instr->dst[i], lane, loaded[i][lane]);
        }
    }
}

void unset_access(UnsetGroup *group, ExecWarp *warp, const ExecAccess *access) {
    const ExecMachine *machine = warp->machine;
    const IsaInstr *instr = watch_instr(machine, access->pc);
    bool is_private = access->space == ISA_PRIVATE;
    if (!is_private && access->space != ISA_LOCAL) {
        access_buffer(&(ShadowAccess){.group = group, .warp = warp, .access = access, .instr = instr});
        return;
    }
    ShadowAccess shadow = {.group = group,
                           .warp = warp,
                           .access = access,
                           .instr = instr,
                           .memory =
                               is_private ? &unset_warp(group, warp)->private_memory : &group->local_memory,
                           .region_start = machine->regions[access->region].offset_bytes,
                           .lane_stride = exec_lane_stride(machine, &machine->regions[access->region]),
                           .offsets = access->offsets};
    uint32_t stack_offsets[ISA_MAX_LANES];
    if (access->depths) {
        exec_stack_offsets(machine, access, stack_offsets);
        shadow.offsets = stack_offsets;
        shadow.memory = &unset_warp(group, warp)->stack;
    }
    (instr->op == OP_LOAD ? load : instr->op == OP_STORE ? store : update)(&shadow);
}

// printf's arguments wait in a private variable, which the kernel has just written.
void unset_check_print(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    const UnsetMemory *memory = &unset_warp(group, warp)->private_memory;
    EACH_LANE (lane, memory->has_origins ? mask : 0) {
        uint64_t pointer = exec_read(warp, watch_instr(machine, pc)->src[1], lane);
        const ExecRegion *slots = &machine->regions[isa_pointer_region(pointer)];
        if (slots->is_in_frame) // PTX's, among the other variables of a routine
            continue;
        size_t start = lane * machine->private_bytes + slots->offset_bytes, at = start;
        while (at < start + slots->size_bytes && memory->set_bits[at] == 0xff)
            at++;
        if (at < start + slots->size_bytes && memory->origins[at / 4].is_known)
            unset_report_origin(warp, pc, UINT64_C(1) << lane, memory->origins[at / 4].origin, UNSET_PRINTED,
                                NULL);
    }
}
