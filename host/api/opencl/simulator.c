#include "host/api/opencl/simulator.h"

#include <pthread.h>
#include <string.h>
#include <xxhash.h>

#include "base/bits.h"
#include "base/os/os.h"
#include "base/version.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/log.h"
#include "host/device/numeric.h"

// OpenCL 1.2 lets one object take a quarter of the memory, and at least this.
#define LEAST_OBJECT_LIMIT_BYTES (UINT64_C(128) << 20)

// A checksum of the library's code, which mk/icd.mk adds.
extern const char icd_build_id[];

static Simulator instance;
static Arena arena;
static bool has_started;
static Pool *pool;

const Simulator *const simulator = &instance;

// Libraries cache binaries by this string, so it covers all that changes them.
static const char *driver_version(const char *build_options) {
    const char *version = arena_format(&arena, "%s+%s", SIMT_VERSION, icd_build_id);
    return build_options ? arena_format(&arena, "%s.%x", version,
                                        (unsigned)XXH3_64bits(build_options, strlen(build_options)))
                         : version;
}

// The parent's workers do not exist in the child, so their pool cannot even be destroyed.
static void abandon_pool(void) {
    pool = NULL;
}

static void start(void) {
    const LaunchOptions *options = &instance.setup.options.launch;
    Error error;
    if (!environment_read(&instance.setup, &arena, &error) || !journal_join(&instance.journal, &error)) {
        log_line("the platform is not available: %s", error.message);
        return;
    }
    uint64_t memory_bytes = MIN(launch_options_memory_limit(options), 4 * EXEC_MAX_BUFFER_BYTES);
    instance.memory_bytes = memory_bytes;
    instance.max_object_bytes = MAX(memory_bytes / 4, MIN(memory_bytes, LEAST_OBJECT_LIMIT_BYTES));
    instance.max_constant_bytes = MIN(instance.setup.gpu.max_constant_bytes, instance.max_object_bytes);
    instance.device_name = arena_format(&arena, "simt %s", instance.setup.gpu.name);
    instance.driver_version = driver_version(options->build_options.text);
    instance.has_compiler = source_language_available(source_language(SOURCE_OPENCL_C), &error);
    lock_across_forks();
    pthread_atfork(NULL, NULL, abandon_pool);
    has_started = true;
}

bool simulator_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    NumericState saved = numeric_enter();
    pthread_once(&once, start);
    numeric_leave(&saved);
    return has_started;
}

Pool *simulator_pool(void) {
    uint64_t threads = instance.setup.options.launch.threads;
    if (!pool)
        pool = pool_create(threads ? (unsigned)threads : os_core_count());
    return pool;
}

double simulator_transfer_us(size_t read_bytes, size_t written_bytes) {
    const Gpu *gpu = &instance.setup.gpu;
    double time_ns =
        (double)read_bytes / gpu->dram_read_gb_per_s + (double)written_bytes / gpu->dram_write_gb_per_s;
    return gpu->launch_us + time_ns / 1000;
}
