// Saves the memory of a capture. Each allocation keeps its address, so the pointers in the saved bytes need
// no translation, and keeps what the checks know of it, so a replay gives the same findings.
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

#include "host/launch/plan/capture_writer.h"
#include "host/launch/plan/plan.h"
#include "sim/memory/marks.h"

// Neither the device nor Linux puts anything here unasked.
#define FIRST_LENDER_ADDRESS UINT64_C(0x180000000000)
#define LENDER_SPACING_BYTES (UINT64_C(1) << 32)

// Those that only stored pointers lead to get a file and two keys each, up to this many.
enum { MAX_NAMED_ALLOCATIONS = 256, PART_ALIGNMENT_BYTES = 256 };

static bool take_name(Capture *capture, const char *name) {
    uint64_t hash = XXH3_64bits(name, strlen(name));
    if (strcasecmp(name, "null") == 0 || key_map_find(&capture->taken_names, hash))
        return false;
    key_map_set(&capture->taken_names, &capture->arena, hash, capture);
    return true;
}

static const char *unique_name(Capture *capture, const char *wanted) {
    const char *name = capture_plain_name(capture, wanted && *wanted ? wanted : "memory");
    const char *stem = name =
        isdigit((unsigned char)*name) ? arena_format(&capture->arena, "_%s", name) : name;
    for (uint64_t number = capture->taken_names.count; !take_name(capture, name); number++)
        name = arena_format(&capture->arena, "%s_%" PRIu64, stem, number);
    return name;
}

// The parameters that point into one allocation.
typedef struct {
    const IsaParam *first;
    uint32_t count;
    bool is_read_only, has_two_types;
} Uses;

static Uses uses_of(const Capture *capture, const MemoryAllocation *allocation) {
    Uses uses = {0};
    for (uint32_t i = 0; i < capture->signature->param_count; i++) {
        const ExecArgument *argument = &capture->launch->arguments[i];
        if (capture->signature->params[i].kind != ISA_PARAM_BUFFER ||
            !memory_contains(allocation, argument->address, 0))
            continue;
        uses.is_read_only = argument->is_read_only && (!uses.count || uses.is_read_only);
        uses.has_two_types |=
            uses.count && strcmp(uses.first->type_name, capture->signature->params[i].type_name) != 0;
        uses.first = uses.count++ ? uses.first : &capture->signature->params[i];
    }
    return uses;
}

typedef LIST(MemorySpan) Spans;

static void find_unset_runs(Capture *capture, const MemoryAllocation *allocation, uint64_t start_bytes,
                            Spans *runs) {
    MemorySpan rest = {0, allocation->size_bytes}, run;
    while (!memory_span_is_empty(run = memory_find_unset(allocation, rest))) {
        LIST_PUSH(&capture->arena, *runs, (MemorySpan){start_bytes + run.begin, start_bytes + run.end});
        rest.begin = run.end;
    }
}

// Appends ", trait:@FILE" for a table of 64-bit numbers, unless it is empty.
static bool add_table(Capture *capture, const char *name, const char *trait, void *numbers,
                      uint64_t size_bytes) {
    if (!size_bytes)
        return true;
    IsaLayout number = layout_of_vector((IsaField){0, sizeof(uint64_t), ISA_UNSIGNED}, 1, &capture->arena);
    Array array = array_view(numbers, size_bytes, number, &capture->arena);
    text_format(&capture->text, ", %s:", trait);
    return capture_add_array(capture, arena_format(&capture->arena, "%s-%s", name, trait), &array);
}

static bool add_unset_runs(Capture *capture, const char *name, const MemoryAllocation *allocation) {
    Spans runs = {0};
    find_unset_runs(capture, allocation, 0, &runs);
    return add_table(capture, name, "unset", runs.items, runs.count * sizeof *runs.items);
}

// A buffer that only lends its bytes to others needs an address that none of them has.
static void begin_lender(Capture *capture, const char *name, uint64_t size_bytes, bool belongs_to_program) {
    text_format(&capture->text, "\nallocation %s = 0x%" PRIx64 "%s", name, capture->next_lender_address,
                belongs_to_program ? ", from-program" : "");
    capture->next_lender_address += round_up(size_bytes + 1, LENDER_SPACING_BYTES);
}

// Allocations that share bytes are saved as parts of one buffer, which holds their whole extent.
typedef struct {
    const char *name;
    uint32_t member_count;
    bool is_declared;
} SharedBytes;

