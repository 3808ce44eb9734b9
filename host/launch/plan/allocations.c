// Gives a plan's buffers their places in the device's memory. The plan owns the bytes, and each allocation
// borrows them. An --allocation option says what a buffer's value cannot: its address, that it was freed,
// that it is a part of another. Captures are its main writers.
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/prefix.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"
#include "host/launch/plan/draft.h"
#include "sim/memory/marks.h"

// One --allocation.
typedef struct {
    const OptionValue *origin;
    const char *name;
    uint64_t address;
    MemoryTraits traits;
    bool is_freed;
    const char *within; // a pointer into the buffer whose bytes it shares
    const char *unset;  // an array of the offsets at which runs of unset bytes begin and end
    const char *parts;  // an array of PlanPart
} Placement;

static const char *after_prefix(const char *word, const char *prefix) {
    size_t length = strlen(prefix);
    return strncasecmp(word, prefix, length) == 0 ? word + length + strspn(word + length, " \t") : NULL;
}

static bool read_trait(const char *word, Placement *placement, Error *error) {
    if (strcasecmp(word, "freed") == 0)
        placement->is_freed = true;
    else if (strcasecmp(word, "write-only") == 0)
        placement->traits.is_write_only = true;
    else if (strcasecmp(word, "from-program") == 0)
        placement->traits.belongs_to_program = true;
    else if (after_prefix(word, "within:"))
        placement->within = after_prefix(word, "within:");
    else if (after_prefix(word, "unset:"))
        placement->unset = after_prefix(word, "unset:");
    else if (after_prefix(word, "parts:"))
        placement->parts = after_prefix(word, "parts:");
    else if (!scalar_parse_count(word, &placement->address) || !placement->address)
        return error_set(error,
                         "'%s' is not an address, freed, write-only, from-program, within:POINTER, "
                         "unset:@FILE or parts:@FILE",
                         word);
    return true;
}

static bool read_placement(StepDraft *draft, const OptionValue *option, Placement *placement) {
    const char *text = NULL;
    *placement = (Placement){.origin = option};
    if (!option_split_assignment(option->text, &placement->name, &text, &draft->plan->arena))
        return error_set(draft->error, "expected a buffer's name, '=' and an address");
    OptionWords words = option_split(text, ",", &draft->plan->arena);
    LIST_EACH (word, words) {
        if (!read_trait(*word, placement, draft->error))
            return false;
    }
    return true;
}

static MemoryTraits traits_of(const PlanBuffer *buffer, MemoryTraits traits) {
    traits.name = buffer->name;
    traits.element_bytes = (uint32_t)array_element_bytes(&buffer->array);
    traits.starts_unset |= buffer->array.is_unset;
    return traits;
}

static bool adopt(PlanBuffer *buffer, MemoryAllocation *allocation) {
    buffer->allocation = allocation;
    buffer->address = allocation ? allocation->address : 0;
    return allocation != NULL;
}

static bool allocate(StepDraft *draft, PlanBuffer *buffer, uint64_t address, MemoryTraits traits) {
    MemoryRequest request = {.size_bytes = buffer->array.size_bytes,
                             .host_bytes = buffer->array.bytes,
                             .address = address,
                             .traits = traits_of(buffer, traits)};
    return adopt(buffer, device_allocate(draft->plan->device, &request, draft->error));
}

bool plan_place_buffer(StepDraft *draft, PlanBuffer *buffer, MemoryTraits traits) {
    return allocate(draft, buffer, 0, traits);
}

// Its own bytes give way to those of the other buffer.
static bool place_within(StepDraft *draft, PlanBuffer *buffer, const Placement *placement) {
    Plan *plan = draft->plan;
    const char *name = plan_pointer_name(placement->within, &plan->arena);
    PlanBuffer *whole = plan_buffer(plan, name);
    uint64_t offset_bytes = 0;
    if (!whole || whole == buffer || (whole->address && !whole->allocation))
        return error_set(draft->error, "'%s' is no other buffer that is declared and not freed", name);
    if (!whole->address && !plan_place_buffer(draft, whole, (MemoryTraits){0}))
        return false;
    if (!plan_pointer_offset(placement->within, plan_buffer_target(whole), &offset_bytes, &plan->arena,
                             draft->error))
        return false;
    if (buffer->array.size_bytes > whole->array.size_bytes - offset_bytes)
        return error_set(draft->error, "its %" PRIu64 " bytes reach past the end of '%s'",
                         buffer->array.size_bytes, name);
    Array own = buffer->array;
    array_release(&own);
    buffer->array.bytes = whole->array.bytes + offset_bytes;
    buffer->whole = whole;
    MemoryTraits traits = traits_of(buffer, placement->traits);
    traits.starts_unset = false;
    MemorySpan span = {offset_bytes, offset_bytes + buffer->array.size_bytes};
    return adopt(buffer, device_allocate_window(plan->device, whole->allocation, span, placement->address,
                                                &traits, draft->error));
}

