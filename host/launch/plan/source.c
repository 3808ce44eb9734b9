// Which source a step's kernel comes from, compiled with which options.
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/prefix.h"
#include "host/launch/data/scalar.h"
#include "host/launch/plan/build_options.h"
#include "host/launch/plan/draft.h"

static const IsaSpecConstant *find_constant(const LaunchModule *module, const char *name) {
    uint64_t id = 0;
    bool is_id = scalar_parse_count(name, &id);
    for (uint32_t kernel = 0; kernel < launch_kernel_count(module); kernel++) {
        const IsaSignature *signature = launch_kernel(module, kernel);
        for (uint32_t i = 0; i < signature->spec_constant_count; i++) {
            const IsaSpecConstant *constant = &signature->spec_constants[i];
            if (is_id ? constant->id == id : strcmp(constant->name, name) == 0)
                return constant;
        }
    }
    return NULL;
}

static bool specialize(LaunchModule *module, const char *assignment, Arena *arena, Error *error) {
    const char *name = NULL, *value = NULL;
    if (!option_split_assignment(assignment, &name, &value, arena))
        return error_set(error, "expected NAME=VALUE");
    const IsaSpecConstant *constant = find_constant(module, name);
    if (!constant)
        return error_set(error, "there is no specialisation constant '%s'; --list shows them", name);
    uint64_t bits = 0;
    return scalar_parse(value, constant->type, &bits, error) &&
           launch_module_specialize(module, constant->id, bits, error);
}

static bool open_source(StepDraft *draft, PlanSource *source) {
    Plan *plan = draft->plan;
    SourceRequest request = {.path = source->path, .options = source->build_options, .entry = source->entry};
    SourceOutput output = {0};
    double start = clock_seconds();
    source->module = draft->describe
                         ? draft->describe(draft->describer_context, &request, draft->error)
                         : launch_module_open(&request, launch_builds(&draft->step->launch.settings), &output,
                                              draft->error);
    plan->compile_seconds += clock_seconds() - start;
    source->log = arena_string(&plan->arena, text_string(&output.log));
    source_output_release(&output);
    if (!source->module)
        return access(source->path, F_OK) == 0 ? false : option_blame(&draft->options->source, draft->error);
    LIST_PUSH(&plan->arena, plan->sources, source);
    LIST_EACH (constant, draft->options->constants) {
        if (!specialize(source->module, constant->text, &plan->arena, draft->error))
            return option_blame(constant, draft->error);
    }
    return true;
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

// HLSL compiles one kernel at a time, and a template must be instantiated.
static const char *entry_for(const SourceLanguage *language, const char *kernel) {
    return language && kernel && (language->id == SOURCE_HLSL || strchr(kernel, '<')) ? kernel : NULL;
}

static const char *key_of(const char *text_key, const char *entry, const OptionList *constants,
                          Arena *arena) {
    Text key = {0};
    text_format(&key, "%s%s", text_key, or_empty(entry));
    LIST_EACH (constant, *constants)
        text_format(&key, "\n%s", constant->text);
    const char *kept = arena_string(arena, key.bytes);
    text_release(&key);
    return kept;
}

// Steps that compile the same thing share a source.
bool plan_choose_source(StepDraft *draft) {
    const LaunchOptions *options = draft->options;
    Arena *arena = &draft->plan->arena;
    if (!options->source.text)
        return error_set(draft->error, "%s names no kernel file: add 'source = FILE'", draft->plan->path);
    PlanSource *source = draft->step->source = ARENA_NEW(arena, PlanSource, 1);
    source->first = source;
    source->path = option_path(&options->source, options->source.text, arena);
    source->build_options = plan_build_options(options, arena);
    source->language = source_language_of(source->path);
    source->entry = entry_for(source->language, options->kernel.text);
    const char *text_key = arena_format(arena, "%s\n%s\n", source->path, or_empty(source->build_options));
    source->key = key_of(text_key, source->entry, &options->constants, arena);
    LIST_EACH (known, draft->plan->sources) {
        if (starts_with((*known)->key, text_key))
            source->first = (*known)->first;
        if (strcmp((*known)->key, source->key) == 0)
            draft->step->source = *known;
    }
    return draft->step->source != source || open_source(draft, source);
}
