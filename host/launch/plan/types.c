// Finds a source's struct by its name, for a buffer such as "Node[100]". A module lists no types, so the
// search starts from what its kernels take and what the step's variables are, and follows members and
// pointers.
#include <string.h>

#include "host/launch/plan/draft.h"

typedef struct {
    const char *name;
    Arena arena;
    LIST(const IsaSourceType *) seen; // the structs among them, since pointers can lead in a circle
} TypeSearch;

static const IsaSourceType *search_type(TypeSearch *search, const IsaSourceType *type) {
    for (; type && !type->members; type = type->target) {
        if (type->size_bytes && strcmp(type->name, search->name) == 0)
            return type;
    }
    if (!type || strcmp(type->name, search->name) == 0)
        return type;
    LIST_EACH (seen, search->seen) {
        if (*seen == type)
            return NULL;
    }
    LIST_PUSH(&search->arena, search->seen, type);
    const IsaSourceType *found = NULL;
    for (uint32_t i = 0; !found && i < type->length; i++)
        found = search_type(search, type->members[i].type);
    return found;
}

static const IsaParam *find_param_of_type(const LaunchModule *module, const char *name) {
    for (uint32_t kernel = 0; kernel < launch_kernel_count(module); kernel++) {
        const IsaSignature *signature = launch_kernel(module, kernel);
        for (const IsaParam *param = signature->params; param < signature->params + signature->param_count;
             param++) {
            if (param->layout.field_count && strcmp(param->type_name, name) == 0)
                return param;
        }
    }
    return NULL;
}

static const IsaSourceType *find_reachable(const StepDraft *draft, TypeSearch *search) {
    const LaunchModule *module = draft->step->source->module;
    const IsaSourceType *found = NULL;
    for (uint32_t kernel = 0; kernel < launch_kernel_count(module); kernel++) {
        const IsaSignature *signature = launch_kernel(module, kernel);
        for (uint32_t i = 0; !found && i < signature->param_count; i++)
            found = search_type(search, signature->params[i].layout.type);
    }
    const IsaProgram *program = found ? NULL : plan_step_program(draft);
    // Only the types of the source's own variables know what their pointers point to.
    for (uint32_t i = 0; program && !found && i < program->source.variable_count; i++)
        found = search_type(search, program->source.variables[i].type);
    for (uint32_t i = 0; program && !found && i < program->variable_count; i++)
        found = search_type(search, program->variables[i].element.type);
    return found;
}

static bool find_type(void *context, const char *name, Record *record) {
    const StepDraft *draft = context;
    Arena *arena = &draft->plan->arena;
    const IsaParam *param = find_param_of_type(draft->step->source->module, name);
    if (param) {
        *record =
            param->header.size_bytes ? (Record){.layout = param->layout} : record_of_param(param, arena);
        return true;
    }
    TypeSearch search = {.name = name};
    const IsaSourceType *type = *name ? find_reachable(draft, &search) : NULL;
    arena_release(&search.arena);
    *record = type ? record_of_type(type, arena) : (Record){0};
    return record->layout.field_count > 0;
}

const IsaProgram *plan_step_program(const StepDraft *draft) {
    const Launch *launch = &draft->step->launch;
    LaunchBuild build = launch->settings.no_check ? LAUNCH_OPTIMIZED : LAUNCH_AS_WRITTEN;
    return draft->plan->is_described ? NULL : launch_program(launch, build, draft->error);
}

ValueSpelling plan_spelling(StepDraft *draft, const char *text, const OptionValue *origin, const char *name,
                            const IsaParam *param) {
    return (ValueSpelling){text, origin, name, param, find_type, draft};
}
