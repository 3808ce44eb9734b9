#include "host/api/opencl/memory/hazard.h"

#include <inttypes.h>
#include <string.h>

#include "host/api/opencl/lock.h"
#include "host/api/opencl/memory/map.h"
#include "host/api/opencl/memory/memory.h"

enum { REMEMBERED_USES = 32 };

typedef enum { HAZARD_UNORDERED, HAZARD_MAPPED, HAZARD_UNSET, HAZARD_ALIASED } Hazard;

static const struct {
    FindingKind kind;
    const char *advice;
} hazards[] = {
    [HAZARD_UNORDERED] = {FINDING_RACE,
                          "Put the first command's event in the second's wait list, or wait for it."},
    [HAZARD_MAPPED] = {FINDING_RACE, "Unmap the memory object before this command runs."},
    [HAZARD_UNSET] = {FINDING_UNINITIALIZED, "Read only what was written; a GPU leaves garbage in the rest."},
    [HAZARD_ALIASED] = {FINDING_RACE,
                        "Pass one buffer and an offset: the use of overlapping sub-buffers is undefined."},
};

static const char *doer(const HazardScan *scan) {
    return scan->kernel_name ? scan->kernel_name : scan->command->call_name;
}

// "saxpy writes 'y'", or "clEnqueueReadBuffer reads buffer 3".
static const char *describe(HazardScan *scan, HazardAccess access) {
    Arena *arena = &scan->findings.arena;
    const char *verb = access.is_write ? "writes" : "reads";
    if (access.param_name)
        return arena_format(arena, "%s %s '%s'", doer(scan), verb, access.param_name);
    return arena_format(arena, "%s %s %s %" PRIu64, doer(scan), verb,
                        memory_is_image(access.memory) ? "image" : "buffer", access.memory->object.number);
}

// A command's hazards of one sort make one finding.
static void report(HazardScan *scan, Hazard hazard, bool is_warning, HazardAccess access, const char *rest) {
    Finding instance = {
        .kind = hazards[hazard].kind, .is_warning = is_warning, .variant = hazard, .count = 1};
    Finding *finding = findings_note(&scan->findings, instance);
    if (!finding)
        return;
    finding->message = arena_format(&scan->findings.arena, "%s%s", describe(scan, access), rest);
    finding->advice = hazards[hazard].advice;
    finding->variable = access.param_name ? arena_string(&scan->findings.arena, access.param_name) : NULL;
}

HazardAccess hazard_access_of_box(cl_mem memory, const Box *box, bool is_write) {
    size_t extent = box_extent(box);
    return (HazardAccess){memory,
                          {box->offset_bytes, box->offset_bytes + extent},
                          extent == box_byte_count(box),
                          .is_write = is_write};
}

static bool touches(HazardAccess access, uint64_t byte) {
    return access.is_dense ? byte >= access.span.begin && byte < access.span.end
                           : byte == access.span.begin || byte == access.span.end - 1;
}

static bool is_empty(ExecSpan span) {
    return span.begin >= span.end;
}

static bool conflict(HazardAccess a, HazardAccess b) {
    return (a.is_write || b.is_write) && !is_empty(a.span) && !is_empty(b.span) &&
           (touches(a, b.span.begin) || touches(a, b.span.end - 1) || touches(b, a.span.begin) ||
            touches(b, a.span.end - 1));
}

// A use that repeats an earlier one and follows it takes its place, so a loop does not push the rest out.
static void remember(const HazardScan *scan, HazardAccess access) {
    HazardUses *uses = &access.memory->storage->uses;
    uint32_t gone = 0;
    for (; gone < uses->count; gone++) {
        const HazardUse *use = &uses->items[gone];
        if (use->access.is_write == access.is_write && use->access.span.begin == access.span.begin &&
            use->access.span.end == access.span.end && order_knows(&scan->command->clock, use->place))
            break;
    }
    gone %= REMEMBERED_USES;
    if (gone < uses->count)
        memmove(uses->items + gone, uses->items + gone + 1, (--uses->count - gone) * sizeof *uses->items);
    HazardUse use = {
        .access = {.span = access.span, .is_dense = access.is_dense, .is_write = access.is_write},
        .place = scan->command->place,
        .is_kernels = scan->kernel_name};
    memcpy(use.doer, doer(scan), strnlen(doer(scan), sizeof use.doer - 1));
    LIST_PUSH(NULL, *uses, use);
}

// Two kernels may be sharing the bytes through atomics, which works on a GPU.
void hazard_check_order(HazardScan *scan, HazardAccess access) {
    if (is_empty(access.span))
        return;
    LIST_EACH (use, access.memory->storage->uses) {
        if (!order_knows(&scan->command->clock, use->place) && conflict(access, use->access))
            report(scan, HAZARD_UNORDERED, scan->kernel_name && use->is_kernels, access,
                   arena_format(&scan->findings.arena, " with no order after %s, which %s the same bytes",
                                use->doer, use->access.is_write ? "writes" : "reads"));
    }
    remember(scan, access);
}

// The specification forbids a kernel the whole of a mapped object, so its span need only meet the mapping.
void hazard_check_use(HazardScan *scan, HazardAccess access) {
    hazard_check_order(scan, access);
    access.is_dense |= scan->kernel_name != NULL;
    state_lock();
    LIST_EACH (item, access.memory->storage->mappings) {
        const Mapping *mapping = *item;
        if (mapping->is_open &&
            conflict(access, hazard_access_of_box(NULL, &mapping->box, map_writes(mapping))))
            report(scan, HAZARD_MAPPED, false, access,
                   map_writes(mapping) ? " while the host has it mapped for writing"
                                       : " while the host has it mapped for reading");
    }
    state_unlock();
}

void hazard_check_host_read(HazardScan *scan, cl_mem memory, const Box *box) {
    ExecSpan unset = {0};
    for (size_t row = 0; memory->storage->is_set && is_empty(unset) && row < box_row_count(box); row++)
        unset = storage_find_unset(memory->storage, box_row_offset(box, row), box->size[0]);
    if (!is_empty(unset))
        report(scan, HAZARD_UNSET, true, (HazardAccess){.memory = memory},
               arena_format(&scan->findings.arena,
                            ", whose bytes %" PRIu64 " to %" PRIu64 " were never written",
                            unset.begin - memory->offset_bytes, unset.end - 1 - memory->offset_bytes));
}

// The spans need only meet here: the specification forbids the use of the two objects, not of a byte.
void hazard_check_aliases(HazardScan *scan, HazardAccess first, HazardAccess second) {
    first.is_dense = true;
    if (first.memory->storage == second.memory->storage && conflict(first, second))
        report(scan, HAZARD_ALIASED, true, first,
               arena_format(&scan->findings.arena, " and %s '%s', which overlap in one buffer",
                            second.is_write ? "writes" : "reads", second.param_name));
}
