// Modules, their kernels and variables, and what a kernel takes.
#include <string.h>

#include "base/bits.h"
#include "base/thread.h"
#include "host/api/simt/handles.h"
#include "host/device/kernel_choice.h"
#include "host/device/signature_text.h"
#include "host/launch/data/record.h"
#include "host/launch/plan/build_options.h"
#include "host/launch/plan/plan.h"

static void destroy_module(Handle *handle) {
    simt_module *module = (simt_module *)handle;
    if (handle->variables)
        memory_variables_destroy(handle->variables);
    LIST_EACH (build, module->builds)
        launch_module_destroy(build->module);
    arena_release(&module->arena);
    pthread_mutex_destroy(&module->lock);
}

static void release_output(void *output) {
    source_output_release(output);
}

static bool is_same_entry(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// NULL on an error.
static LaunchModule *build_for(simt_module *module, const char *entry, Error *error) {
    LIST_EACH (build, module->builds) {
        if (is_same_entry(build->entry, entry))
            return build->module;
    }
    SourceRequest request = module->request;
    request.entry = entry ? arena_string(&module->arena, entry) : NULL;
    // The list grows first, so that a module once opened always has a place.
    LIST_PUSH(&module->arena, module->builds, (ModuleBuild){0});
    module->builds.count--;
    SourceOutput output = {0};
    Cleanup releases_output;
    cleanup_push(&releases_output, release_output, &output);
    LaunchModule *built =
        launch_module_open(&request, launch_builds(&module->handle.context->settings), &output, error);
    if (built)
        module->builds.items[module->builds.count++] = (ModuleBuild){request.entry, built};
    if (!module->log)
        module->log = arena_string(&module->arena, text_string(&output.log));
    cleanup_run(&releases_output);
    if (!built || plan_specialize(built, &module->options, &module->arena, error))
        return built;
    launch_module_destroy(LIST_POP(module->builds).module);
    return NULL;
}

// HLSL compiles one kernel at a time. Building the first shows at once whether the file compiles.
static bool open_entries(simt_module *module, Error *error) {
    Text lines = {0};
    bool is_listed = source_list_entries(&module->request, &lines, error);
    OptionWords names = option_split(text_string(&lines), "\n", &module->arena);
    text_release(&lines);
    LIST_EACH (name, names) {
        if (**name)
            LIST_PUSH(&module->arena, module->kernel_names, *name);
    }
    return is_listed &&
           build_for(module, module->kernel_names.count ? module->kernel_names.items[0] : NULL, error);
}

static bool open_kernels(simt_module *module, Error *error) {
    const LaunchModule *built = build_for(module, NULL, error);
    for (uint32_t i = 0; built && i < launch_kernel_count(built); i++) {
        if (!kernel_is_constructor(launch_kernel(built, i)))
            LIST_PUSH(&module->arena, module->kernel_names, launch_kernel(built, i)->name);
    }
    return built != NULL;
}

// Global objects of C++ for OpenCL are constructed by a launch of one work-item, before any could use them.
static bool construct_globals(simt_module *module, Error *error) {
    const simt_context *context = module->handle.context;
    LaunchModule *built = module->builds.items[0].module;
    for (uint32_t i = 0; i < launch_kernel_count(built); i++) {
        if (!kernel_is_constructor(launch_kernel(built, i)))
            continue;
        Launch launch = api_launch_of(module, built, i);
        LaunchOutcome outcome;
        if (!device_launch(context->device, &launch, &outcome, error))
            return false;
        bool is_sound = outcome.result.is_complete && !findings_have_error(&outcome.result.findings);
        launch_outcome_release(&outcome);
        if (!is_sound)
            return error_set(error,
                             "the constructors of %s's global objects are at fault; simt-run shows how",
                             module->request.path);
    }
    return true;
}

Launch api_launch_of(const simt_module *owner, LaunchModule *module, uint32_t kernel_index) {
    const simt_context *context = owner->handle.context;
    return (Launch){.module = module,
                    .kernel_index = kernel_index,
                    .gpu = device_gpu(context->device),
                    .grid = {.dimensions = 1, .global = {1, 1, 1}, .local = {1, 1, 1}},
                    .memory = device_space(context->device),
                    .variables = owner->handle.variables,
                    .settings = context->settings};
}

typedef struct {
    simt_context *context;
    SourceRequest request;
    const char *const *settings;
    simt_module *module;
} Loading;

static bool load(void *arguments, Error *error) {
    Loading *loading = arguments;
    simt_context *context = loading->context;
    simt_module *module = loading->module = handle_create(context, sizeof *module, destroy_module);
    Arena *arena = &module->arena;
    pthread_mutex_init(&module->lock, NULL);
    if (!api_read_settings(loading->settings, "define include build-options constant", &module->options,
                           arena, error))
        return false;
    module->request = (SourceRequest){.path = arena_string(arena, loading->request.path),
                                      .text_bytes = loading->request.text_bytes,
                                      .options = plan_build_options(&module->options, arena)};
    if (loading->request.text_bytes > SOURCE_MAX_BYTES)
        return error_set_as(error, ERROR_LIMIT, "%s is larger than the limit of %d bytes",
                            module->request.path, SOURCE_MAX_BYTES);
    if (loading->request.text)
        module->request.text = memcpy(arena_alloc(arena, loading->request.text_bytes + 1, 1),
                                      loading->request.text, loading->request.text_bytes);
    MemoryVariables *variables = memory_variables_create(device_space(context->device));
    pthread_mutex_lock(&context->lock);
    module->handle.variables = variables;
    pthread_mutex_unlock(&context->lock);
    module->language = source_language_of(module->request.path);
    bool is_hlsl = module->language && module->language->id == SOURCE_HLSL;
    return (is_hlsl ? open_entries : open_kernels)(module, error) && construct_globals(module, error);
}

static simt_status run_loading(Loading loading, simt_module **module) {
    simt_status status = api_run(load, &loading);
    if (status != SIMT_OK)
        handle_drop(loading.module);
    *module = status == SIMT_OK ? loading.module : NULL;
    return status;
}

simt_status simt_module_load(simt_context *context, const char *path, const char *const *settings,
                             simt_module **module) {
    if (!context || !path || !module)
        return API_REFUSE_NULL();
    return run_loading((Loading){.context = context, .request.path = path, .settings = settings}, module);
}

simt_status simt_module_compile(simt_context *context, const char *name, const void *source,
                                size_t size_bytes, const char *const *settings, simt_module **module) {
    if (!context || !name || !source || !module)
        return API_REFUSE_NULL();
    SourceRequest request = {.path = name, .text = source, .text_bytes = size_bytes};
    return run_loading((Loading){.context = context, .request = request, .settings = settings}, module);
}

void simt_module_release(simt_module *module) {
    handle_drop(module);
}

const char *simt_module_log(const simt_module *module) {
    return module ? module->log : "";
}

const char *simt_module_kernel_name(const simt_module *module, size_t index) {
    return module && index < module->kernel_names.count ? module->kernel_names.items[index] : NULL;
}

static simt_parameter describe_parameter(const IsaParam *param, Arena *arena) {
    static const simt_parameter_kind kinds[] = {[ISA_PARAM_VALUE] = SIMT_PARAMETER_VALUE,
                                                [ISA_PARAM_BUFFER] = SIMT_PARAMETER_BUFFER,
                                                [ISA_PARAM_LOCAL] = SIMT_PARAMETER_LOCAL,
                                                [ISA_PARAM_IMAGE] = SIMT_PARAMETER_IMAGE,
                                                [ISA_PARAM_SAMPLER] = SIMT_PARAMETER_SAMPLER};
    static const simt_scalar_kind scalar_kinds[] = {
        [ISA_INTEGER] = SIMT_SCALAR_INTEGER,   [ISA_SIGNED] = SIMT_SCALAR_SIGNED,
        [ISA_UNSIGNED] = SIMT_SCALAR_UNSIGNED, [ISA_FLOAT] = SIMT_SCALAR_FLOAT,
        [ISA_BOOL] = SIMT_SCALAR_BOOL,         [ISA_POINTER] = SIMT_SCALAR_POINTER,
        [ISA_BFLOAT] = SIMT_SCALAR_BFLOAT16};
    IsaLayout layout = param->layout;
    if (strcmp(param->type_name, "void") == 0)
        layout.field_count = 0;
    Record record = record_of_layout(layout, arena);
    simt_field *fields = ARENA_NEW(arena, simt_field, layout.field_count);
    for (uint32_t i = 0; i < layout.field_count; i++) {
        const char *name = record.names ? record.names[i] : "";
        fields[i] = (simt_field){name + (*name == '.'), scalar_kinds[layout.fields[i].kind],
                                 layout.fields[i].offset_bytes, layout.fields[i].size_bytes};
    }
    return (simt_parameter){.name = param->name,
                            .kind = kinds[param->kind],
                            .is_const =
                                param->kind == ISA_PARAM_IMAGE ? !param->image.is_writable : param->is_const,
                            .type_name = param->type_name,
                            .size_bytes = layout.size_bytes,
                            .field_count = layout.field_count,
                            .fields = fields,
                            .header_bytes = param->header.size_bytes};
}

static simt_kernel *kernel_of(simt_module *module, LaunchModule *built, uint32_t index) {
    LIST_EACH (kernel, module->kernels) {
        if ((*kernel)->module == built && (*kernel)->index == index)
            return *kernel;
    }
    const IsaSignature *signature = launch_kernel(built, index);
    simt_kernel *kernel = ARENA_NEW(&module->arena, simt_kernel, 1);
    *kernel = (simt_kernel){module, built, index, signature,
                            ARENA_NEW(&module->arena, simt_parameter, signature->param_count)};
    for (uint32_t i = 0; i < signature->param_count; i++)
        kernel->parameters[i] = describe_parameter(&signature->params[i], &module->arena);
    LIST_PUSH(&module->arena, module->kernels, kernel);
    return kernel;
}

typedef struct {
    simt_module *module;
    const char *name;
    simt_kernel *kernel;
    const MemoryAllocation *variable;
} Lookup;

static bool find_kernel(void *arguments, Error *error) {
    Lookup *lookup = arguments;
    simt_module *module = lookup->module;
    Cleanup held;
    thread_lock(&module->lock, &held);
    LaunchModule *built = build_for(module, plan_entry_for(module->language, lookup->name), error);
    uint32_t index = 0;
    if (built && kernel_choose(built, module->request.path, lookup->name, &index, error))
        lookup->kernel = kernel_of(module, built, index);
    cleanup_run(&held);
    return lookup->kernel != NULL;
}

simt_status simt_module_kernel(simt_module *module, const char *name, simt_kernel **kernel) {
    if (!module || !kernel)
        return API_REFUSE_NULL();
    Lookup lookup = {.module = module, .name = name};
    simt_status status = api_run(find_kernel, &lookup);
    *kernel = lookup.kernel;
    return status;
}

// A module lists its variables only in the programs of the kernels that use them.
static bool search_kernels(Lookup *lookup, Error *error) {
    simt_module *module = lookup->module;
    LIST_EACH (build, module->builds) {
        for (uint32_t i = 0; i < launch_kernel_count(build->module); i++) {
            Launch launch = api_launch_of(module, build->module, i);
            const IsaProgram *program =
                launch_program(&launch, lowest_bit(launch_builds(&launch.settings)), error);
            const IsaVariable *variable = plan_find_variable(program, lookup->name);
            if (!program && error->code == ERROR_OUT_OF_MEMORY)
                return false;
            if (!variable)
                continue;
            if (variable->space == ISA_CONSTANT && !module->language->has_cuda_terms)
                return error_set(error, "'%s' is a constant, whose value the compiler may have built in",
                                 lookup->name);
            lookup->variable = memory_variable(module->handle.variables, program, variable, error);
            return lookup->variable != NULL;
        }
    }
    return error_set(error, "no kernel of %s uses a global or constant variable named '%s'",
                     module->request.path, lookup->name);
}

static bool find_variable(void *arguments, Error *error) {
    Lookup *lookup = arguments;
    Cleanup held;
    thread_lock(&lookup->module->lock, &held);
    bool is_found = search_kernels(lookup, error);
    cleanup_run(&held);
    return is_found;
}

simt_status simt_module_variable(simt_module *module, const char *name, simt_address *address,
                                 uint64_t *size_bytes) {
    if (!module || !name || !address)
        return API_REFUSE_NULL();
    Lookup lookup = {.module = module, .name = name};
    simt_status status = api_run(find_variable, &lookup);
    *address = lookup.variable ? lookup.variable->address : 0;
    if (size_bytes)
        *size_bytes = lookup.variable ? lookup.variable->size_bytes : 0;
    return status;
}

const char *simt_kernel_name(const simt_kernel *kernel) {
    return kernel ? kernel->signature->name : "";
}

size_t simt_kernel_parameter_count(const simt_kernel *kernel) {
    return kernel ? signature_argument_count(kernel->signature) : 0;
}

const simt_parameter *simt_kernel_parameter(const simt_kernel *kernel, size_t index) {
    return index < simt_kernel_parameter_count(kernel) ? &kernel->parameters[index] : NULL;
}
