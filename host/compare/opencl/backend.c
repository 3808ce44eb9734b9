// Runs a plan through OpenCL. Every buffer of the plan is an OpenCL buffer; an image is filled from its
// buffer before each launch and copied back after it. An OpenCL buffer has no address that the host could
// know, so a plan with pointers gets shared virtual memory in their place.
#include "host/compare/backend.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "host/compare/opencl/program.h"

typedef struct {
    cl_mem buffer, image;
    size_t region[3];
} ImageBinding;

typedef struct {
    cl_program program;
    const IsaVariable *own_variable; // one that can change and lives in that program, or NULL
    cl_kernel kernel;
    LIST(ImageBinding) images;
} Step;

typedef struct {
    OpenclDevice device;
    OpenclPrograms programs;
    const Run *run;
    Arena arena;
    cl_mem *buffers;
    void **shared; // by buffer: its shared virtual memory, or NULL where it is in `buffers`
    Step *steps;
    cl_kernel evictor;
    size_t eviction_items;
    bool needs_new_programs; // for each round, as nothing else resets the variables that live in them
    bool has_run;
} State;

// It only reads, so that it leaves no dirty lines for the launch to write back.
static const char evictor_source[] =
    "kernel void evict(global int *p) { if (p[get_global_id(0)] == 7) p[0] = 0; }";

static cl_mem create_buffer(const OpenclDevice *device, uint64_t size_bytes, Error *error) {
    if (!backend_check_limit(size_bytes, opencl_device_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                             "bytes in one buffer", error))
        return NULL;
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        device->api.CreateBuffer(device->context, CL_MEM_READ_WRITE, MAX(size_bytes, 1), NULL, &status);
    return opencl_check(status, "create a buffer", error) ? buffer : NULL;
}

static cl_kernel create_kernel(const OpenclDevice *device, cl_program program, const char *name,
                               Error *error) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = program ? device->api.CreateKernel(program, name, &status) : NULL;
    return opencl_check(status, "find the kernel", error) ? kernel : NULL;
}

static bool create_evictor(State *state, Error *error) {
    const OpenclDevice *device = &state->device;
    size_t size_bytes =
        MIN(BACKEND_EVICTION_BYTES, opencl_device_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    state->eviction_items = size_bytes / sizeof(cl_int);
    state->evictor =
        create_kernel(device, opencl_build_source(device, evictor_source, "", error), "evict", error);
    cl_mem memory = state->evictor ? create_buffer(device, size_bytes, error) : NULL;
    return memory &&
           opencl_check(device->api.EnqueueFillBuffer(device->queue, memory, &(cl_uchar){0}, 1, 0, size_bytes,
                                                      0, NULL, NULL),
                        "fill a buffer", error) &&
           opencl_check(device->api.SetKernelArg(state->evictor, 0, sizeof(cl_mem), &memory),
                        "set an argument", error);
}

static bool needs_addresses(const Run *run) {
    bool has_offset = false;
    LIST_EACH (step, run->plan->steps) {
        for (uint32_t i = 0; i < (*step)->signature->param_count; i++)
            has_offset |= plan_argument_offset(*step, i) > 0 || (*step)->signature->params[i].is_member;
    }
    return has_offset || run->uses_pointers;
}

static bool serves_as_image(const Plan *plan, const PlanBuffer *buffer) {
    LIST_EACH (step, plan->steps) {
        for (uint32_t i = 0; i < (*step)->signature->param_count; i++) {
            if ((*step)->buffers[i] == buffer && (*step)->signature->params[i].kind == ISA_PARAM_IMAGE)
                return true;
        }
    }
    return false;
}

static bool create_shared(State *state, uint32_t index, Error *error) {
    const OpenclDevice *device = &state->device;
    if (!opencl_has_svm(device))
        return error_set(error, "the launch has pointers into buffers, and without shared virtual memory "
                                "this device has no addresses to give them");
    state->shared[index] = device->api.SVMAlloc(device->context, CL_MEM_READ_WRITE,
                                                MAX(state->run->buffers[index].size_bytes, 1), 0);
    return state->shared[index] ||
           error_set_as(error, ERROR_OUT_OF_MEMORY, "the driver has no shared virtual memory for '%s'",
                        state->run->plan->buffers.items[index]->name);
}

static uint64_t address_of(void *context, uint32_t index) {
    return (uintptr_t)((const State *)context)->shared[index];
}

static bool create_memory(State *state, Error *error) {
    const Plan *plan = state->run->plan;
    bool is_shared = needs_addresses(state->run);
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        if (!is_shared || serves_as_image(plan, plan->buffers.items[i]))
            state->buffers[i] = create_buffer(&state->device, state->run->buffers[i].size_bytes, error);
        else if (!create_shared(state, i, error))
            return false;
        if (!state->buffers[i] && !state->shared[i])
            return false;
    }
    return !state->run->result->has_cold_caches || create_evictor(state, error);
}