static bool declare_shared(Capture *capture, SharedBytes *shared, const MemoryAllocation *member) {
    MemoryExtent extent = memory_extent(member);
    Array array = array_view(extent.bytes, extent.size_bytes, (IsaLayout){0}, &capture->arena);
    const MemoryAllocation *root = member->root;
    shared->name = unique_name(capture, "shared_bytes");
    shared->is_declared = true;
    text_format(&capture->text, "buffer %s = ", shared->name);
    if (!capture_add_array(capture, shared->name, &array))
        return false;
    begin_lender(capture, shared->name, extent.size_bytes, root->traits.belongs_to_program);
    bool is_added = root->size_bytes != extent.size_bytes || add_unset_runs(capture, shared->name, root);
    text_format(&capture->text, "\n");
    return is_added;
}

// A buffer that serves parameters of two types gets neither.
static bool add_contents(Capture *capture, const char *name, const MemoryAllocation *allocation, Uses uses) {
    const Record *pointee = key_map_find(&capture->records, allocation->address);
    Record record = uses.has_two_types ? (Record){0}
                    : uses.count       ? record_of_param(uses.first, &capture->arena)
                    : pointee          ? *pointee
                                       : (Record){0};
    Array array = array_view(allocation->bytes, allocation->size_bytes, record.layout, &capture->arena);
    array.record = record;
    return capture_add_array(capture, name, &array);
}

// `shared` is NULL where no other allocation of the capture has its bytes.
static bool declare_buffer(Capture *capture, const MemoryAllocation *allocation, const SharedBytes *shared) {
    const MemoryTraits *traits = &allocation->traits;
    Text *text = &capture->text;
    Uses uses = uses_of(capture, allocation);
    const char *name = unique_name(capture, uses.first ? uses.first->name : traits->name);
    key_map_set(&capture->names, &capture->arena, allocation->address, (void *)name);
    text_format(text, "buffer %s = ", name);
    if (shared || allocation->is_freed)
        text_format(text, "byte[%" PRIu64 "]%s", allocation->size_bytes, shared ? "" : "=unset");
    else if (!add_contents(capture, name, allocation, uses))
        return false;
    text_format(text, "\nallocation %s = 0x%" PRIx64 "%s%s%s", name, allocation->address,
                allocation->is_freed ? ", freed" : "", traits->is_write_only ? ", write-only" : "",
                traits->belongs_to_program ? ", from-program" : "");
    if (shared)
        text_format(text, ", within:%s+%tdbytes", shared->name,
                    allocation->bytes - memory_extent(allocation).bytes);
    else if (!allocation->is_freed && !add_unset_runs(capture, name, allocation))
        return false;
    text_format(text, "\n");
    if (traits->is_read_only || traits->is_constant || uses.is_read_only)
        text_format(text, "read-only = %s\n", name);
    return true;
}

static bool is_declared(const Capture *capture, const MemoryAllocation *allocation) {
    return key_map_find(&capture->names, allocation->address) != NULL;
}

static SharedBytes *shared_bytes_of(Capture *capture, KeyMap *extents, const MemoryAllocation *allocation) {
    if (allocation->is_freed || !allocation->size_bytes)
        return NULL;
    uint64_t key = (uintptr_t)memory_extent(allocation).bytes;
    if (!key_map_find(extents, key))
        key_map_set(extents, &capture->arena, key, ARENA_NEW(&capture->arena, SharedBytes, 1));
    return key_map_find(extents, key);
}

typedef LIST(const MemoryAllocation *) Allocations;

static uint64_t part_flags(const MemoryAllocation *allocation) {
    const MemoryTraits *traits = &allocation->traits;
    return (allocation->is_freed ? PLAN_PART_FREED : 0) | (traits->is_write_only ? PLAN_PART_WRITE_ONLY : 0) |
           (traits->is_read_only || traits->is_constant ? PLAN_PART_READ_ONLY : 0);
}

