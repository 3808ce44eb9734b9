#include "host/api/opencl/simulator.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/bits.h"
#include "base/version.h"
#include "host/api/opencl/lock.h"
#include "host/device/numeric.h"

// OpenCL 1.2 lets one object take a quarter of the memory, and at least this.
#define LEAST_OBJECT_LIMIT_BYTES (UINT64_C(128) << 20)

// A checksum of the library's code, which mk/icd.mk adds.
extern const char icd_build_id[];

static Simulator instance;
static Arena arena;
static bool has_started;

Simulator *const simulator = &instance;

// Libraries cache binaries by this string, so it covers all that changes them.
static const char *driver_version(const char *build_options) {
    const char *version = arena_format(&arena, "%s+%s", SIMT_VERSION, icd_build_id);
    return build_options ? arena_format(&arena, "%s.%x", version,
                                        (unsigned)XXH3_64bits(build_options, strlen(build_options)))
                         : version;
}

static void finish(void) {
    device_finish(instance.monitor.device);
}

static void try_to_start(void *error) {
    Monitor *monitor = &instance.monitor;
    if (!monitor_start(monitor, error))
        return;
    const Gpu *gpu = &monitor->setup.gpu;
    instance.max_object_bytes =
        MAX(monitor->memory_bytes / 4, MIN(monitor->memory_bytes, LEAST_OBJECT_LIMIT_BYTES));
    instance.max_constant_bytes = MIN(gpu->max_constant_bytes, instance.max_object_bytes);
    instance.device_name = arena_format(&arena, "simt %s", gpu->name);
    instance.driver_version = driver_version(monitor->setup.options.launch.build_options.text);
    instance.has_compiler = source_language_available(source_language(SOURCE_OPENCL_C), error);
    lock_across_forks();
    atexit(finish);
    has_started = true;
}

static void start(void) {
    Error error;
    if (!numeric_catch(try_to_start, &error, &error) || !has_started)
        monitor_say("the platform is not available: %s", error.message);
}

bool simulator_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return has_started;
}
