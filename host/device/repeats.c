#define XXH_STATIC_LINKING_ONLY
#include "host/device/repeats.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "host/device/state.h"
#include "sim/memory/bitmap.h"
#include "sim/memory/marks.h"

enum { REPEAT_COUNT = 64, MAX_TOUCHES = 64, MAX_KEPT_BYTES = 512 << 20 };
// A short launch, or one that touches wide spans sparsely, is quicker to run than to compare.
enum { LEAST_WARP_INSTRUCTIONS = 20000, MOST_BYTES_PER_LANE_INSTRUCTION = 16 };

// It holds no allocation, which would keep a freed one's memory. Whichever has the address now will do.
typedef struct {
    uint64_t address, size_bytes;
    ExecTouch touch;  // without its allocation; it owns the bits of its coverage
    uint8_t *written; // NULL until the outcome is kept
} KeptTouch;

typedef struct {
    uint64_t key, last_use;
    KeptTouch touches[MAX_TOUCHES];
    uint32_t touch_count;
    uint64_t kept_bytes;
    bool has_outcome;
    XXH128_hash_t digest;
    LaunchOutcome outcome; // without its touches
} Repeat;

struct Repeats {
    Repeat all[REPEAT_COUNT];
    uint64_t use_count, kept_bytes;
};

static void forget(Repeats *repeats, Repeat *repeat) {
    for (KeptTouch *kept = repeat->touches; kept < repeat->touches + repeat->touch_count; kept++) {
        free(kept->written);
        free((void *)kept->touch.read_coverage.bits);
        free((void *)kept->touch.written_coverage.bits);
    }
    launch_outcome_release(&repeat->outcome);
    repeats->kept_bytes -= repeat->kept_bytes;
    memset(repeat, 0, sizeof *repeat);
}

void repeats_destroy(Repeats *repeats) {
    for (int i = 0; repeats && i < REPEAT_COUNT; i++)
        forget(repeats, &repeats->all[i]);
    free(repeats);
}

// The clock, the heap and the launch's number change from one launch to the next.
static bool depends_on_more(const IsaProgram *program) {
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        if (instr->op == OP_CLOCK || instr->op == OP_MALLOC || instr->op == OP_FREE ||
            (instr->op == OP_SPECIAL && instr->special == ISA_SPECIAL_LAUNCH))
            return true;
    }
    return false;
}

static uint64_t key_of(const Launch *launch) {
    const LaunchSettings *settings = &launch->settings;
    const ExecGrid *grid = &launch->grid;
    const uint64_t words[] = {launch_module_serial(launch->module),
                              launch->kernel_index,
                              settings->covers_reads,
                              settings->max_registers,
                              grid->global[0],
                              grid->global[1],
                              grid->global[2],
                              grid->local[0],
                              grid->local[1],
                              grid->local[2],
                              (uintptr_t)launch->variables};
    uint64_t key = XXH3_64bits_withSeed(words, sizeof words, XXH3_64bits(launch->gpu, sizeof *launch->gpu));
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const ExecArgument *argument = &launch->arguments[i];
        key = isa_param_is_memory(&signature->params[i])
                  ? hash_mix(hash_mix(key, argument->address), argument->size_bytes)
                  : XXH3_64bits_withSeed(argument->bytes, argument->size_bytes, key);
    }
    return key | 1;
}

// Only the checks tell what a launch touches.
static bool may_be_reused(const LaunchRuns *runs) {
    const Launch *launch = runs->report->launch;
    return runs->device->options.serves_cuda && !runs->is_live && !launch->settings.no_check &&
           !launch->settings.seed && !launch->snapshot && !launch->listener &&
           !depends_on_more(runs->passes[LAUNCH_AS_WRITTEN].exec.program);
}

static Repeat *find(Repeats *repeats, uint64_t key) {
    for (int i = 0; repeats && i < REPEAT_COUNT; i++) {
        if (repeats->all[i].key == key) {
            repeats->all[i].last_use = ++repeats->use_count;
            return &repeats->all[i];
        }
    }
    return NULL;
}

static uint64_t span_bytes(MemorySpan span) {
    return memory_span_is_empty(span) ? 0 : span.end - span.begin;
}