// Saves many allocations as the parts of one buffer.
static bool declare_heap(Capture *capture, Allocations members) {
    PlanPart *parts = ARENA_NEW(&capture->arena, PlanPart, members.count);
    uint64_t size_bytes = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        const MemoryAllocation *member = members.items[i];
        parts[i] =
            (PlanPart){member->address, {size_bytes, size_bytes + member->size_bytes}, part_flags(member)};
        size_bytes = round_up(parts[i].span.end, PART_ALIGNMENT_BYTES);
    }
    Array heap = array_of_bytes(size_bytes);
    if (!array_allocate(&heap, &(ArrayStore){.limit_bytes = UINT64_MAX}, capture->error))
        return false;
    Spans unset = {0};
    for (uint32_t i = 0; i < members.count; i++) {
        if (members.items[i]->is_freed || !members.items[i]->size_bytes)
            continue;
        memcpy(heap.bytes + parts[i].span.begin, members.items[i]->bytes, members.items[i]->size_bytes);
        find_unset_runs(capture, members.items[i], parts[i].span.begin, &unset);
    }
    const char *name = unique_name(capture, "heap");
    text_format(&capture->text, "buffer %s = ", name);
    bool is_added = capture_add_array(capture, name, &heap);
    array_release(&heap);
    begin_lender(capture, name, size_bytes, members.items[0]->traits.belongs_to_program);
    is_added = is_added && add_table(capture, name, "parts", parts, members.count * sizeof *parts) &&
               add_table(capture, name, "unset", unset.items, unset.count * sizeof *unset.items);
    text_format(&capture->text, "\n");
    return is_added;
}

static bool add_buffers(Capture *capture) {
    KeyMap extents = {0};
    Allocations packed = {0};
    capture->next_lender_address = FIRST_LENDER_ADDRESS;
    LIST_EACH (reached, capture->reach.list) {
        SharedBytes *shared = shared_bytes_of(capture, &extents, (*reached)->allocation);
        if (shared)
            shared->member_count++;
    }
    LIST_EACH (reached, capture->reach.list) {
        const MemoryAllocation *allocation = (*reached)->allocation;
        if (is_declared(capture, allocation))
            continue;
        SharedBytes *shared = shared_bytes_of(capture, &extents, allocation);
        shared = shared && shared->member_count > 1 ? shared : NULL;
        if (!shared && capture->names.count >= MAX_NAMED_ALLOCATIONS && !uses_of(capture, allocation).count)
            LIST_PUSH(&capture->arena, packed, allocation);
        else if ((shared && !shared->is_declared && !declare_shared(capture, shared, allocation)) ||
                 !declare_buffer(capture, allocation, shared))
            return false;
    }
    return !packed.count || declare_heap(capture, packed);
}

// The compiler makes a constant anew, so it is saved only where its address is known to other memory.
static bool add_variable(Capture *capture, const IsaVariable *variable, const MemoryAllocation *allocation) {
    const Reached *reached = key_map_find(&capture->reach.by_address, allocation->address);
    bool is_fixed = variable->space == ISA_CONSTANT && !capture->signature->is_cuda;
    // Of variables that share a name, a launch file can name only one. A pointer to another finds a buffer.
    bool is_named = take_name(capture, variable->name);
    if (is_named || !reached->is_pointed_at)
        key_map_set(&capture->names, &capture->arena, allocation->address, (void *)variable->name);
    if (!is_named || (is_fixed && !reached->is_pointed_at))
        return true;
    Array array = array_view(allocation->bytes, variable->size_bytes, variable->element, &capture->arena);
    array.record = record_of_layout(variable->element, &capture->arena);
    text_format(&capture->text, "allocation %s = 0x%" PRIx64 "\nvariable %s = ", variable->name,
                allocation->address, variable->name);
    bool is_added = capture_add_array(
        capture, unique_name(capture, arena_format(&capture->arena, "variable_%s", variable->name)), &array);
    text_format(&capture->text, "\n");
    return is_added;
}

bool capture_add_memory(Capture *capture) {
    const Launch *launch = capture->launch;
    const IsaProgram *program =
        launch_program(launch, lowest_bit(launch_builds(&launch->settings)), capture->error);
    if (!program)
        return false;
    MemoryAllocation **variables = ARENA_NEW(&capture->arena, MemoryAllocation *, program->variable_count);
    if (!reach_launch(&capture->reach, launch, program, variables, capture->error))
        return false;
    capture_find_types(capture, program, variables);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        if (variables[i] && !add_variable(capture, &program->variables[i], variables[i]))
            return false;
    }
    return add_buffers(capture);
}

void capture_add_pointer(Capture *capture, uint64_t address) {
    const Reached *reached = address ? reach_add(&capture->reach, address) : NULL;
    const MemoryAllocation *allocation = reached ? reached->allocation : NULL;
    if (!allocation || !memory_contains(allocation, address, 0) ||
        (capture->launch->variables && memory_is_variable(capture->launch->variables, allocation))) {
        text_format(&capture->text, address ? "0x%" PRIx64 : "null", address);
        return;
    }
    text_format(&capture->text, "%s", (const char *)key_map_find(&capture->names, allocation->address));
    if (address != allocation->address)
        text_format(&capture->text, "+%" PRIu64 "bytes", address - allocation->address);
}
