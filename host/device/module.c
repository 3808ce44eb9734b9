#include "host/device/module.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/list.h"
#include "base/pool.h"
#include "base/prefix.h"
#include "base/thread.h"
#include "frontend/source/fatbin.h"

typedef struct {
    uint32_t kernel_index;
    FrontendTarget target;
    IsaProgram *program;
} Compiled;

// The mutex guards all of a build.
typedef struct {
    pthread_mutex_t mutex;
    FrontendModule *frontend;
    LIST(Compiled) compiled;
} Build;

struct LaunchModule {
    Arena arena;
    uint64_t serial;
    SourceRequest request;
    bool optimizes; // false under -cl-opt-disable
    Build builds[LAUNCH_BUILD_COUNT];
    LaunchBuild serving[LAUNCH_BUILD_COUNT]; // one build serves for both where they would be the same
    IsaSignature *kernels;
    uint32_t kernel_count, unlisted_count; // those of a fat binary's variables come last
    Text left_out;
};

// Work that is done once for each build.
typedef struct {
    LaunchModule *module;
    LaunchBuilds wanted;
    uint32_t kernel_index;
    const FrontendTarget *targets;
    SourceOutput *outputs[LAUNCH_BUILD_COUNT];
    bool has_failed[LAUNCH_BUILD_COUNT];
    Error errors[LAUNCH_BUILD_COUNT];
} BuildWork;

static void destroy_pool(void *pool) {
    pool_destroy(pool);
}

static bool for_both_builds(BuildWork *work, PoolJob *job, Error *error) {
    Pool *pool = pool_create(count_bits(work->wanted));
    Cleanup owned;
    cleanup_push(&owned, destroy_pool, pool);
    pool_for_each(pool, LAUNCH_BUILD_COUNT, 1, job, work);
    cleanup_run(&owned);
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++) {
        if (work->has_failed[build])
            return error_set_as(error, work->errors[build].code, "%s", work->errors[build].message);
    }
    return true;
}

static LaunchModule *create_module(void) {
    static atomic_uint_fast64_t count;
    LaunchModule *module = alloc_zeroed(1, sizeof *module);
    module->serial = ++count;
    module->optimizes = true;
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++) {
        pthread_mutex_init(&module->builds[build].mutex, NULL);
        module->serving[build] = build;
    }
    return module;
}

static const char *copy_string(Arena *arena, const char *text) {
    return text ? arena_string(arena, text) : NULL;
}

static SourceRequest copy_request(Arena *arena, const SourceRequest *request) {
    SourceRequest copy = *request;
    copy.path = copy_string(arena, request->path);
    copy.options = copy_string(arena, request->options);
    copy.entry = copy_string(arena, request->entry);
    if (request->text)
        copy.text =
            memcpy(arena_alloc(arena, request->text_bytes + 1, 1), request->text, request->text_bytes);
    SourceHeader *headers = ARENA_NEW(arena, SourceHeader, request->header_count);
    for (uint32_t i = 0; i < request->header_count; i++)
        headers[i] = (SourceHeader){copy_string(arena, request->headers[i].name),
                                    copy_string(arena, request->headers[i].text)};
    copy.headers = headers;
    return copy;
}

static bool load_build(LaunchModule *module, LaunchBuild build, SourceOutput *output, Error *error) {
    SourceRequest request = module->request;
    request.optimize = build == LAUNCH_OPTIMIZED;
    if (module->builds[build].frontend)
        return true;
    if (!request.path)
        return error_set(error, "the kernel is known only by its signature, and cannot be compiled");
    module->builds[build].frontend = source_load(&request, output, error);
    return module->builds[build].frontend != NULL;
}

static void load_job(void *context, uint64_t build, unsigned worker) {
    (void)worker;
    BuildWork *work = context;
    if (work->wanted >> build & 1)
        work->has_failed[build] =
            !load_build(work->module, build, work->outputs[build], &work->errors[build]);
}

// Copies, so that they can be read while another thread compiles.
static void copy_signatures(LaunchModule *module) {
    const FrontendModule *frontend = module->builds[LAUNCH_AS_WRITTEN].frontend;
    if (!frontend)
        frontend = module->builds[LAUNCH_OPTIMIZED].frontend;
    uint32_t count = frontend_kernel_count(frontend);
    module->kernel_count = module->unlisted_count = 0;
    module->kernels = ARENA_NEW(&module->arena, IsaSignature, count);
    for (uint32_t i = 0; i < count; i++) {
        const IsaSignature *kernel = frontend_kernel(frontend, i);
        bool is_listed = !starts_with(kernel->symbol, FATBIN_VARIABLE_KERNEL);
        module->kernels[is_listed ? module->kernel_count++ : count - ++module->unlisted_count] =
            isa_signature_copy(&module->arena, kernel);
    }
}

