// From one source to an object file. A .cu or .hip file is read three times, side by side: once by clang's
// host pass, and once for each build of its device code. The host pass therefore cannot be given the device
// code. It embeds a placeholder, and objcopy then puts the fat binary in its place. For relocatable code the
// placeholder stays, as a reference to what a device link will make, and the unit's code goes into a section
// that the host's linker drops.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/pool.h"
#include "frontend/source/cuda_clang.h"
#include "frontend/source/cuda_options.h"
#include "host/tools/cc/job.h"

#define EMBEDDED_SECTION ".hip_fatbin"
#define RELOCATABLE_SECTION ".simt_relocatable"

enum { MAX_REPAIR_ROUNDS = 32 };

static void add_files(Job *job, const char *output) {
    Phase phase = job->command->phase;
    if (phase != PHASE_DEPENDENCIES)
        ADD(job, phase == PHASE_PREPROCESS ? "-E" : "-c");
    ADD(job, job->source->text);
    if (output)
        ADD(job, "-o", output);
}

static bool compile_host_source(Job *job, Error *error) {
    const char *standard = job->command->standard;
    bool is_cxx = job->source->kind == INPUT_CXX;
    ADD(job, job->toolchain->host_compiler, "-x", is_cxx ? "c++" : "c");
    if (standard && is_cxx == (strstr(standard, "++") != NULL))
        ADD(job, FORMAT(job, "-std=%s", standard));
    job_add_host_options(job);
    add_files(job, job->output);
    return toolchain_run(job->toolchain, job->host_words, NULL, error);
}

// CUDA and HIP

static void plan_host_pass(Job *job) {
    ADD(job, job->toolchain->clang, CUDA_CLANG_DIALECT, "--cuda-host-only", "-fno-crash-diagnostics",
        "-Wno-unused-command-line-argument", "-Wno-ignored-optimization-argument", "-Xclang",
        FORMAT(job, "-cuid=%s", job->unit), "-include", "simt/simt.cuh");
    if (job->source->kind == INPUT_HIP)
        ADD(job, "-D__SIMT_HIP", "-include", "simt/hip.cuh");
    if (job->command->is_relocatable)
        ADD(job, "-Xclang", "-fgpu-rdc",
            FORMAT(job, "-D__SIMT_DEVICE_LINK=" DEVICE_LINK_SYMBOL "%s", job->unit));
    job_add_host_options(job);
}

// It has an arena of its own, as it runs beside the device pass.
static bool run_host_pass(Job *job, Error *error) {
    Repairs *repairs = &job->repairs;
    for (unsigned round = 0;; round++) {
        StringList words = {0};
        words_add(&repairs->arena, &words, job->host_words.items, job->host_words.count);
        LIST_EACH (remap, repairs->remaps)
            WORDS_ADD(&repairs->arena, &words, "-Xclang", "-remap-file", "-Xclang", *remap);
        text_release(&job->host_log);
        if (toolchain_run(job->toolchain, words, &job->host_log, error))
            return true;
        if (round == MAX_REPAIR_ROUNDS || !repairs_apply(repairs, text_string(&job->host_log)))
            break;
    }
    // At once, since the device pass may take long to give up on the same errors.
    diagnostics_print(text_string(&job->host_log), "");
    return false;
}

static void run_pass(void *context, uint64_t pass, unsigned worker) {
    (void)worker;
    Job *job = context;
    Error *error = &job->errors[pass];
    job->has_passed[pass] =
        pass == HOST_PASS ? run_host_pass(job, error)
                          : job->command->is_dry_run || fatbin_compile(&job->request, &job->device, error);
}

static bool run_passes(Job *job, bool has_host_pass, Error *error) {
    job->request = (FatbinRequest){.source = {.path = job->source->text, .options = job_device_options(job)},
                                   .is_hip = job->source->kind == INPUT_HIP,
                                   .unit = job->command->is_relocatable ? job->unit : NULL,
                                   .max_registers = job->command->max_registers};
    if (job->command->is_verbose ||
        job->command->is_dry_run) // CMake takes its default architecture from this
        fprintf(stderr, "#$ # the device code of %s, for -arch compute_%u, with%s\n", job->source->text,
                cuda_architecture_of(&job->arena, "", job->request.source.options),
                job->request.source.options);
    if (has_host_pass) {
        Pool *pool = pool_create(PASS_COUNT);
        pool_for_each(pool, PASS_COUNT, 1, run_pass, job);
        pool_destroy(pool);
    } else {
        job->has_passed[HOST_PASS] = true;
        run_pass(job, DEVICE_PASS, 0);
    }
    if (job->has_passed[HOST_PASS] && job->repairs.remaps.count) {
        job->request.remaps = job->repairs.remaps;
        source_output_release(&job->device);
        run_pass(job, DEVICE_PASS, 0);
    }
    if (job->has_passed[HOST_PASS] && !job->command->hides_warnings)
        diagnostics_print(text_string(&job->host_log),
                          job->has_passed[DEVICE_PASS] ? text_string(&job->device.log) : "");
    for (unsigned pass = 0; pass < PASS_COUNT; pass++) {
        if (!job->has_passed[pass])
            return error_set_as(error, job->errors[pass].code, "%s", job->errors[pass].message);
    }
    return !job->command->shows_resources || job->command->is_relocatable || job->command->is_dry_run ||
           resources_print(&job->device.code, error);
}

// The parallel regions that clang makes are LLVM's library's. A program may be linked with GCC's too, which
// would answer omp_get_thread_num wrongly in them. So each such call gets the version that only LLVM's has.
static void bind_to_openmp(Job *job, const Text *object, StringList *words) {
    static const char start[] = "\0omp_";
    const char *end = object->bytes + object->length;
    for (const char *at = text_string(object);
         object->length && (at = memmem(at, (size_t)(end - at), start, sizeof start - 1));) {
        at++;
        if (strstr(" get set ini des uns tes in_ ", FORMAT(job, " %.3s ", at + strlen("omp_"))))
            strings_add_once(&job->arena, words, FORMAT(job, "--redefine-sym=%s=%s@VERSION", at, at));
    }
}

