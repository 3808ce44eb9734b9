// Loads a plan. A step's options are the file's shared ones, under its section's, under the caller's.
#include "host/launch/plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/prefix.h"
#include "host/device/kernel_choice.h"
#include "host/launch/options/fill.h"
#include "host/launch/plan/draft.h"
#include "host/launch/plan/launch_file.h"
#include "host/launch/plan/oclgrind.h"

typedef enum { LOAD_SOURCES, LOAD_SIZES, LOAD_ARGUMENTS, LOAD_PROGRAMS } LoadDepth;

typedef struct {
    Plan *plan;
    LoadDepth depth;
    const LaunchOptions *given;
    LaunchFile file;
    const OclgrindFile *oclgrind; // or NULL
    PlanDescriber *describe;      // or NULL
    void *describer_context;
    Error *error;
} Loader;

void plan_warn(Plan *plan, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    bool is_new = true;
    LIST_EACH (warning, plan->warnings)
        is_new &= strcmp(*warning, text_string(&text)) != 0;
    if (is_new)
        LIST_PUSH(&plan->arena, plan->warnings, arena_string(&plan->arena, text_string(&text)));
    text_release(&text);
}

static bool compile_step(StepDraft *draft) {
    const Launch *launch = &draft->step->launch;
    LaunchPass passes[LAUNCH_BUILD_COUNT];
    double start = clock_seconds();
    if (!launch_prepare_all(launch, passes, draft->error))
        return false;
    draft->plan->compile_seconds += clock_seconds() - start;
    return plan_check_limits(draft, passes) &&
           plan_assign_variables(draft, passes[lowest_bit(launch_builds(&launch->settings))].exec.program);
}

// What a whole file expects of its buffers and counters, it expects of its last launch.
static void add_shared_options(LaunchOptions *options, LaunchOptions shared, bool is_last, Arena *arena) {
    if (!is_last)
        shared.expected_buffers = shared.bounds = (OptionList){0};
    option_overlay(launch_option_table(options), &shared, arena);
}

static LaunchOptions options_of(Loader *loader, const LaunchSection *section) {
    LaunchOptions options = {0};
    Arena *arena = &loader->plan->arena;
    bool is_last = section == &LIST_LAST(loader->file.sections);
    add_shared_options(&options, loader->file.shared, is_last, arena);
    option_overlay(launch_option_table(&options), &section->options, arena);
    add_shared_options(&options, *loader->given, is_last, arena);
    // Either spelling of a size replaces both.
    if (loader->given->global.text || loader->given->grid.text) {
        options.global = loader->given->global;
        options.grid = loader->given->grid;
    }
    if (loader->given->local.text || loader->given->block.text) {
        options.local = loader->given->local;
        options.block = loader->given->block;
    }
    return options;
}

static bool build_step(const Loader *loader, StepDraft *draft) {
    PlanStep *step = draft->step;
    bool is_built = launch_options_gpu(draft->options, &step->gpu, draft->error) &&
                    launch_options_settings(draft->options, &step->launch.settings, draft->error) &&
                    plan_choose_source(draft);
    if (is_built && loader->depth >= LOAD_SIZES)
        is_built = plan_choose_kernel(draft) && plan_choose_grid(draft);
    if (is_built && loader->depth >= LOAD_ARGUMENTS)
        is_built = plan_declare_buffers(draft) &&
                   (loader->oclgrind ? oclgrind_bind_arguments(loader->oclgrind, draft)
                                     : plan_bind_arguments(draft)) &&
                   plan_mark_read_only(draft) && plan_read_expectations(draft);
    return is_built && (loader->depth < LOAD_PROGRAMS || compile_step(draft));
}

static bool add_step(Loader *loader, const char *name, LaunchOptions chosen) {
    Plan *plan = loader->plan;
    LaunchOptions *options = ARENA_NEW(&plan->arena, LaunchOptions, 1);
    PlanStep *step = ARENA_NEW(&plan->arena, PlanStep, 1);
    *options = chosen;
    *step = (PlanStep){.name = name,
                       .options = options,
                       .launch = {.gpu = &step->gpu, .memory = device_space(plan->device)}};
    LIST_PUSH(&plan->arena, plan->steps, step);
    StepDraft draft = {.plan = plan,
                       .step = step,
                       .options = options,
                       .describe = loader->describe,
                       .describer_context = loader->describer_context,
                       .error = loader->error};
    plan->draft = &draft;
    bool is_built = build_step(loader, &draft);
    plan->draft = NULL;
    return is_built;
}

static bool apply_member_settings(Plan *plan, Error *error) {
    LIST_EACH (setting, plan->member_settings) {
        StepDraft draft = {
            .plan = plan, .step = setting->step, .options = setting->step->options, .error = error};
        plan->draft = &draft;
        bool is_applied = plan_apply_member_setting(&draft, setting->option);
        plan->draft = NULL;
        if (!is_applied)
            return option_blame(setting->option, error);
    }
    return true;
}

// NULL if the last step's source has none, or it is launched already.
static const IsaSignature *pending_constructor(const Plan *plan) {
    const PlanSource *source = LIST_LAST(plan->steps)->source;
    const IsaSignature *constructor = NULL;
    for (uint32_t i = 0; i < launch_kernel_count(source->module); i++) {
        if (kernel_is_constructor(launch_kernel(source->module, i)))
            constructor = launch_kernel(source->module, i);
    }
    for (uint32_t i = 0; constructor && i < plan->steps.count; i++) {
        const PlanStep *step = plan->steps.items[i];
        if (step->source->first == source->first && kernel_is_constructor(step->signature))
            return NULL;
    }
    return constructor;
}