// The caller drops it. NULL if none like the old one is there.
static MemoryAllocation *allocation_for(const Device *device, const KeptTouch *kept) {
    MemoryAllocation *allocation = memory_find(device->space, kept->address);
    if (allocation && !allocation->is_freed && allocation->address == kept->address &&
        allocation->size_bytes == kept->size_bytes)
        return allocation;
    memory_drop(allocation);
    return NULL;
}

static uint64_t hash_marks(uint64_t hash, const MemoryAllocation *allocation, const ExecTouch *touch) {
    MemorySpan rest = memory_span_join(touch->read, touch->written), run;
    for (; !memory_span_is_empty(rest) && !memory_span_is_empty(run = memory_find_unset(allocation, rest));
         rest.begin = run.end)
        hash = hash_mix(hash_mix(hash + allocation->address, run.begin), run.end);
    return hash;
}

static bool take_digest(const Device *device, const Repeat *repeat, uint64_t previous_command,
                        RepeatTrial *trial) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset_withSeed(&state, previous_command);
    for (const KeptTouch *kept = repeat->touches; kept < repeat->touches + repeat->touch_count; kept++) {
        MemoryAllocation *allocation = allocation_for(device, kept);
        if (!allocation)
            return false;
        MemorySpan span = memory_span_join(kept->touch.read, kept->touch.written);
        if (span_bytes(span))
            XXH3_128bits_update(&state, allocation->bytes + span.begin, span_bytes(span));
        trial->marks = hash_marks(trial->marks, allocation, &kept->touch);
        memory_drop(allocation);
    }
    XXH3_128bits_update(&state, &trial->marks, sizeof trial->marks);
    trial->digest = XXH3_128bits_digest(&state);
    return true;
}

static void *copy_of(const void *bytes, size_t size_bytes) {
    return bytes && size_bytes ? memcpy(alloc_resize(NULL, 1, size_bytes), bytes, size_bytes) : NULL;
}

// The copy has no bits until they are its own, so that it can be released at any point.
static void copy_touch(ExecTouch *to, const ExecTouch *from, MemoryAllocation *allocation) {
    *to = *from;
    to->allocation = allocation;
    to->read_coverage.bits = to->written_coverage.bits = NULL;
    to->read_coverage.bits =
        copy_of((const void *)from->read_coverage.bits, bitmap_bytes(span_bytes(from->read)));
    to->written_coverage.bits =
        copy_of((const void *)from->written_coverage.bits, bitmap_bytes(span_bytes(from->written)));
}

// All but the touches, into a zeroed outcome.
static void copy_outcome(LaunchOutcome *to, const LaunchOutcome *from) {
    *to = (LaunchOutcome){.program = from->program, from->is_checked, from->is_timed, from->timing};
    to->timing.instrs = NULL;
    to->timing.instrs = copy_of(from->timing.instrs, from->timing.instr_count * sizeof(TimingStats));
    to->result = (ExecResult){.is_print_cut = from->result.is_print_cut,
                              .has_global_race = from->result.has_global_race,
                              .is_complete = true,
                              .warp_instructions = from->result.warp_instructions,
                              .lane_instructions = from->result.lane_instructions};
    findings_merge(&to->result.findings, &from->result.findings);
    if (from->result.printed.length)
        text_append(&to->result.printed, from->result.printed.bytes, from->result.printed.length);
}

bool repeats_reuse(const LaunchRuns *runs, RepeatTrial *trial, LaunchOutcome *outcome) {
    Device *device = runs->device;
    uint64_t previous_command = device->last_command;
    *trial = (RepeatTrial){0};
    device->last_command = device->options.serves_cuda ? key_of(runs->report->launch) : 0;
    if (!may_be_reused(runs))
        return false;
    trial->key = device->last_command;
    const Repeat *repeat = find(device->repeats, trial->key);
    trial->has_digest = repeat && take_digest(device, repeat, previous_command, trial);
    if (!trial->has_digest || !repeat->has_outcome || !XXH128_isEqual(trial->digest, repeat->digest))
        return false;
    copy_outcome(outcome, &repeat->outcome);
    ExecTouch *touches = outcome->result.touches.items =
        alloc_zeroed(repeat->touch_count + 1, sizeof *touches);
    for (uint32_t i = 0; i < repeat->touch_count; i++) {
        outcome->result.touches.count++;
        copy_touch(&touches[i], &repeat->touches[i].touch, allocation_for(device, &repeat->touches[i]));
    }
    for (uint32_t i = 0; i < repeat->touch_count; i++) {
        if (repeat->touches[i].written)
            memcpy(touches[i].allocation->bytes + touches[i].written.begin, repeat->touches[i].written,
                   span_bytes(touches[i].written));
    }
    return true;
}

