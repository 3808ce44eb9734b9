// Which source a step's kernel comes from, compiled with which options.
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/prefix.h"
#include "frontend/source/fatbin.h"
#include "host/launch/plan/build_options.h"
#include "host/launch/plan/draft.h"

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
    Fatbin fatbin;
    if (fatbin_read_file(&plan->arena, source->path, &fatbin)) {
        source->files = fatbin.sources.items;
        source->file_count = fatbin.sources.count;
    }
    LIST_PUSH(&plan->arena, plan->sources, source);
    if (source->first == source)
        source->variables = memory_variables_create(device_space(plan->device));
    return plan_specialize(source->module, draft->options, &plan->arena, draft->error);
}

static const char *or_empty(const char *text) {
    return text ? text : "";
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
    source->entry = plan_entry_for(source->language, options->kernel.text);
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