// Global objects are constructed by a launch of one work-item, before the first that could use them.
static bool insert_constructor(Loader *loader) {
    Plan *plan = loader->plan;
    const IsaSignature *constructor = loader->depth == LOAD_PROGRAMS ? pending_constructor(plan) : NULL;
    if (!constructor)
        return true;
    PlanStep *user = LIST_LAST(plan->steps);
    LaunchOptions options = *user->options;
    options.kernel = (OptionValue){.text = constructor->symbol};
    options.global = (OptionValue){.text = "1"};
    options.local = options.offset = options.grid = options.block = (OptionValue){0};
    options.arguments = options.buffers = options.allocations = options.read_only = options.variables =
        (OptionList){0};
    options.expected_buffers = options.bounds = options.expected_findings = (OptionList){0};
    loader->oclgrind = NULL;
    if (!add_step(loader, "constructors", options))
        return false;
    plan->steps.items[plan->steps.count - 2] = LIST_LAST(plan->steps);
    LIST_LAST(plan->steps) = user;
    return true;
}

static bool read_description(Loader *loader) {
    Plan *plan = loader->plan;
    if (path_has_ending(plan->path, PLAN_FILE_ENDING))
        return launch_file_read(plan->path, &plan->arena, &loader->file, loader->error);
    if (path_has_ending(plan->path, OCLGRIND_FILE_ENDING)) {
        loader->oclgrind = oclgrind_read(plan->path, &plan->arena, &loader->file.shared, loader->error);
        return loader->oclgrind != NULL;
    }
    loader->file.shared.source.text = plan->path;
    return !loader->given->source.text || error_set(loader->error, "--source goes with a launch file");
}

// Each step brings its own GPU and settings, and its L2 is cold or warm whatever ran before.
static bool create_device(Loader *loader) {
    Plan *plan = loader->plan;
    LaunchOptions options = options_of(loader, loader->file.sections.items);
    DeviceOptions device = {.thread_count = (unsigned)options.threads, .checks_commands = true};
    plan->addresses = plan_address_book(plan);
    plan->store = (ArrayStore){.arena = &plan->arena,
                               .limit_bytes = launch_options_memory_limit(&options),
                               .addresses = &plan->addresses};
    if (launch_options_gpu(&options, &device.gpu, loader->error))
        plan->device = device_create(&device, loader->error);
    return plan->device != NULL;
}

static bool check_variables_were_found(const Plan *plan, Error *error) {
    LIST_EACH (step, plan->steps) {
        LIST_EACH (option, (*step)->options->variables) {
            bool is_assigned = false;
            LIST_EACH (source, plan->sources)
                is_assigned |= plan_has_assigned(*source, option);
            if (is_assigned)
                continue;
            error_set(error, "no kernel that is launched uses a global or constant variable of this name");
            return option_blame(option, error);
        }
    }
    return true;
}

static bool add_steps(Loader *loader) {
    Plan *plan = loader->plan;
    if (!loader->file.sections.count)
        LIST_PUSH(&plan->arena, loader->file.sections, (LaunchSection){0});
    if (!create_device(loader))
        return false;
    LIST_EACH (section, loader->file.sections) {
        if (add_step(loader, section->name, options_of(loader, section)) && insert_constructor(loader))
            continue;
        bool names_file = starts_with(loader->error->message, plan->path);
        if (loader->file.sections.count > 1 && !names_file)
            option_blame(&(OptionValue){.file = plan->path, .line = section->line}, loader->error);
        return false;
    }
    return apply_member_settings(plan, loader->error) &&
           (loader->depth < LOAD_PROGRAMS || check_variables_were_found(plan, loader->error));
}

static Plan *load(const char *path, Loader loader) {
    Plan *plan = loader.plan = alloc_zeroed(1, sizeof *plan);
    plan->path = arena_string(&plan->arena, path);
    plan->is_described = loader.describe != NULL;
    if (!read_description(&loader) || !add_steps(&loader)) {
        plan_destroy(plan);
        return NULL;
    }
    fill_finish(&plan->store);
    return plan;
}

Plan *plan_load(const char *path, const LaunchOptions *options, Error *error) {
    return load(path, (Loader){.depth = LOAD_PROGRAMS, .given = options, .error = error});
}

Plan *plan_load_described(const char *path, const LaunchOptions *options, PlanDescriber *describe,
                          void *context, Error *error) {
    return load(path, (Loader){.depth = LOAD_ARGUMENTS,
                               .given = options,
                               .describe = describe,
                               .describer_context = context,
                               .error = error});
}

Plan *plan_load_sources(const char *path, const LaunchOptions *options, Error *error) {
    return load(path, (Loader){.depth = LOAD_SOURCES, .given = options, .error = error});
}

Plan *plan_load_sizes(const char *path, const LaunchOptions *options, Error *error) {
    return load(path, (Loader){.depth = LOAD_SIZES, .given = options, .error = error});
}

static void release_step(PlanStep *step) {
    launch_outcome_release(&step->outcome);
    LIST_EACH (assignment, step->assignments)
        array_release(&assignment->value);
    LIST_EACH (expected, step->expected_buffers)
        array_release(&expected->expected);
}

void plan_destroy(Plan *plan) {
    if (!plan)
        return;
    LIST_EACH (step, plan->steps)
        release_step(*step);
    LIST_EACH (source, plan->sources) {
        if ((*source)->variables)
            memory_variables_destroy((*source)->variables);
    }
    device_destroy(plan->device);
    LIST_EACH (source, plan->sources)
        launch_module_destroy((*source)->module);
    LIST_EACH (buffer, plan->buffers) {
        if (!(*buffer)->whole)
            array_release(&(*buffer)->array);
    }
    arena_release(&plan->arena);
    free(plan);
}
