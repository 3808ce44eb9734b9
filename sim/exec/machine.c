// Sets a launch up, and gathers its results.
#include <stdlib.h>
#include <string.h>

#include "sim/exec/ops.h"

enum { LOCAL_ALIGNMENT = 16, WIDEST_VECTOR_LANES = 16 };

static const ExecLanes *lanes_for(ExecSimd simd) {
#if defined(__x86_64__)
    bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
    if (has_avx512 && (simd == EXEC_SIMD_BEST || simd == EXEC_SIMD_AVX512))
        return &exec_lanes_avx512;
    if (has_avx2 && (simd == EXEC_SIMD_BEST || simd == EXEC_SIMD_AVX2))
        return &exec_lanes_avx2;
#endif
    return simd == EXEC_SIMD_BEST || simd == EXEC_SIMD_PORTABLE ? &exec_lanes_portable : NULL;
}

bool exec_simd_is_available(ExecSimd simd) {
    return lanes_for(simd) != NULL;
}

uint64_t exec_local_bytes(const IsaProgram *program, const ExecArgument *arguments) {
    uint64_t total = program->local_bytes;
    for (uint32_t i = 0; i < program->signature.param_count; i++) {
        if (program->signature.params[i].kind == ISA_PARAM_LOCAL)
            total = round_up(total, LOCAL_ALIGNMENT) + MIN(arguments[i].size_bytes, UINT64_C(1) << 48);
    }
    return total;
}

static bool check_launch(const ExecLaunch *launch, Error *error) {
    const IsaSignature *signature = &launch->program->signature;
    if (!exec_simd_is_available(launch->simd))
        return error_set(error, "this processor lacks the vector instructions that were asked for");
    if (exec_local_bytes(launch->program, launch->arguments) > INT32_MAX)
        return error_set_as(error, ERROR_LIMIT, "a work-group may have at most %d bytes of local memory",
                            INT32_MAX);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (launch->arguments[i].size_bytes > EXEC_MAX_BUFFER_BYTES)
            return error_set_as(error, ERROR_LIMIT,
                                "the buffer for '%s' is larger than the limit of %llu bytes",
                                signature->params[i].name, (unsigned long long)EXEC_MAX_BUFFER_BYTES);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (launch->grid.global[axis] / launch->grid.local[axis] > UINT32_MAX)
            return error_set_as(error, ERROR_LIMIT, "a grid may have at most %u work-groups along an axis",
                                UINT32_MAX);
    }
    return true;
}

static void add_variable_regions(ExecMachine *machine) {
    const ExecLaunch *launch = &machine->launch;
    for (uint32_t i = 0; i < launch->program->variable_count; i++) {
        const IsaVariable *variable = &launch->program->variables[i];
        ExecRegion *region = &machine->regions[machine->region_count++];
        *region = (ExecRegion){.name = variable->name,
                               .space = variable->space,
                               .offset_bytes = variable->offset_bytes,
                               .size_bytes = variable->size_bytes,
                               .element_bytes = variable->element.size_bytes,
                               .is_read_only = variable->space == ISA_CONSTANT};
        if (launch->variable_memory && launch->variable_memory[i]) {
            region->bytes = launch->variable_memory[i];
        } else if (variable->space == ISA_GLOBAL || variable->space == ISA_CONSTANT) {
            region->bytes = arena_alloc(&machine->arena, variable->size_bytes, 1);
            if (variable->initial)
                memcpy(region->bytes, variable->initial, variable->size_bytes);
        }
    }
}

static uint32_t argument_region(ExecMachine *machine, const IsaParam *param, const ExecArgument *argument) {
    ExecRegion region = {.name = param->name,
                         .space = param->space,
                         .size_bytes = (uint32_t)argument->size_bytes,
                         .element_bytes = argument->image ? isa_texel_bytes(argument->image->format)
                                                          : param->layout.size_bytes,
                         .is_read_only = argument->is_read_only || param->space == ISA_CONSTANT};
    if (param->kind == ISA_PARAM_LOCAL) {
        region.offset_bytes = (uint32_t)round_up(machine->local_bytes, LOCAL_ALIGNMENT);
        machine->local_bytes = region.offset_bytes + region.size_bytes;
    } else if (!argument->bytes) {
        return 0;
    } else {
        region.bytes = argument->bytes;
        for (uint32_t i = 1; i < machine->region_count; i++) {
            ExecRegion *known = &machine->regions[i];
            if (known->bytes != region.bytes || known->size_bytes != region.size_bytes)
                continue;
            known->is_read_only &= region.is_read_only;
            known->space = MIN(known->space, region.space);
            return i;
        }
    }
    machine->regions[machine->region_count] = region;
    return machine->region_count++;
}

