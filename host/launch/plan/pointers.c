// Pointers as people write them. "nodes" is the start of that buffer, "nodes+2" lies two of its elements on,
// and "nodes+20bytes" serves for a place within an element. A program-scope variable's name works like a
// buffer's.
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "host/launch/data/scalar.h"
#include "host/launch/plan/draft.h"

static const char byte_unit[] = "bytes";

const char *plan_pointer_name(const char *text, Arena *arena) {
    return option_trim(text, strcspn(text, "+-"), arena);
}

bool plan_pointer_offset(const char *text, PlanTarget target, uint64_t *offset_bytes, Arena *arena,
                         Error *error) {
    const char *sign = text + strcspn(text, "+-");
    *offset_bytes = 0;
    if (!*sign)
        return true;
    const char *number = option_trim(sign + 1, strlen(sign + 1), arena),
               *unit = strcasestr(number, byte_unit);
    bool is_in_bytes = unit && !unit[strlen(byte_unit)];
    uint64_t count = 0, step_bytes = is_in_bytes ? 1 : MAX(target.element_bytes, 1);
    if (!scalar_parse_count(is_in_bytes ? option_trim(number, (size_t)(unit - number), arena) : number,
                            &count))
        return error_set(error, "'%s' is no pointer; write %s+4, which counts elements, or %s+16bytes", text,
                         target.name, target.name);
    if (count > (*sign == '+' ? target.size_bytes / step_bytes : 0))
        return error_set(error, "%s points outside '%s', which has %" PRIu64 " %s", text, target.name,
                         target.size_bytes / step_bytes, is_in_bytes ? byte_unit : "elements");
    *offset_bytes = count * step_bytes;
    return true;
}

PlanTarget plan_buffer_target(const PlanBuffer *buffer) {
    return (PlanTarget){buffer->name, buffer->address, buffer->array.size_bytes,
                        array_element_bytes(&buffer->array)};
}

static bool parse_pointer(void *context, const char *text, uint64_t *address, Error *error) {
    Plan *plan = context;
    *address = 0;
    if (strcasecmp(text, "null") == 0)
        return true;
    const char *name = plan_pointer_name(text, &plan->arena);
    PlanBuffer *buffer = plan_find_buffer(plan->draft, name);
    PlanTarget target = buffer ? plan_buffer_target(buffer) : (PlanTarget){0};
    if ((!buffer && !plan_variable_target(plan->draft, name, &target)) ||
        !plan_pointer_offset(text, target, address, &plan->arena, error))
        return false;
    *address += target.address;
    if (buffer)
        buffer->is_pointed_at = true;
    return true;
}

static bool holds(PlanTarget target, uint64_t address) {
    return address - target.address <= target.size_bytes;
}

PlanTarget plan_target_at(const Plan *plan, uint64_t address) {
    if (address <= UINT32_MAX || address >> ISA_OFFSET_BITS)
        return (PlanTarget){0};
    LIST_EACH (buffer, plan->buffers) {
        if (holds(plan_buffer_target(*buffer), address))
            return plan_buffer_target(*buffer);
    }
    LIST_EACH (variable, plan->variables) {
        if (holds(*variable, address))
            return *variable;
    }
    return (PlanTarget){0};
}

void plan_format_pointer(Text *text, const Plan *plan, uint64_t address) {
    PlanTarget target = plan_target_at(plan, address);
    uint64_t offset_bytes = address - target.address;
    if (!target.name)
        text_format(text, address ? "0x%" PRIx64 : "null", address);
    else if (!offset_bytes)
        text_format(text, "%s", target.name);
    else if (target.element_bytes && offset_bytes % target.element_bytes == 0)
        text_format(text, "%s+%" PRIu64, target.name, offset_bytes / target.element_bytes);
    else
        text_format(text, "%s+%" PRIu64 "%s", target.name, offset_bytes, byte_unit);
}

static void format_pointer(void *context, uint64_t address, Text *text) {
    plan_format_pointer(text, context, address);
}

AddressBook plan_address_book(Plan *plan) {
    return (AddressBook){plan, parse_pointer, format_pointer};
}
