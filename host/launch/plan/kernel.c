// Which kernel a step launches, and over what grid.
#include <inttypes.h>

#include "base/bits.h"
#include "host/device/kernel_choice.h"
#include "host/launch/data/scalar.h"
#include "host/launch/plan/draft.h"

bool plan_choose_kernel(StepDraft *draft) {
    const OptionValue *choice = &draft->options->kernel;
    Arena *arena = &draft->plan->arena;
    PlanStep *step = draft->step;
    Launch *launch = &step->launch;
    launch->module = step->source->module;
    launch->variables = step->source->first->variables;
    if (!kernel_choose(launch->module, step->source->path, choice->text, &launch->kernel_index, draft->error))
        return choice->file && option_blame(choice, draft->error);
    step->signature = launch_kernel(launch->module, launch->kernel_index);
    step->name = step->name ? step->name : step->signature->name;
    launch->arguments = draft->arguments = ARENA_NEW(arena, ExecArgument, step->signature->param_count);
    step->buffers = ARENA_NEW(arena, PlanBuffer *, step->signature->param_count);
    return true;
}

// Axes that are not given keep their values.
static bool parse_sizes(StepDraft *draft, const OptionValue *option, uint64_t most, uint64_t sizes[3]) {
    if (!option->text)
        return true;
    OptionWords words;
    if (!option_split_numbers(option->text, &words, &draft->plan->arena, draft->error))
        return option_blame(option, draft->error);
    for (uint32_t axis = 0; axis < words.count; axis++) {
        const char *word = words.items[axis];
        if (axis == 3 || !scalar_parse_count(word, &sizes[axis]))
            error_set(draft->error, "expected one to three whole numbers, such as 1024 or 64,64");
        else if (sizes[axis] > most)
            error_set_as(draft->error, ERROR_LIMIT, "%s is past the limit of %" PRIu64, word, most);
        else
            continue;
        return option_blame(option, draft->error);
    }
    ExecGrid *grid = &draft->step->launch.grid;
    grid->dimensions = MAX(grid->dimensions, words.count);
    return true;
}

static bool check_size_options(const StepDraft *draft) {
    const LaunchOptions *options = draft->options;
    bool has_local =
        options->local.text || options->block.text || draft->step->signature->required_local_size[0];
    if (options->global.text && options->grid.text)
        return error_set(draft->error, "give --global (work-items) or --grid (work-groups), not both");
    if (options->local.text && options->block.text)
        return error_set(draft->error, "--local and --block mean the same; give one");
    if (options->grid.text && !has_local)
        return error_set(draft->error, "--grid counts blocks, so it needs --block");
    if (options->global.text || options->grid.text)
        return true;
    return error_set(draft->error, "the launch needs a size: %s",
                     options->source.file ? "add a line such as 'global = 1024'"
                     : draft->step->source->language->has_cuda_terms
                         ? "give --grid and --block"
                         : "give --global, the number of work-items");
}

bool plan_choose_grid(StepDraft *draft) {
    const LaunchOptions *options = draft->options;
    const IsaSignature *signature = draft->step->signature;
    const OptionValue *local_option = options->local.text ? &options->local : &options->block;
    ExecGrid *grid = &draft->step->launch.grid;
    uint64_t local[3] = {1, 1, 1};
    *grid = (ExecGrid){.global = {1, 1, 1}};
    if (!check_size_options(draft) || !parse_sizes(draft, &options->global, UINT64_MAX, grid->global) ||
        !parse_sizes(draft, &options->grid, UINT32_MAX, grid->global) ||
        !parse_sizes(draft, local_option, UINT32_MAX, local) ||
        !parse_sizes(draft, &options->offset, UINT64_MAX, grid->offset))
        return false;
    if (!local_option->text)
        launch_choose_local_size(grid, signature, &draft->step->gpu);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (local_option->text)
            grid->local[axis] = (uint32_t)local[axis];
        if (options->grid.text)
            grid->global[axis] *= grid->local[axis];
        if (grid->local[axis] > 1)
            grid->dimensions = MAX(grid->dimensions, axis + 1);
    }
    return launch_check_grid(grid, signature, &draft->step->gpu, draft->error);
}