static bool mark_gaps(StepDraft *draft, PlanBuffer *buffer, const Array *runs) {
    const uint64_t *edges = (const uint64_t *)runs->bytes;
    uint64_t count = runs->size_bytes / sizeof *edges, set_from = 0;
    if (count % 2)
        return error_set(draft->error, "the unset bytes must be pairs of offsets");
    for (uint64_t i = 0; i < count; set_from = edges[i + 1], i += 2) {
        if (edges[i] < set_from || edges[i + 1] < edges[i] || edges[i + 1] > buffer->array.size_bytes)
            return error_set(draft->error,
                             "the offsets of the unset bytes must ascend, and lie within the buffer");
        memory_mark_set(buffer->allocation, (MemorySpan){set_from, edges[i]});
    }
    memory_mark_set(buffer->allocation, (MemorySpan){set_from, buffer->array.size_bytes});
    return true;
}

static bool place_parts(StepDraft *draft, PlanBuffer *buffer, const Array *table) {
    Device *device = draft->plan->device;
    const PlanPart *parts = (const PlanPart *)table->bytes;
    if (table->size_bytes % sizeof *parts)
        return error_set(draft->error,
                         "each part takes four numbers: its address, its start, its end and its flags");
    buffer->has_parts = true;
    for (const PlanPart *part = parts; part < parts + table->size_bytes / sizeof *parts; part++) {
        if (part->span.begin > part->span.end || part->span.end > buffer->array.size_bytes)
            return error_set(draft->error, "part %td does not lie within the buffer", part - parts);
        MemoryTraits traits = {.is_read_only = part->flags & PLAN_PART_READ_ONLY,
                               .is_write_only = part->flags & PLAN_PART_WRITE_ONLY,
                               .belongs_to_program = buffer->allocation->traits.belongs_to_program};
        MemoryAllocation *window = device_allocate_window(device, buffer->allocation, part->span,
                                                          part->address, &traits, draft->error);
        if (!window)
            return false;
        if (part->flags & PLAN_PART_FREED)
            device_free(device, window, NULL);
    }
    return true;
}

// Reads an array of 64-bit numbers, if `text` is not NULL, and hands it to `use`.
static bool with_table(StepDraft *draft, PlanBuffer *buffer, const char *text, const OptionValue *origin,
                       bool (*use)(StepDraft *, PlanBuffer *, const Array *)) {
    ValueSpelling spelling = plan_spelling(draft, text, origin, "", NULL);
    Array table;
    if (!text || !value_read_array(&spelling, &draft->plan->store, &table, draft->error))
        return !text;
    fill_finish(&draft->plan->store);
    bool is_used = table.element.size_bytes == sizeof(uint64_t)
                       ? use(draft, buffer, &table)
                       : error_set(draft->error, "%s must hold 64-bit integers", text);
    array_release(&table);
    return is_used;
}

static bool place_apart(StepDraft *draft, PlanBuffer *buffer, Placement placement) {
    placement.traits.starts_unset = placement.unset;
    return allocate(draft, buffer, placement.address, placement.traits) &&
           with_table(draft, buffer, placement.unset, placement.origin, mark_gaps) &&
           with_table(draft, buffer, placement.parts, placement.origin, place_parts);
}

static bool place(StepDraft *draft, const OptionValue *option) {
    Placement placement;
    if (!read_placement(draft, option, &placement))
        return false;
    PlanBuffer *buffer = plan_buffer(draft->plan, placement.name);
    if (!buffer)
        return plan_place_variable(draft, placement.name, placement.address);
    if (buffer->address)
        return error_set(draft->error,
                         "'%s' has its allocation already; give one, where the buffer is declared",
                         buffer->name);
    buffer->is_freed = placement.is_freed;
    buffer->is_pointed_at |= placement.address != 0;
    return placement.within ? place_within(draft, buffer, &placement) : place_apart(draft, buffer, placement);
}

static bool is_new(Plan *plan, const OptionValue *option) {
    LIST_EACH (known, plan->placements) {
        if (known->text == option->text)
            return false;
    }
    LIST_PUSH(&plan->arena, plan->placements, *option);
    return true;
}

// Given addresses come first, so that no other buffer has taken them.
bool plan_place_declared(StepDraft *draft) {
    Plan *plan = draft->plan;
    LIST_EACH (option, draft->options->allocations) {
        if (is_new(plan, option) && !place(draft, option))
            return option_blame(option, draft->error);
    }
    LIST_EACH (buffer, plan->buffers) {
        if (!(*buffer)->address && !plan_place_buffer(draft, *buffer, (MemoryTraits){0}))
            return false;
        if ((*buffer)->is_freed && (*buffer)->allocation) {
            device_free(plan->device, (*buffer)->allocation, NULL);
            (*buffer)->allocation = NULL;
        }
    }
    return true;
}
