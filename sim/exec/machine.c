// Sets a launch up, and gathers its results.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/unwind.h"
#include "sim/exec/ops.h"

enum { WIDEST_VECTOR_LANES = 16 };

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
            total = round_up(total, EXEC_LOCAL_ALIGNMENT) + MIN(arguments[i].size_bytes, UINT64_C(1) << 48);
    }
    return total;
}

static bool check_launch(const ExecLaunch *launch, Error *error) {
    if (!exec_simd_is_available(launch->simd))
        return error_set(error, "this processor lacks the vector instructions that were asked for");
    if (exec_local_bytes(launch->program, launch->arguments) > INT32_MAX)
        return error_set_as(error, ERROR_LIMIT, "a work-group may have at most %d bytes of local memory",
                            INT32_MAX);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (launch->grid.global[axis] / launch->grid.local[axis] > UINT32_MAX)
            return error_set_as(error, ERROR_LIMIT, "a grid may have at most %u work-groups along an axis",
                                UINT32_MAX);
    }
    return true;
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
            const ExecRegion *region = &machine->regions[machine->param_regions[i]];
            uint64_t size_bytes = region->whole_bytes - MIN(region->pointed_bytes, region->whole_bytes);
            isa_bind_memory(param, param->kind == ISA_PARAM_LOCAL ? region->address : argument->address,
                            (uint32_t)MIN(size_bytes, UINT32_MAX), words);
        }
    }
    return words;
}

static uint32_t constant_value(const ExecMachine *machine, IsaConstant constant) {
    if (!constant.pointer)
        return constant.is_launch_word ? machine->launch_words[constant.value] : constant.value;
    uint32_t region = isa_pointer_region(constant.pointer);
    uint64_t address = constant.pointer;
    if (region < machine->region_count) // a wild offset can spoil the tag
        address = machine->regions[region].address + (uint64_t)isa_pointer_offset(constant.pointer);
    return (uint32_t)(address >> 32 * constant.is_high_word);
}