LaunchModule *launch_module_open(const SourceRequest *request, LaunchBuilds builds, SourceOutput *output,
                                 Error *error) {
    const SourceLanguage *language = source_language_of(request->path);
    LaunchModule *module = create_module();
    module->request = copy_request(&module->arena, request);
    module->optimizes = !request->options || !strstr(request->options, "-cl-opt-disable");
    if (!module->optimizes || !language || !language->has_two_builds) {
        module->serving[LAUNCH_OPTIMIZED] = LAUNCH_AS_WRITTEN;
        builds = 1U << LAUNCH_AS_WRITTEN;
    }
    BuildWork work = {.module = module, .wanted = builds ? builds : 1U << LAUNCH_OPTIMIZED};
    SourceOutput unwanted = {0};
    output = output ? output : &unwanted;
    work.outputs[work.wanted >> LAUNCH_OPTIMIZED ? LAUNCH_OPTIMIZED : LAUNCH_AS_WRITTEN] = output;
    bool is_loaded = for_both_builds(&work, load_job, error);
    text_append(&module->left_out, text_string(&output->left_out), output->left_out.length);
    source_output_release(&unwanted);
    if (!is_loaded) {
        launch_module_destroy(module);
        return NULL;
    }
    copy_signatures(module);
    return module;
}

LaunchModule *launch_module_adopt(FrontendModule *as_written, FrontendModule *optimized) {
    LaunchModule *module = create_module();
    module->builds[LAUNCH_AS_WRITTEN].frontend = as_written;
    module->builds[LAUNCH_OPTIMIZED].frontend = optimized;
    if (!as_written)
        module->serving[LAUNCH_AS_WRITTEN] = LAUNCH_OPTIMIZED;
    if (!optimized)
        module->serving[LAUNCH_OPTIMIZED] = LAUNCH_AS_WRITTEN;
    copy_signatures(module);
    return module;
}

LaunchModule *launch_module_describe(const IsaSignature *kernels, uint32_t count) {
    LaunchModule *module = create_module();
    module->kernel_count = count;
    module->kernels = ARENA_NEW(&module->arena, IsaSignature, count);
    for (uint32_t i = 0; i < count; i++)
        module->kernels[i] = isa_signature_copy(&module->arena, &kernels[i]);
    return module;
}

void launch_module_destroy(LaunchModule *module) {
    if (!module)
        return;
    for (Build *build = module->builds; build < module->builds + LAUNCH_BUILD_COUNT; build++) {
        LIST_EACH (compiled, build->compiled)
            isa_program_destroy(compiled->program);
        free(build->compiled.items);
        if (build->frontend)
            frontend_module_destroy(build->frontend);
        pthread_mutex_destroy(&build->mutex);
    }
    text_release(&module->left_out);
    arena_release(&module->arena);
    free(module);
}

uint32_t launch_symbol_count(const LaunchModule *module) {
    return module->kernel_count + module->unlisted_count;
}

uint64_t launch_module_serial(const LaunchModule *module) {
    return module->serial;
}

uint32_t launch_kernel_count(const LaunchModule *module) {
    return module->kernel_count;
}

const IsaSignature *launch_kernel(const LaunchModule *module, uint32_t index) {
    return &module->kernels[index];
}

bool launch_find_symbol(const LaunchModule *module, const char *symbol, uint32_t *index) {
    for (*index = 0; *index < module->kernel_count + module->unlisted_count; ++*index) {
        if (strcmp(module->kernels[*index].symbol, symbol) == 0)
            return true;
    }
    return false;
}

const Text *launch_kernels_left_out(const LaunchModule *module) {
    return &module->left_out;
}

bool launch_kernel_templates(const LaunchModule *module, Text *lines, Error *error) {
    SourceRequest request = module->request;
    request.entry = NULL;
    return !request.path || source_list_templates(&request, lines, error);
}