// NVIDIA's cache of built programs does not notice that a header has changed.
static void *open_device(const Run *run, const char *device, Arena *arena, Error *error) {
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    State *state = ARENA_NEW(arena, State, 1);
    *state = (State){.programs = {.device = &state->device, .run = run, .variables.device = &state->device},
                     .run = run,
                     .buffers = ARENA_NEW(arena, cl_mem, run->plan->buffers.count),
                     .shared = ARENA_NEW(arena, void *, run->plan->buffers.count),
                     .steps = ARENA_NEW(arena, Step, run->plan->steps.count)};
    return opencl_open(&state->device, device, error) && create_memory(state, error) ? state : NULL;
}

static cl_image_desc describe_image(const IsaImageType *type, const IsaImage *image, cl_mem buffer) {
    cl_image_desc description = {.image_width = image->size[0]};
    if (type->is_buffer) {
        description.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
        description.buffer = buffer;
    } else if (type->dimensions == 1) {
        description.image_type = type->is_array ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
    } else if (type->dimensions == 2) {
        description.image_type = type->is_array ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
    } else {
        description.image_type = CL_MEM_OBJECT_IMAGE3D;
    }
    description.image_height = type->dimensions > 1 ? image->size[1] : 0;
    description.image_depth = type->dimensions > 2 ? image->size[2] : 0;
    description.image_array_size = type->is_array ? image->size[type->dimensions] : 0;
    return description;
}

static cl_int create_image(State *state, Step *step, const IsaParam *param, const IsaImage *image,
                           cl_mem *memory) {
    cl_image_format format = {CL_R + image->format.order, CL_SNORM_INT8 + image->format.type};
    cl_image_desc description = describe_image(&param->image, image, *memory);
    cl_int status = CL_SUCCESS;
    ImageBinding binding = {.buffer = *memory, .region = {image->size[0], image->size[1], image->size[2]}};
    binding.image = state->device.api.CreateImage(state->device.context, CL_MEM_READ_WRITE, &format,
                                                  &description, NULL, &status);
    if (!param->image.is_buffer)
        LIST_PUSH(&state->arena, step->images, binding);
    *memory = binding.image;
    return status;
}