static void fill_constants(ExecMachine *machine) {
    const IsaProgram *program = machine->launch.program;
    // One more row, of zeros, stands for absent operands.
    machine->constants =
        alloc_aligned((size_t)(program->constant_count + 1) * machine->row_lanes, sizeof(uint32_t));
    for (size_t i = 0; i < program->constant_count; i++) {
        uint32_t value = constant_value(machine, program->constants[i]);
        for (size_t lane = 0; lane < machine->row_lanes; lane++)
            machine->constants[i * machine->row_lanes + lane] = value;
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

static bool set_up(ExecMachine *machine, const ExecLaunch *launch, Error *error) {
    static const ExecObserver nobody;
    const IsaProgram *program = launch->program;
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
    machine->private_bytes = (uint32_t)round_up(program->private_bytes, EXEC_LOCAL_ALIGNMENT);
    for (uint32_t axis = 0; axis < 3; axis++)
        machine->groups_along[axis] = (uint32_t)(launch->grid.global[axis] / launch->grid.local[axis]);
    machine->group_count = exec_group_count(&launch->grid);
    machine->first_stopped_group = UINT64_MAX;
    machine->workers = alloc_aligned(pool_worker_count(launch->pool), sizeof(ExecWorker));
    machine->worker_count = pool_worker_count(launch->pool);
    for (unsigned i = 0; i < machine->worker_count; i++)
        machine->workers[i].index = i;
    if (!exec_add_fixed_regions(machine, error))
        return false;
    exec_open_ledger(machine);
    for (unsigned i = 0; i < machine->worker_count; i++)
        machine->workers[i].known_reads = alloc_aligned(machine->region_count, sizeof(ExecKnownReads));
    machine->launch_words = make_launch_words(machine);
    fill_constants(machine);
    machine->tracks_writes = MAX(machine->local_bytes, machine->private_bytes) > EXEC_CLEARED_WHOLE_BYTES;
    fill_lane_values(machine);
    exec_decode(machine);
    exec_choose_replicas(machine);
    if (launch->host && launch->host->begin)
        launch->host->begin(launch->host->context, machine);
    return true;
}

ExecMachine *exec_create(const ExecLaunch *launch, Error *error) {
    assert(launch->memory && launch->variables);
    if (!check_launch(launch, error))
        return NULL;
    ExecMachine *machine = alloc_zeroed(1, sizeof *machine);
    pthread_mutex_init(&machine->reached.lock, NULL);
    pthread_mutex_init(&machine->groups_lock, NULL);
    Cleanup unfinished;
    cleanup_push(&unfinished, exec_abandon, machine);
    bool is_set_up = set_up(machine, launch, error);
    (is_set_up ? cleanup_pop : cleanup_run)(&unfinished);
    return is_set_up ? machine : NULL;
}

static int by_group(const void *first, const void *second) {
    const ExecPrinted *a = first, *b = second;
    return (a->group > b->group) - (a->group < b->group);
}

static void gather_printed(ExecMachine *machine, ExecResult *result) {
    LIST(ExecPrinted) all = {0};
    for (unsigned i = 0; i < machine->worker_count; i++) {
        LIST_EACH (printed, machine->workers[i].printed)
            LIST_PUSH(&machine->arena, all, *printed);
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_group);
    LIST_EACH (printed, all)
        text_append(&result->printed, printed->text.bytes, printed->text.length);
    result->is_print_cut = machine->printed_bytes > EXEC_MAX_PRINT_BYTES;
}

static void release_worker(ExecWorker *worker) {
    exec_trim_spares(worker, 0, 0);
    findings_release(&worker->findings);
    LIST_EACH (printed, worker->printed)
        text_release(&printed->text);
    free(worker->printed.items);
    free(worker->known_reads);
    arena_release(&worker->arena);
}

void exec_abandon(void *abandoned) {
    ExecMachine *machine = abandoned;
    for (unsigned i = 0; i < machine->worker_count; i++)
        release_worker(&machine->workers[i]);
    exec_release_groups(machine);
    exec_release_loop_tests(machine->loop_tests);
    exec_release_regions(machine);
    pthread_mutex_destroy(&machine->groups_lock);
    free(machine->workers);
    free(machine->constants);
    free(machine->lane_values);
    arena_release(&machine->arena);
    free(machine);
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

static void release_result(void *result) {
    exec_result_release(result);
}

ExecResult exec_finish(ExecMachine *machine) {
    ExecResult result = {0};
    Cleanup finished, partial;
    cleanup_push(&finished, exec_abandon, machine);
    cleanup_push(&partial, release_result, &result);
    uint64_t groups_done = 0;
    gather_printed(machine, &result);
    for (unsigned i = 0; i < machine->worker_count; i++) {
        ExecWorker *worker = &machine->workers[i];
        findings_merge(&result.findings, &worker->findings);
        result.warp_instructions += worker->warp_instructions;
        result.lane_instructions += worker->lane_instructions;
        groups_done += worker->groups_done;
        if (machine->launch.progress)
            machine->launch.progress->groups_done += worker->groups_done - worker->groups_announced;
        exec_merge_replicas(machine, worker);
    }
    exec_close_ledger(machine);
    if (machine->launch.reports_touches)
        exec_gather_touches(machine, &result);
    drop_findings_past_hang(machine, &result.findings);
    result.is_complete = groups_done == machine->group_count;
    cleanup_pop(&partial);
    cleanup_run(&finished);
    return result;
}

void exec_result_release(ExecResult *result) {
    findings_release(&result->findings);
    text_release(&result->printed);
    LIST_EACH (touch, result->touches) {
        memory_drop(touch->allocation);
        free((void *)touch->read_coverage.bits);
        free((void *)touch->written_coverage.bits);
    }
    free(result->touches.items);
    *result = (ExecResult){0};
}