// After an error the outcome may depend on memory that was not reached. And in memory that the host shares,
// bytes between those that were written may be another thread's.
static bool is_worth_keeping(const ExecResult *result, uint64_t *written_bytes) {
    uint64_t touched_bytes = 0;
    LIST_EACH (touch, result->touches) {
        if (touch->allocation->traits.is_host_visible && span_bytes(touch->written) &&
            !touch->written_coverage.is_dense)
            return false;
        touched_bytes += span_bytes(memory_span_join(touch->read, touch->written));
        *written_bytes += span_bytes(touch->written);
    }
    return result->is_complete && !findings_have_error(&result->findings) &&
           result->touches.count <= MAX_TOUCHES && result->warp_instructions >= LEAST_WARP_INSTRUCTIONS &&
           *written_bytes <= MAX_KEPT_BYTES &&
           touched_bytes / MOST_BYTES_PER_LANE_INSTRUCTION <= result->lane_instructions;
}

// Whether the digest covered all that the launch then touched, and the launch set no byte for the first time.
static bool was_foreseen(const Repeat *repeat, const RepeatTrial *trial, const ExecResult *result) {
    if (!trial->has_digest || repeat->touch_count != result->touches.count)
        return false;
    uint64_t marks = 0;
    for (uint32_t i = 0; i < repeat->touch_count; i++) {
        const ExecTouch *old = &repeat->touches[i].touch, *touch = &result->touches.items[i];
        if (repeat->touches[i].address != touch->allocation->address ||
            memcmp(&old->read, &touch->read, sizeof old->read) != 0 ||
            memcmp(&old->written, &touch->written, sizeof old->written) != 0)
            return false;
        marks = hash_marks(marks, touch->allocation, touch);
    }
    return marks == trial->marks;
}

static Repeat *least_used(Repeats *repeats, bool must_keep_bytes) {
    Repeat *least = NULL;
    for (Repeat *repeat = repeats->all; repeat < repeats->all + REPEAT_COUNT; repeat++) {
        if ((!must_keep_bytes || repeat->kept_bytes) && (!least || repeat->last_use < least->last_use))
            least = repeat;
    }
    return least;
}

void repeats_keep(const LaunchRuns *runs, const RepeatTrial *trial, const LaunchOutcome *outcome) {
    const ExecResult *result = &outcome->result;
    uint64_t written_bytes = 0;
    if (!trial->key || !is_worth_keeping(result, &written_bytes))
        return;
    if (!runs->device->repeats)
        runs->device->repeats = alloc_zeroed(1, sizeof(Repeats));
    Repeats *repeats = runs->device->repeats;
    Repeat *repeat = find(repeats, trial->key);
    bool keeps_outcome = repeat && was_foreseen(repeat, trial, result);
    repeat = repeat ? repeat : least_used(repeats, false);
    forget(repeats, repeat);
    while (keeps_outcome && repeats->kept_bytes + written_bytes > MAX_KEPT_BYTES)
        forget(repeats, least_used(repeats, true));
    LIST_EACH (touch, result->touches) {
        KeptTouch *kept = &repeat->touches[repeat->touch_count++];
        *kept = (KeptTouch){.address = touch->allocation->address, touch->allocation->size_bytes};
        copy_touch(&kept->touch, touch, NULL);
        if (keeps_outcome && span_bytes(touch->written))
            kept->written =
                copy_of(touch->allocation->bytes + touch->written.begin, span_bytes(touch->written));
    }
    if (keeps_outcome) {
        copy_outcome(&repeat->outcome, outcome);
        repeats->kept_bytes += repeat->kept_bytes = written_bytes;
    }
    repeat->has_outcome = keeps_outcome;
    repeat->digest = trial->digest;
    repeat->key = trial->key;
    repeat->last_use = ++repeats->use_count;
}