static cl_int set_sampler(const OpenclDevice *device, cl_kernel kernel, uint32_t index, uint32_t word) {
    cl_int status = CL_SUCCESS;
    cl_sampler sampler = device->api.CreateSampler(
        device->context, word & ISA_SAMPLER_NORMALIZED, CL_ADDRESS_NONE + (word & ISA_ADDRESS_MASK) / 2,
        word & ISA_SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    return status == CL_SUCCESS ? device->api.SetKernelArg(kernel, index, sizeof(cl_sampler), &sampler)
                                : status;
}

// A struct that holds pointers is a parameter for each member here, and one argument there.
static cl_int set_struct(State *state, const Step *step, const PlanStep *planned, IsaBinding place) {
    uint8_t *bytes = arena_alloc(&state->arena, place.struct_bytes, 1);
    for (uint32_t i = 0; i < planned->signature->param_count; i++) {
        const IsaParam *member = &planned->signature->params[i];
        const ExecArgument *argument = &planned->launch.arguments[i];
        if (!member->is_member || member->binding.binding != place.binding)
            continue;
        int buffer = run_buffer_index(state->run->plan, planned, i);
        uint64_t address =
            buffer < 0 ? 0 : address_of(state, (uint32_t)buffer) + plan_argument_offset(planned, i);
        if (member->kind == ISA_PARAM_VALUE)
            memcpy(bytes + member->binding.offset_bytes, argument->bytes, argument->size_bytes);
        else
            memcpy(bytes + member->binding.offset_bytes, &address, sizeof address);
    }
    return state->device.api.SetKernelArg(step->kernel, place.binding, place.struct_bytes, bytes);
}

static cl_int set_argument(State *state, Step *step, const PlanStep *planned, uint32_t index) {
    const IsaParam *param = &planned->signature->params[index];
    const ExecArgument *argument = &planned->launch.arguments[index];
    const OpenclApi *api = &state->device.api;
    if (param->is_dynamic_shared)
        return CL_SUCCESS;
    if (param->is_member)
        return set_struct(state, step, planned, param->binding);
    uint32_t position = planned->signature->is_cuda ? param->binding.binding : index;
    if (param->kind == ISA_PARAM_SAMPLER)
        return set_sampler(&state->device, step->kernel, position, *(const uint32_t *)argument->bytes);
    if (!launch_param_takes_buffer(param))
        return api->SetKernelArg(step->kernel, position, argument->size_bytes,
                                 param->kind == ISA_PARAM_LOCAL ? NULL : argument->bytes);
    int buffer = run_buffer_index(state->run->plan, planned, index);
    uint64_t offset_bytes = plan_argument_offset(planned, index);
    if (buffer >= 0 && state->shared[buffer])
        return api->SetKernelArgSVMPointer(step->kernel, position,
                                           (uint8_t *)state->shared[buffer] + offset_bytes);
    if (offset_bytes) // into a buffer that is also an image
        return CL_INVALID_ARG_VALUE;
    cl_mem memory = buffer < 0 ? NULL : state->buffers[buffer];
    cl_int status = param->kind == ISA_PARAM_IMAGE
                        ? create_image(state, step, param, argument->image, &memory)
                        : CL_SUCCESS;
    return status == CL_SUCCESS ? api->SetKernelArg(step->kernel, position, sizeof(cl_mem), &memory) : status;
}

static bool check_limits(const OpenclDevice *device, const PlanStep *step, Error *error) {
    return backend_check_limit(exec_group_size(&step->launch.grid),
                               opencl_device_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                               "work-items in a group", error) &&
           backend_check_limit(backend_local_bytes(step),
                               opencl_device_number(device, CL_DEVICE_LOCAL_MEM_SIZE),
                               "bytes of local memory", error);
}

// A variable that lives in a program cannot be set, and only the launches of that program share it.
static bool check_own_variables(const State *state, uint32_t step_index, Error *error) {
    PlanStep *const *planned = state->run->plan->steps.items;
    const Step *step = &state->steps[step_index];
    if (!step->own_variable)
        return true;
    LIST_EACH (assignment, planned[step_index]->assignments) {
        if (!variables_has(&state->programs.variables, planned[step_index], assignment->variable))
            return error_set(error, "OpenCL has no way to set the variable %s on this device",
                             assignment->variable->name);
    }
    for (uint32_t i = 0; i < step_index; i++) {
        if (state->steps[i].own_variable && state->steps[i].program != step->program &&
            planned[i]->source->first == planned[step_index]->source->first)
            return error_set(error, "on this device, the variable %s cannot keep its value from %s",
                             step->own_variable->name, planned[i]->name);
    }
    return true;
}

// Without our compiler, all that is known is that OpenCL C before 2.0 has no variables that can change.
static bool may_hide_variables(const Plan *plan, const PlanStep *step) {
    const char *options = step->source->build_options;
    return plan->is_described && options &&
           (strcasestr(options, "-cl-std=CL2") || strcasestr(options, "-cl-std=CL3"));
}

static bool prepare(void *context, uint32_t step_index, Error *error) {
    State *state = context;
    const PlanStep *planned = state->run->plan->steps.items[step_index];
    Step *step = &state->steps[step_index];
    if (!check_limits(&state->device, planned, error))
        return false;
    *step = (Step){.program = opencl_program_of_step(&state->programs, step_index, error)};
    step->own_variable = variables_left_in_program(&state->programs.variables, state->run->plan, planned);
    state->needs_new_programs |= step->own_variable || may_hide_variables(state->run->plan, planned);
    if (!step->program || !check_own_variables(state, step_index, error))
        return false;
    step->kernel = create_kernel(&state->device, step->program, planned->signature->symbol, error);
    for (uint32_t i = 0; step->kernel && i < planned->signature->param_count; i++) {
        const char *action =
            arena_format(&state->arena, "take the argument %s", planned->signature->params[i].name);
        if (!opencl_check(set_argument(state, step, planned, i), action, error))
            return false;
    }
    return step->kernel != NULL;
}

static bool copy_shared(const OpenclDevice *device, void *to, const void *from, size_t size_bytes,
                        Error *error) {
    return opencl_check(
        device->api.EnqueueSVMMemcpy(device->queue, CL_TRUE, to, from, size_bytes, 0, NULL, NULL),
        "copy a buffer", error);
}

static bool write_input(void *context, uint32_t index, Error *error) {
    const State *state = context;
    const RunBuffer *buffer = &state->run->buffers[index];
    if (state->shared[index])
        return copy_shared(&state->device, state->shared[index], buffer->input, buffer->size_bytes, error);
    return opencl_check(state->device.api.EnqueueWriteBuffer(state->device.queue, state->buffers[index],
                                                             CL_TRUE, 0, buffer->size_bytes, buffer->input, 0,
                                                             NULL, NULL),
                        "write a buffer", error);
}

static bool read_output(void *context, uint32_t index, Error *error) {
    const State *state = context;
    const RunBuffer *buffer = &state->run->buffers[index];
    if (state->shared[index])
        return copy_shared(&state->device, buffer->output, state->shared[index], buffer->size_bytes, error);
    return opencl_check(state->device.api.EnqueueReadBuffer(state->device.queue, state->buffers[index],
                                                            CL_TRUE, 0, buffer->size_bytes, buffer->output, 0,
                                                            NULL, NULL),
                        "read a buffer", error);
}

static bool copy_images(const OpenclDevice *device, const Step *step, bool is_inward, Error *error) {
    static const size_t origin[3] = {0};
    LIST_EACH (binding, step->images) {
        cl_int status =
            is_inward ? device->api.EnqueueCopyBufferToImage(device->queue, binding->buffer, binding->image,
                                                             0, origin, binding->region, 0, NULL, NULL)
                      : device->api.EnqueueCopyImageToBuffer(device->queue, binding->image, binding->buffer,
                                                             origin, binding->region, 0, 0, NULL, NULL);
        if (!opencl_check(status, "copy an image", error))
            return false;
    }
    return true;
}

static bool evict(const State *state, Error *error) {
    return opencl_check(state->device.api.EnqueueNDRangeKernel(state->device.queue, state->evictor, 1, NULL,
                                                               &state->eviction_items, NULL, 0, NULL, NULL),
                        "empty the caches", error);
}

// Every round starts from the variables' initial values, as it does from the input buffers.
static bool begin_round(State *state, Error *error) {
    bool rebuilds = state->has_run && state->needs_new_programs;
    state->has_run = true;
    if (rebuilds)
        state->programs.built.count = 0;
    for (uint32_t i = 0; i < state->run->plan->steps.count; i++) {
        if ((rebuilds && !prepare(state, i, error)) ||
            !variables_declare(&state->programs.variables, state->steps[i].kernel, state->shared,
                               state->run->plan->buffers.count, error))
            return false;
    }
    return variables_reset(&state->programs.variables, error);
}

static bool launch(void *context, uint32_t step_index, bool has_cold_caches, double *time_us, Error *error) {
    State *state = context;
    const PlanStep *planned = state->run->plan->steps.items[step_index];
    if ((step_index == 0 && !begin_round(state, error)) ||
        !variables_assign(&state->programs.variables, planned, error))
        return false;
    const OpenclDevice *device = &state->device;
    const Step *step = &state->steps[step_index];
    const ExecGrid *grid = &planned->launch.grid;
    size_t offset[3], global[3], local[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = grid->offset[axis];
        global[axis] = grid->global[axis];
        local[axis] = grid->local[axis];
    }
    cl_event event = NULL;
    return copy_images(device, step, true, error) && (!has_cold_caches || evict(state, error)) &&
           opencl_check(device->api.EnqueueNDRangeKernel(device->queue, step->kernel, grid->dimensions,
                                                         offset, global, local, 0, NULL, &event),
                        "launch the kernel", error) &&
           opencl_event_time(device, event, time_us, error) && copy_images(device, step, false, error);
}

const Backend opencl_backend = {opencl_list_devices, open_device, address_of, prepare,
                                write_input,         launch,      read_output};
