// Enqueueing a kernel: from the program's sizes to a grid. kernel_run.c is the command.
#include "host/api/opencl/kernel/kernel.h"
#include "host/api/opencl/kernel/kernel_run.h"
#include "host/api/opencl/simulator.h"

typedef struct {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
} Range;

static bool take_axis(Call *call, Range range, unsigned axis, ExecGrid *grid) {
    size_t global = range.global[axis], offset = range.offset ? range.offset[axis] : 0;
    size_t local = range.local ? range.local[axis] : 1;
    uint32_t limit = gpu_max_group_axis(&simulator->monitor.setup.gpu, axis);
    grid->global[axis] = global;
    grid->offset[axis] = offset;
    grid->local[axis] = (uint32_t)local;
    return REQUIRE(call, global, CL_INVALID_GLOBAL_WORK_SIZE, "the global size along axis %u is 0", axis) &&
           REQUIRE(call, offset <= SIZE_MAX - global, CL_INVALID_GLOBAL_OFFSET,
                   "the offset and the global size along axis %u add up to more than a size_t holds", axis) &&
           REQUIRE(call, local <= limit, CL_INVALID_WORK_ITEM_SIZE,
                   "the local size along axis %u is %zu; the limit is %u", axis, local, limit);
}

static bool take_grid(Call *call, Range range, const IsaSignature *signature, ExecGrid *grid) {
    *grid = (ExecGrid){.dimensions = range.dimensions, .global = {1, 1, 1}, .local = {1, 1, 1}};
    bool is_valid =
        REQUIRE(call, range.dimensions >= 1 && range.dimensions <= 3, CL_INVALID_WORK_DIMENSION,
                "a grid has 1 to 3 dimensions, not %u", range.dimensions) &&
        REQUIRE(call, range.global, CL_INVALID_GLOBAL_WORK_SIZE, "the global size is NULL") &&
        REQUIRE(call, range.local || !signature->required_local_size[0], CL_INVALID_WORK_GROUP_SIZE,
                "%s requires a local size, and none is given", signature->name);
    for (unsigned axis = 0; is_valid && axis < range.dimensions; axis++)
        is_valid = take_axis(call, range, axis, grid);
    if (is_valid && !range.local)
        launch_choose_local_size(grid, signature, &simulator->monitor.setup.gpu);
    Error error;
    return is_valid &&
           REQUIRE(call, launch_check_global_size(grid, &error), CL_INVALID_GLOBAL_WORK_SIZE, "%.300s",
                   error.message) &&
           REQUIRE(call, launch_check_group_counts(grid, signature, &simulator->monitor.setup.gpu, &error),
                   CL_INVALID_GLOBAL_WORK_SIZE, "%.300s", error.message) &&
           REQUIRE(call, launch_check_grid(grid, signature, &simulator->monitor.setup.gpu, &error),
                   CL_INVALID_WORK_GROUP_SIZE, "%.300s", error.message);
}

static cl_int enqueue(Call *call, Submission submission, cl_kernel kernel, Range range) {
    ExecGrid grid;
    if (command_check(call, &submission) && object_check(call, &kernel_class, kernel) &&
        take_grid(call, range, kernel->signature, &grid))
        kernel_run_submit(call, &submission, kernel, &grid);
    return call_end(call);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event) {
    Submission submission = {CL_COMMAND_NDRANGE_KERNEL, queue, wait_count, waits, .event = event};
    return enqueue(&(Call)CALL_BEGIN, submission, kernel, (Range){dimensions, offset, global, local});
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
    static const size_t one = 1;
    Submission submission = {CL_COMMAND_TASK, queue, wait_count, waits, .event = event};
    return enqueue(&(Call)CALL_BEGIN, submission, kernel, (Range){1, NULL, &one, &one});
}
