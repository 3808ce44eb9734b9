#include "host/compare/pointers.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "host/launch/data/scalar.h"

enum { WORD_BYTES = sizeof(uint64_t) };

static uint64_t word_at(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// Goes through the pointers of a plan. `visit` returns false to stop.
typedef struct PointerWalk {
    const Plan *plan;
    bool (*visit)(const struct PointerWalk *walk, const char *holder, void *pointer, PlanTarget target);
    const uint64_t *addresses;
    Error *error;
} PointerWalk;

// A pair of 32-bit numbers can look like an address by chance, so only a 64-bit integer counts, or a word of
// plain bytes.
static bool walk_bytes(const PointerWalk *walk, const char *holder, uint8_t *bytes, uint64_t size_bytes,
                       IsaLayout layout) {
    static const IsaField word = {0, WORD_BYTES, ISA_POINTER};
    if (!layout.field_count)
        layout = (IsaLayout){.size_bytes = WORD_BYTES, .field_count = 1, .fields = &word};
    for (const IsaField *field = layout.fields; field < layout.fields + layout.field_count; field++) {
        if (field->size_bytes != WORD_BYTES || scalar_is_float(*field))
            continue;
        for (uint64_t at = field->offset_bytes; at + WORD_BYTES <= size_bytes; at += layout.size_bytes) {
            PlanTarget target = plan_target_at(walk->plan, word_at(bytes + at));
            if (target.name && !walk->visit(walk, holder, bytes + at, target))
                return false;
        }
    }
    return true;
}

static bool walk_buffer(const PointerWalk *walk, const PlanBuffer *buffer, uint8_t *bytes) {
    const Array *array = &buffer->array;
    return walk_bytes(walk, buffer->name, bytes, array->size_bytes,
                      record_has_pointers(array->record) ? array->record.layout : array->element);
}

static bool walk_step(const PointerWalk *walk, const PlanStep *step) {
    for (uint32_t i = 0; i < step->signature->param_count; i++) {
        const IsaParam *param = &step->signature->params[i];
        const ExecArgument *argument = &step->launch.arguments[i];
        if (param->kind == ISA_PARAM_VALUE &&
            !walk_bytes(walk, param->name, argument->bytes, argument->size_bytes, param->layout))
            return false;
    }
    LIST_EACH (assignment, step->assignments) {
        if (!walk_bytes(walk, assignment->subject, assignment->value.bytes, assignment->value.size_bytes,
                        assignment->variable->element))
            return false;
    }
    return true;
}

static bool walk_inputs(const PointerWalk *walk, const Run *run) {
    for (uint32_t i = 0; i < run->plan->buffers.count; i++) {
        if (!walk_buffer(walk, run->plan->buffers.items[i], run->buffers[i].input))
            return false;
    }
    LIST_EACH (step, run->plan->steps) {
        if (!walk_step(walk, *step))
            return false;
    }
    return true;
}

static bool walk_outputs(const PointerWalk *walk) {
    LIST_EACH (buffer, walk->plan->buffers) {
        if (!walk_buffer(walk, *buffer, (*buffer)->array.bytes))
            return false;
    }
    return true;
}

static bool stop(const PointerWalk *walk, const char *holder, void *pointer, PlanTarget target) {
    (void)walk, (void)holder, (void)pointer, (void)target;
    return false;
}

bool pointers_are_used(const Run *run) {
    PointerWalk walk = {.plan = run->plan, .visit = stop};
    return !walk_inputs(&walk, run) || !walk_outputs(&walk);
}

// The number of buffers where the target is a variable.
static uint32_t buffer_index(const Plan *plan, PlanTarget target) {
    uint32_t index = 0;
    while (index < plan->buffers.count && plan->buffers.items[index]->address != target.address)
        index++;
    return index;
}

static bool refuse_variable(const PointerWalk *walk, const char *holder, void *pointer, PlanTarget target) {
    (void)pointer;
    return buffer_index(walk->plan, target) < walk->plan->buffers.count ||
           error_set(walk->error,
                     "'%s' holds a pointer to the variable %s, whose address on the device is not known",
                     holder, target.name);
}

bool pointers_check(const Run *run, Error *error) {
    const Plan *plan = run->plan;
    LIST_EACH (buffer, plan->buffers) {
        if ((*buffer)->whole || (*buffer)->has_parts || (*buffer)->is_freed)
            return error_set(error, "'%s' %s, which cannot be arranged on the device", (*buffer)->name,
                             (*buffer)->is_freed ? "is freed" : "shares its bytes with another allocation");
    }
    LIST_EACH (step, plan->steps) {
        for (uint32_t i = 0; i < (*step)->signature->param_count; i++) {
            if (!(*step)->buffers[i] && (*step)->launch.arguments[i].address)
                return error_set(
                    error, "'%s' is given an address of the simulator's, which means nothing on the device",
                    (*step)->signature->params[i].name);
        }
    }
    PointerWalk walk = {.plan = plan, .visit = refuse_variable, .error = error};
    return walk_inputs(&walk, run) && walk_outputs(&walk);
}

static bool translate(const PointerWalk *walk, const char *holder, void *pointer, PlanTarget target) {
    uint64_t start = walk->addresses[buffer_index(walk->plan, target)];
    uint64_t address = start + (word_at(pointer) - target.address);
    memcpy(pointer, &address, sizeof address);
    return start || error_set(walk->error, "'%s' holds a pointer to '%s', which has no address on the device",
                              holder, target.name);
}

bool pointers_send(Run *run, const uint64_t *addresses, Arena *arena, Error *error) {
    for (uint32_t i = 0; i < run->plan->buffers.count; i++)
        run->buffers[i].input = arena_copy(arena, run->buffers[i].input, run->buffers[i].size_bytes, 1);
    return walk_inputs(&(PointerWalk){run->plan, translate, addresses, error}, run);
}

// The end of one buffer may be the start of the next there, so the simulator's own pointer is tried first.
static uint64_t translate_back(const Plan *plan, const uint64_t *addresses, uint64_t theirs, uint64_t ours) {
    uint64_t found = theirs;
    for (uint32_t i = 0; i < plan->buffers.count && found != ours; i++) {
        const PlanBuffer *buffer = plan->buffers.items[i];
        if (addresses[i] && theirs - addresses[i] <= buffer->array.size_bytes)
            found = buffer->address + (theirs - addresses[i]);
    }
    return found;
}

void pointers_receive(const Run *run, const uint64_t *addresses) {
    for (uint32_t i = 0; i < run->plan->buffers.count; i++) {
        const uint8_t *ours = run->plan->buffers.items[i]->array.bytes;
        uint8_t *theirs = run->buffers[i].output;
        for (uint64_t at = 0; at + WORD_BYTES <= run->buffers[i].size_bytes; at += WORD_BYTES) {
            uint64_t word = translate_back(run->plan, addresses, word_at(theirs + at), word_at(ours + at));
            memcpy(theirs + at, &word, sizeof word);
        }
    }
}

bool pointers_check_results(const Run *run, Error *error) {
    for (uint32_t i = 0; i < run->plan->buffers.count; i++) {
        const PlanBuffer *buffer = run->plan->buffers.items[i];
        for (uint64_t at = 0; at + WORD_BYTES <= run->buffers[i].size_bytes; at += WORD_BYTES) {
            uint64_t ours = word_at(buffer->array.bytes + at), theirs = word_at(run->buffers[i].output + at);
            const char *target = ours == theirs ? NULL : plan_target_at(run->plan, ours).name;
            if (target && theirs && !plan_target_at(run->plan, theirs).name)
                return error_set(
                    error,
                    "'%s' holds a pointer to '%s' at byte %" PRIu64
                    ", and the device's value there is no address that is known; declare the buffer "
                    "as pointer[N] or with its struct's type",
                    buffer->name, target, at);
        }
    }
    return true;
}