static uint32_t *make_launch_words(ExecMachine *machine) {
    const ExecGrid *grid = &machine->launch.grid;
    const IsaSignature *signature = &machine->launch.program->signature;
    uint32_t *words = ARENA_NEW(&machine->arena, uint32_t, signature->launch_word_count);
    memcpy(words + ISA_WORD_GLOBAL_OFFSET, grid->offset, sizeof grid->offset);
    memcpy(words + ISA_WORD_GLOBAL_SIZE, grid->global, sizeof grid->global);
    memcpy(words + ISA_WORD_LOCAL_SIZE, grid->local, sizeof grid->local);
    memcpy(words + ISA_WORD_GROUP_COUNT, machine->groups_along, sizeof machine->groups_along);
    words[ISA_WORD_DIMENSIONS] = grid->dimensions;
    words[ISA_WORD_WARP_SIZE] = machine->stated_warp_size;
    words[ISA_WORD_WARP_COUNT] = (uint32_t)divide_up(exec_group_size(grid), machine->stated_warp_size);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IsaParam *param = &signature->params[i];
        const ExecArgument *argument = &machine->launch.arguments[i];
        if (!isa_param_is_memory(param)) {
            memcpy(words + param->first_word, argument->bytes,
                   MIN(argument->size_bytes, param->layout.size_bytes));
        } else {
            machine->param_regions[i] = argument_region(machine, param, argument);
            uint64_t pointer = isa_pointer(machine->param_regions[i], 0);
            isa_bind_memory(param, pointer, (uint32_t)argument->size_bytes, argument->image, words);
        }
    }
    return words;
}

static void fill_constants(ExecMachine *machine, const uint32_t *launch_words) {
    const IsaProgram *program = machine->launch.program;
    // One more row, of zeros, stands for absent operands.
    machine->constants =
        alloc_aligned((size_t)(program->constant_count + 1) * machine->row_lanes, sizeof(uint32_t));
    for (size_t i = 0; i < (size_t)program->constant_count * machine->row_lanes; i++) {
        IsaConstant constant = program->constants[i / machine->row_lanes];
        machine->constants[i] = constant.is_launch_word ? launch_words[constant.value] : constant.value;
    }
}

static void fill_lane_values(ExecMachine *machine) {
    const uint32_t *local = machine->launch.grid.local;
    size_t row_lanes = machine->row_lanes, warp_size = machine->launch.warp_size;
    machine->lane_values =
        alloc_aligned(row_lanes * machine->warps_per_group * ISA_SPECIAL_GROUP_X, sizeof(uint32_t));
    for (uint32_t item = 0; item < exec_group_size(&machine->launch.grid); item++) {
        uint32_t lane = (uint32_t)(item % warp_size);
        uint32_t values[ISA_SPECIAL_GROUP_X] = {[ISA_SPECIAL_LOCAL_X] = item % local[0],
                                                [ISA_SPECIAL_LOCAL_Y] = item / local[0] % local[1],
                                                [ISA_SPECIAL_LOCAL_Z] = item / local[0] / local[1],
                                                [ISA_SPECIAL_LOCAL_INDEX] = item,
                                                [ISA_SPECIAL_LANE] = lane};
        for (size_t special = 0; special < ISA_SPECIAL_GROUP_X; special++)
            machine->lane_values[(item / warp_size * ISA_SPECIAL_GROUP_X + special) * row_lanes + lane] =
                values[special];
    }
}

// Whether work-items can learn of their warp, or of the order in which they run, other than by racing in a
// buffer.
static bool shows_warps(const IsaProgram *program) {
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        bool names_lane = instr->op == OP_SPECIAL &&
                          (instr->special == ISA_SPECIAL_LANE || instr->special >= ISA_SPECIAL_WARP);
        bool shares = isa_has(instr->op, ISA_ACCESSES) &&
                      (instr->access.space == ISA_LOCAL || instr->access.space == ISA_GENERIC);
        if (names_lane || shares || instr->op == OP_PRINT || isa_has(instr->op, ISA_CROSS_LANE) ||
            instr->flags & ISA_ORDERED)
            return true;
    }
    return false;
}