// clang's HIP mode calls HIP's names for <<<...>>>.
static bool embed(Job *job, const char *object, Error *error) {
    const char *image = FORMAT(job, "%s" FATBIN_ENDING, job->stem);
    const char *launch = job->command->is_per_thread      ? "cudaLaunchKernel_ptsz"
                         : job->source->kind == INPUT_HIP ? "hipLaunchKernel"
                                                          : "cudaLaunchKernel";
    Text bytes = {0};
    bool is_ready = file_write(image, text_string(&job->device.code), job->device.code.length, error) &&
                    (job->command->is_dry_run || file_read(object, SIZE_MAX / 2, &bytes, error));
    // clang embeds nothing for a file without kernels and variables.
    bool has_placeholder =
        memmem(text_string(&bytes), bytes.length, job->placeholder.bytes, job->placeholder.length);
    StringList words = {0};
    WORDS_ADD(&job->arena, &words, "objcopy",
              "--redefine-sym=__hipPushCallConfiguration=__cudaPushCallConfiguration",
              "--redefine-sym=__hipPopCallConfiguration=__cudaPopCallConfiguration",
              FORMAT(job, "--redefine-sym=hipLaunchKernel=%s", launch));
    if (job->command->is_relocatable)
        WORDS_ADD(&job->arena, &words, FORMAT(job, "--add-section=" RELOCATABLE_SECTION "=%s", image),
                  "--set-section-flags=" RELOCATABLE_SECTION "=readonly,exclude");
    else if (has_placeholder)
        WORDS_ADD(&job->arena, &words, FORMAT(job, "--update-section=" EMBEDDED_SECTION "=%s", image));
    if (job->command->uses_openmp && job->toolchain->openmp_folder)
        bind_to_openmp(job, &bytes, &words);
    text_release(&bytes);
    WORDS_ADD(&job->arena, &words, object, job->output);
    return is_ready && toolchain_run(job->toolchain, words, NULL, error);
}

static bool make_object(Job *job, Error *error) {
    const char *placeholder = FORMAT(job, "%s.placeholder", job->stem),
               *object = FORMAT(job, "%s.host.o", job->stem);
    Fatbin reference = {.kind = FATBIN_REFERENCE, .name = job->source->text};
    LIST_PUSH(&job->arena, reference.units, job->unit);
    fatbin_write(&reference, &job->placeholder);
    plan_host_pass(job);
    ADD(job, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", placeholder);
    add_files(job, object);
    return file_write(placeholder, job->placeholder.bytes, job->placeholder.length, error) &&
           run_passes(job, true, error) && embed(job, object, error);
}

// The host pass runs only to list the dependencies.
static bool make_module(Job *job, Error *error) {
    plan_host_pass(job);
    ADD(job, "-E", "-w", job->source->text, "-o", "/dev/null");
    if (!run_passes(job, job->command->dependency_mode != NULL, error))
        return false;
    Text text = {0};
    if (job->command->phase == PHASE_PTX)
        fatbin_write_text(&job->device.code, &text);
    const Text *module = text.length ? &text : &job->device.code;
    bool is_written =
        job->command->is_dry_run || file_write(job->output, module->bytes, module->length, error);
    text_release(&text);
    return is_written;
}

// The same file may be compiled into one program more than once, with other macros.
static const char *unit_name(Job *job) {
    char *path = realpath(job->source->text, NULL);
    const char *key = FORMAT(job, "%s\n%s\n%s", path ? path : job->source->text, job_device_options(job),
                             job->command->phase >= PHASE_COMPILE && job->output ? job->output : "");
    free(path);
    return FORMAT(job, "%016" PRIx64, XXH64(key, strlen(key), 0));
}

static bool compile_device_source(Job *job, Error *error) {
    Phase phase = job->command->phase;
    if (input_has_device_code(job->source))
        job_read_names(job);
    job->unit = unit_name(job);
    if (phase == PHASE_PREPROCESS || phase == PHASE_DEPENDENCIES) {
        plan_host_pass(job);
        add_files(job, job->output);
        return toolchain_run(job->toolchain, job->host_words, NULL, error);
    }
    if (phase > PHASE_COMPILE)
        return make_module(job, error);
    if (job->command->uses_openmp && !job->toolchain->openmp_folder && !job->command->hides_warnings)
        fprintf(
            stderr,
            "simt-cc: warning: without LLVM's OpenMP library, the parallel regions of %s run on one thread; "
            "on Debian or Ubuntu: sudo apt install libomp-dev\n",
            job->source->text);
    return make_object(job, error);
}

bool compile_source(const Toolchain *toolchain, const Input *source, uint32_t number, const char *output,
                    Error *error) {
    Job job = {.toolchain = toolchain, .command = toolchain->command, .source = source, .output = output};
    job.repairs.stem = job.stem = FORMAT(&job, "%s/%u", toolchain->scratch, number);
    Phase phase = job.command->phase;
    bool is_made = input_has_device_code(source) ? compile_device_source(&job, error)
                   : phase > PHASE_COMPILE && phase < PHASE_PREPROCESS
                       ? error_set(error, "%s has no device code; -x cu takes it as CUDA", source->text)
                       : compile_host_source(&job, error);
    source_output_release(&job.device);
    text_release(&job.host_log);
    text_release(&job.placeholder);
    arena_release(&job.repairs.arena);
    arena_release(&job.arena);
    return is_made;
}
