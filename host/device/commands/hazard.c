#include "host/device/commands/hazard.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "base/thread.h"
#include "host/device/state.h"
#include "sim/memory/marks.h"

enum { REMEMBERED_USES = 32, MAX_PADDING_BYTES = 15 };

typedef enum { HAZARD_UNORDERED, HAZARD_MAPPED, HAZARD_UNSET, HAZARD_ALIASED } Hazard;

static const struct {
    FindingKind kind;
    const char *advice, *cuda_advice;
} hazards[] = {
    [HAZARD_UNORDERED] = {FINDING_RACE,
                          "Put the first command's event in the second's wait list, or wait for it.",
                          "Put both in one stream, or record an event after the first and make the second "
                          "stream wait for it with cudaStreamWaitEvent."},
    [HAZARD_MAPPED] = {FINDING_RACE, "Unmap the memory object before this command runs.", NULL},
    [HAZARD_UNSET] =
        {FINDING_UNINITIALIZED, "Read only what was written; a GPU leaves garbage in the rest.",
         "cudaMalloc does not clear memory: set it with cudaMemset, or read only what was written."},
    [HAZARD_ALIASED] = {FINDING_RACE,
                        "Pass one buffer and an offset: the use of overlapping sub-buffers is undefined.",
                        NULL},
};

static const char *command_name(const HazardScan *scan) {
    return scan->kernel_name ? scan->kernel_name : scan->command->submission.call_name;
}

static bool is_cuda(const HazardScan *scan) {
    return scan->command->device->options.serves_cuda;
}

static Arena *strings(const HazardScan *scan) {
    return &scan->command->findings.arena;
}

// "saxpy writes 'y'", or "clEnqueueReadBuffer reads buffer 3".
static const char *describe(const HazardScan *scan, HazardAccess access) {
    const char *verb = access.is_write ? "writes" : "reads", *name = access.allocation->traits.name;
    if (access.param_name)
        return arena_format(strings(scan), "%s %s '%s'", command_name(scan), verb, access.param_name);
    if (access.allocation->traits.origin && is_cuda(scan))
        return arena_format(strings(scan), "%s %s the %s from %s", command_name(scan), verb,
                            name ? name : "buffer", access.allocation->traits.origin);
    if (name)
        return arena_format(strings(scan), "%s %s %s", command_name(scan), verb, name);
    return arena_format(strings(scan), "%s %s the allocation at 0x%" PRIx64, command_name(scan), verb,
                        access.allocation->address);
}

// A command's hazards of one sort make one finding. Returns it, if this is the first.
static Finding *report(const HazardScan *scan, Hazard hazard, bool is_warning, HazardAccess access,
                       const char *rest) {
    const char *message = arena_format(strings(scan), "%s%s", describe(scan, access), rest);
    const char *variable = access.param_name ? arena_string(strings(scan), access.param_name) : NULL;
    Finding instance = {
        .kind = hazards[hazard].kind, .is_warning = is_warning, .variant = hazard, .count = 1};
    const HostSite *site = scan->command->submission.site;
    if (site)
        instance.site = (FindingSite){.file = site->file, .location.line = site->line, .is_on_host = true};
    Finding *finding = findings_note(&scan->command->findings, instance);
    if (!finding)
        return NULL;
    finding->message = message;
    finding->advice = is_cuda(scan) ? hazards[hazard].cuda_advice : hazards[hazard].advice;
    finding->variable = variable;
    if (site && access.allocation->traits.origin)
        finding_add_note(finding, arena_string(strings(scan), access.allocation->traits.origin),
                         "the memory was allocated here");
    return finding;
}

HazardAccess hazard_access_of_box(const MemoryAllocation *allocation, const Box *box, bool is_write) {
    size_t extent = box_extent(box);
    return (HazardAccess){allocation,
                          {box->offset_bytes, box->offset_bytes + extent},
                          extent == box_byte_count(box),
                          .is_write = is_write};
}

static HazardAccess in_root(HazardAccess access) {
    uint64_t offset_bytes = access.allocation->offset_bytes;
    return (HazardAccess){.span = {offset_bytes + access.span.begin, offset_bytes + access.span.end},
                          .is_dense = access.is_dense,
                          .synchronizes = access.synchronizes,
                          .is_write = access.is_write};
}

static bool touches(HazardAccess access, uint64_t byte) {
    return access.is_dense ? byte >= access.span.begin && byte < access.span.end
                           : byte == access.span.begin || byte == access.span.end - 1;
}

// Both are in the same root.
static bool conflict(HazardAccess a, HazardAccess b) {
    return (a.is_write || b.is_write) && !memory_span_is_empty(a.span) && !memory_span_is_empty(b.span) &&
           (touches(a, b.span.begin) || touches(a, b.span.end - 1) || touches(b, a.span.begin) ||
            touches(b, a.span.end - 1));
}

// A use that repeats an earlier one and follows it takes its place, so a loop does not push the rest out.
// Otherwise, once the list is full, the oldest goes.
static void remember(const HazardScan *scan, HazardUses *uses, HazardAccess access) {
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
    HazardUse use = {.access = access,
                     .place = scan->command->place,
                     .is_by_kernel = scan->kernel_name,
                     .site = scan->command->submission.site};
    memcpy(use.command_name, command_name(scan), strnlen(command_name(scan), sizeof use.command_name - 1));
    LIST_PUSH(NULL, *uses, use);
}