bool launch_module_specialize(LaunchModule *module, uint32_t id, uint64_t bits, Error *error) {
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++) {
        if (module->serving[build] != build)
            continue;
        if (!load_build(module, build, NULL, error) ||
            !frontend_specialize(module->builds[build].frontend, id, bits, error))
            return false;
    }
    copy_signatures(module);
    return true;
}

static const IsaProgram *find_compiled(const Build *build, uint32_t kernel_index,
                                       const FrontendTarget *target) {
    LIST_EACH (compiled, build->compiled) {
        if (compiled->kernel_index == kernel_index && frontend_same_target(&compiled->target, target))
            return compiled->program;
    }
    return NULL;
}

// The builds need not list their kernels in one order.
static IsaProgram *compile_symbol(FrontendModule *frontend, const char *symbol, const FrontendTarget *target,
                                  Error *error) {
    for (uint32_t i = 0; i < frontend_kernel_count(frontend); i++) {
        if (strcmp(frontend_kernel(frontend, i)->symbol, symbol) == 0)
            return frontend_compile(frontend, i, target, error);
    }
    error_set(error, "the kernel %s is in only one of the source's two builds", symbol);
    return NULL;
}

static const IsaProgram *compile(LaunchModule *module, LaunchBuild index, uint32_t kernel_index,
                                 const FrontendTarget *target, Error *error) {
    Build *build = &module->builds[index];
    if (!load_build(module, index, NULL, error))
        return NULL;
    FrontendTarget effective = *target;
    effective.optimize &= module->optimizes;
    IsaProgram *program =
        compile_symbol(build->frontend, module->kernels[kernel_index].symbol, &effective, error);
    if (program)
        LIST_PUSH(NULL, build->compiled, (Compiled){kernel_index, *target, program});
    return program;
}

// LLVM's optimiser has relied on `restrict`, so a launch that breaks the promise gets only our own passes.
static LaunchBuild build_for(const LaunchModule *module, const FrontendTarget *target) {
    return module
        ->serving[target->optimize && !target->ignores_restrict ? LAUNCH_OPTIMIZED : LAUNCH_AS_WRITTEN];
}

// Without an error to fill in, it only looks.
static const IsaProgram *get_program(LaunchModule *module, uint32_t kernel_index,
                                     const FrontendTarget *target, Error *error) {
    LaunchBuild index = build_for(module, target);
    Build *build = &module->builds[index];
    Cleanup locked;
    thread_lock(&build->mutex, &locked);
    const IsaProgram *program = find_compiled(build, kernel_index, target);
    if (!program && error)
        program = compile(module, index, kernel_index, target, error);
    cleanup_run(&locked);
    return program;
}

const IsaProgram *launch_module_program(LaunchModule *module, uint32_t kernel_index,
                                        const FrontendTarget *target, Error *error) {
    return get_program(module, kernel_index, target, error);
}

bool launch_module_dump_ir(LaunchModule *module, uint32_t kernel_index, const FrontendTarget *target,
                           const char *after, Text *text, Error *error) {
    if (!get_program(module, kernel_index, target,
                     error)) // which loads the build, and finds the kernel in it
        return false;
    Build *build = &module->builds[build_for(module, target)];
    FrontendTarget effective = *target;
    effective.optimize &= module->optimizes;
    uint32_t index = 0;
    pthread_mutex_lock(&build->mutex);
    while (strcmp(frontend_kernel(build->frontend, index)->symbol, module->kernels[kernel_index].symbol) != 0)
        index++;
    bool is_dumped = frontend_dump_ir(build->frontend, index, &effective, after, text, error);
    pthread_mutex_unlock(&build->mutex);
    return is_dumped;
}

static void compile_job(void *context, uint64_t build, unsigned worker) {
    (void)worker;
    BuildWork *work = context;
    work->has_failed[build] =
        !get_program(work->module, work->kernel_index, &work->targets[build], &work->errors[build]);
}

bool launch_module_compile_both(LaunchModule *module, uint32_t kernel_index,
                                const FrontendTarget targets[LAUNCH_BUILD_COUNT], Error *error) {
    LaunchBuilds missing = 0;
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++)
        missing |= get_program(module, kernel_index, &targets[build], NULL) ? 0 : 1U << build;
    if (!missing)
        return true;
    BuildWork work = {.module = module, .wanted = missing, .kernel_index = kernel_index, .targets = targets};
    return for_both_builds(&work, compile_job, error);
}
