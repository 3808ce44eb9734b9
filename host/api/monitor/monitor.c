#include "host/api/monitor/monitor.h"

#include "base/bits.h"
#include "base/clock.h"
#include "host/api/monitor/observer.h"

enum { MAX_REPEATS = 3, MAX_LINE_BYTES = 2048 };

bool monitor_start(Monitor *monitor, Error *error) {
    ProgramSetup *setup = &monitor->setup;
    if (!environment_read(setup, &monitor->arena, error) || !journal_join(&monitor->journal, error))
        return false;
    pthread_mutex_init(&monitor->mutex, NULL);
    monitor->journal.counts->is_cuda |= monitor->serves_cuda;
    setup->settings.l2 = LAUNCH_L2_DEVICE;
    monitor->memory_bytes = launch_options_memory_limit(&setup->options.launch);
    DeviceOptions options = {.gpu = setup->gpu,
                             .thread_count = (unsigned)setup->options.launch.threads,
                             .memory_bytes = monitor->memory_bytes,
                             .checks_commands = !setup->settings.no_check,
                             .no_timing = setup->settings.no_timing,
                             .serves_cuda = monitor->serves_cuda,
                             .observer = monitor_observer(monitor)};
    monitor->device = device_create(&options, error);
    return monitor->device != NULL;
}

// One write, so that the lines of different threads do not mix.
void monitor_say(const char *format, ...) {
    char line[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "simt: %s\n", line);
}

// Returns how often the key has come, this time included. It takes no lock, so a fork cannot leave one held.
static uint64_t count_cause(Monitor *monitor, uint64_t key) {
    for (uint64_t probe = key; probe != key + MONITOR_MAX_CAUSES; probe++) {
        uint64_t found = 0, slot = probe % MONITOR_MAX_CAUSES;
        if (atomic_compare_exchange_strong(&monitor->failed_calls[slot].key, &found, key) || found == key)
            return ++monitor->failed_calls[slot].count;
    }
    return 1;
}

void monitor_note_failed_call(Monitor *monitor, const char *call_name, const char *cause, const char *line) {
    if (monitor->journal.counts)
        monitor->journal.counts->failed_calls++;
    uint64_t count = count_cause(monitor, hash_mix((uintptr_t)call_name, (uintptr_t)cause) | 1);
    if (count <= MAX_REPEATS && !monitor->setup.options.no_api_errors)
        monitor_say("%s%s", line, count == MAX_REPEATS ? " (no more of these are shown)" : "");
}

void monitor_note_build(Monitor *monitor, double start) {
    monitor->journal.counts->build_microseconds += (uint64_t)((clock_seconds() - start) * 1e6);
}