// Two kernels may be sharing the bytes through atomics, which works on a GPU.
static void report_unordered(const HazardScan *scan, HazardAccess access, const HazardUse *use) {
    bool are_kernels = scan->kernel_name && use->is_by_kernel;
    if (is_cuda(scan) && access.synchronizes && use->access.synchronizes)
        return;
    Finding *finding = report(
        scan, HAZARD_UNORDERED, are_kernels && !is_cuda(scan), access,
        arena_format(strings(scan), " with no order after %s%s, which %s the same bytes", use->command_name,
                     is_cuda(scan) ? " in another stream" : "", use->access.is_write ? "writes" : "reads"));
    if (finding && use->site)
        finding_add_note(finding, use->site->text, "the other stream was given its work here");
}

// NULL where none are kept.
static HazardUses *uses_of(const HazardScan *scan, const MemoryAllocation *allocation) {
    AllocationRecord *record = allocation_record(allocation);
    if (record || !allocation->traits.variables || !is_cuda(scan))
        return record ? &record->uses : NULL;
    Device *device = scan->command->device;
    HazardUses *uses = key_map_find(&device->variable_uses, allocation->physical_address);
    if (!uses) {
        uses = ARENA_NEW(&device->arena, HazardUses, 1);
        *uses =
            (HazardUses){ARENA_NEW(&device->arena, HazardUse, REMEMBERED_USES), .capacity = REMEMBERED_USES};
        key_map_set(&device->variable_uses, &device->arena, allocation->physical_address, uses);
    }
    return uses;
}

void hazard_check_order(const HazardScan *scan, HazardAccess access) {
    if (memory_span_is_empty(access.span))
        return;
    if (is_cuda(scan) && access.allocation->traits.is_host_visible)
        guard_add(scan->command, command_name(scan), access);
    HazardUses *uses = uses_of(scan, access.allocation);
    if (!uses)
        return;
    LIST_EACH (use, *uses) {
        if (!order_knows(&scan->command->clock, use->place) && conflict(in_root(access), use->access))
            report_unordered(scan, access, use);
    }
    remember(scan, uses, in_root(access));
}

// OpenCL forbids a kernel the whole of a mapped object, so its span need only meet the mapping.
void hazard_check_use(const HazardScan *scan, HazardAccess access) {
    const AllocationRecord *record = allocation_record(access.allocation);
    hazard_check_order(scan, access);
    access.is_dense |= scan->kernel_name != NULL;
    Cleanup held;
    thread_lock(&scan->command->device->queue.mutex, &held);
    for (const DeviceMapping *mapping = record ? record->mappings : NULL; mapping; mapping = mapping->next) {
        bool writes = mapping->access != DEVICE_MAP_READ;
        if (mapping->is_open && conflict(in_root(access), in_root(hazard_access_of_box(
                                                              mapping->allocation, &mapping->box, writes))))
            report(scan, HAZARD_MAPPED, false, access,
                   writes ? " while the host has it mapped for writing"
                          : " while the host has it mapped for reading");
    }
    cleanup_run(&held);
}

// The first unset bytes in a row that are too many to be a struct's padding, or else an empty span.
static MemorySpan find_unset(const MemoryAllocation *allocation, uint64_t offset_bytes, uint64_t size_bytes) {
    for (MemorySpan left = {offset_bytes, offset_bytes + size_bytes};;) {
        MemorySpan unset = memory_find_unset(allocation, left);
        if (memory_span_is_empty(unset) || unset.end - unset.begin >= MIN(MAX_PADDING_BYTES + 1, size_bytes))
            return unset;
        left.begin = unset.end;
    }
}

void hazard_check_host_read(const HazardScan *scan, const MemoryAllocation *allocation, const Box *box) {
    hazard_check_read(scan, (HazardAccess){.allocation = allocation}, box);
}

void hazard_check_read(const HazardScan *scan, HazardAccess access, const Box *box) {
    const MemoryAllocation *allocation = access.allocation;
    MemorySpan unset = {0};
    size_t row_count = memory_is_all_set(allocation) ? 0 : box_row_count(box);
    for (size_t row = 0; memory_span_is_empty(unset) && row < row_count; row++)
        unset = find_unset(allocation, box_row_offset(box, row), box->size[0]);
    if (!memory_span_is_empty(unset))
        report(scan, HAZARD_UNSET, true, access,
               arena_format(strings(scan), ", whose bytes %" PRIu64 " to %" PRIu64 " were never written",
                            unset.begin, unset.end - 1));
}

// The spans need only meet here: OpenCL forbids the use of the two objects, not of a byte.
void hazard_check_aliases(const HazardScan *scan, HazardAccess first, HazardAccess second) {
    first.is_dense = true;
    if (first.allocation->root == second.allocation->root && conflict(in_root(first), in_root(second)))
        report(scan, HAZARD_ALIASED, true, first,
               arena_format(strings(scan), " and %s '%s', which overlap in one buffer",
                            second.is_write ? "writes" : "reads", second.param_name));
}