ExecMachine *exec_create(const ExecLaunch *launch, Error *error) {
    static const ExecObserver nobody;
    if (!check_launch(launch, error))
        return NULL;
    const IsaProgram *program = launch->program;
    ExecMachine *machine = alloc_zeroed(1, sizeof *machine);
    machine->launch = *launch;
    if (!launch->instruction_budget) {
        machine->launch.instruction_budget = EXEC_DEFAULT_BUDGET;
        machine->launch.renews_budget = true;
    }
    machine->stated_warp_size = launch->warp_size;
    if (launch->may_widen && !launch->seed && !shows_warps(program))
        machine->launch.warp_size = ISA_MAX_LANES;
    machine->observer = &nobody;
    machine->lanes = lanes_for(launch->simd);
    machine->row_lanes = MAX(machine->launch.warp_size, WIDEST_VECTOR_LANES);
    machine->warps_per_group = (uint32_t)divide_up(exec_group_size(&launch->grid), machine->launch.warp_size);
    machine->local_bytes = program->local_bytes;
    machine->private_bytes = (uint32_t)round_up(program->private_bytes, LOCAL_ALIGNMENT);
    for (uint32_t axis = 0; axis < 3; axis++)
        machine->groups_along[axis] = (uint32_t)(launch->grid.global[axis] / launch->grid.local[axis]);
    machine->group_count = exec_group_count(&launch->grid);
    machine->first_stopped_group = UINT64_MAX;
    machine->workers = alloc_aligned(pool_worker_count(launch->pool), sizeof(ExecWorker));
    for (unsigned i = 0; i < pool_worker_count(launch->pool); i++)
        machine->workers[i].index = i;
    machine->regions =
        ARENA_NEW(&machine->arena, ExecRegion, 1 + program->variable_count + program->signature.param_count);
    machine->param_regions = ARENA_NEW(&machine->arena, uint32_t, program->signature.param_count);
    machine->regions[machine->region_count++] = (ExecRegion){.name = "NULL"};
    add_variable_regions(machine);
    fill_constants(machine, make_launch_words(machine));
    machine->tracks_writes = MAX(machine->local_bytes, machine->private_bytes) > EXEC_CLEARED_WHOLE_BYTES;
    fill_lane_values(machine);
    exec_decode(machine);
    exec_choose_replicas(machine);
    return machine;
}

static int by_group(const void *first, const void *second) {
    const ExecPrinted *a = first, *b = second;
    return (a->group > b->group) - (a->group < b->group);
}

static void gather_printed(ExecMachine *machine, ExecResult *result) {
    LIST(ExecPrinted) all = {0};
    for (unsigned i = 0; i < pool_worker_count(machine->launch.pool); i++) {
        LIST_EACH (printed, machine->workers[i].printed)
            LIST_PUSH(&machine->arena, all, *printed);
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_group);
    LIST_EACH (printed, all) {
        text_append(&result->printed, printed->text.bytes, printed->text.length);
        text_release(&printed->text);
    }
    result->is_print_cut = machine->printed_bytes > EXEC_MAX_PRINT_BYTES;
}

static void release_worker(ExecWorker *worker) {
    exec_trim_spares(worker, 0, 0);
    findings_release(&worker->findings);
    free(worker->printed.items);
}

// Other threads may have got some way into groups after the one that hung, which one thread never begins.
static void drop_findings_past_hang(const ExecMachine *machine, Findings *findings) {
    bool runs_in_rounds = machine->has_ordered_ops || machine->launch.seed;
    uint32_t kept = 0;
    LIST_EACH (finding, findings->list) {
        if (finding->kind == FINDING_HANG)
            finding->count = 1;
        if (runs_in_rounds || finding->site.group <= machine->first_stopped_group)
            findings->list.items[kept++] = *finding;
    }
    findings->list.count = kept;
}

ExecResult exec_finish(ExecMachine *machine) {
    ExecResult result = {0};
    uint64_t groups_done = 0;
    gather_printed(machine, &result);
    for (unsigned i = 0; i < pool_worker_count(machine->launch.pool); i++) {
        ExecWorker *worker = &machine->workers[i];
        findings_merge(&result.findings, &worker->findings);
        result.warp_instructions += worker->warp_instructions;
        result.lane_instructions += worker->lane_instructions;
        groups_done += worker->groups_done;
        if (machine->launch.progress)
            machine->launch.progress->groups_done += worker->groups_done - worker->groups_announced;
        exec_merge_replicas(machine, worker);
        release_worker(worker);
    }
    drop_findings_past_hang(machine, &result.findings);
    result.is_complete = groups_done == machine->group_count;
    exec_release_loop_tests(machine->loop_tests);
    free(machine->workers);
    free(machine->constants);
    free(machine->lane_values);
    arena_release(&machine->arena);
    free(machine);
    return result;
}

void exec_result_release(ExecResult *result) {
    findings_release(&result->findings);
    text_release(&result->printed);
}
