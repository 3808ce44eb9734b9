// Runs a plan of shaders through Vulkan. Buffers lie on the device, and pass through one that the host can
// reach.
#include "host/compare/backend.h"

#include <string.h>

#include "base/bits.h"
#include "host/compare/vulkan/pipeline.h"
#include "host/compare/vulkan/support.h"

enum { TIMESTAMP_COUNT = 2 };

typedef struct {
    VulkanDevice device;
    const Run *run;
    Arena *arena;
    VkBuffer *buffers, staging, eviction;
    void *staged_bytes;
    VkQueryPool timestamps;
    VulkanPipeline *pipelines;
} State;

static bool create_memory(State *state, Error *error) {
    const Run *run = state->run;
    uint64_t largest_bytes = 0;
    for (uint32_t i = 0; i < run->plan->buffers.count; i++) {
        largest_bytes = MAX(largest_bytes, run->buffers[i].size_bytes);
        if (!vulkan_create_buffer(&state->device, run->buffers[i].size_bytes, NULL, &state->buffers[i],
                                  error))
            return false;
    }
    return vulkan_create_buffer(&state->device, largest_bytes, &state->staged_bytes, &state->staging,
                                error) &&
           (!run->result->has_cold_caches ||
            vulkan_create_buffer(&state->device, BACKEND_EVICTION_BYTES, NULL, &state->eviction, error));
}

static void *open_device(const Run *run, const char *wanted, Arena *arena, Error *error) {
    State *state = ARENA_NEW(arena, State, 1);
    *state = (State){.run = run,
                     .arena = arena,
                     .buffers = ARENA_NEW(arena, VkBuffer, run->plan->buffers.count),
                     .pipelines = ARENA_NEW(arena, VulkanPipeline, run->plan->steps.count)};
    VulkanDevice *device = &state->device;
    VkQueryPoolCreateInfo clock = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = TIMESTAMP_COUNT};
    bool is_open = vulkan_open(device, wanted, error) && vulkan_check_limits(device, run->plan, error) &&
                   create_memory(state, error) &&
                   vulkan_check(device->api.CreateQueryPool(device->handle, &clock, NULL, &state->timestamps),
                                "create a clock", error);
    return is_open ? state : NULL;
}

static uint64_t address_of(void *context, uint32_t index) {
    const State *state = context;
    return vulkan_buffer_address(&state->device, state->buffers[index]);
}

static bool prepare(void *context, uint32_t step_index, Error *error) {
    State *state = context;
    const PlanStep *step = state->run->plan->steps.items[step_index];
    VkBuffer *buffers = ARENA_NEW(state->arena, VkBuffer, step->signature->param_count);
    for (uint32_t i = 0; i < step->signature->param_count; i++) {
        int index = run_buffer_index(state->run->plan, step, i);
        buffers[i] = index < 0 ? VK_NULL_HANDLE : state->buffers[index];
    }
    state->run->result->steps[step_index].route = ROUTE_SPIRV;
    Spirv spirv = {0};
    return spirv_of_step(step, state->arena, &spirv, error) &&
           vulkan_prepare_spirv(&state->device, &spirv, state->arena, error) &&
           vulkan_create_pipeline(&state->device, step, spirv, buffers, state->arena,
                                  &state->pipelines[step_index], error);
}

static bool copy_buffer(const VulkanDevice *device, VkBuffer from, VkBuffer to, uint64_t size_bytes,
                        Error *error) {
    if (!vulkan_begin(device, error))
        return false;
    device->api.CmdCopyBuffer(device->commands, from, to, 1, &(VkBufferCopy){.size = size_bytes});
    return vulkan_submit(device, "copy a buffer", error);
}

static bool write_input(void *context, uint32_t index, Error *error) {
    const State *state = context;
    const RunBuffer *buffer = &state->run->buffers[index];
    memcpy(state->staged_bytes, buffer->input, buffer->size_bytes);
    return copy_buffer(&state->device, state->staging, state->buffers[index], buffer->size_bytes, error);
}

static bool read_output(void *context, uint32_t index, Error *error) {
    const State *state = context;
    const RunBuffer *buffer = &state->run->buffers[index];
    if (!copy_buffer(&state->device, state->buffers[index], state->staging, buffer->size_bytes, error))
        return false;
    memcpy(buffer->output, state->staged_bytes, buffer->size_bytes);
    return true;
}

static void record_timestamp(const State *state, uint32_t index) {
    vulkan_barrier(&state->device);
    if (state->device.timestamp_bits)
        state->device.api.CmdWriteTimestamp(state->device.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                            state->timestamps, index);
}

static void record_launch(const State *state, const VulkanPipeline *pipeline, const ExecGrid *grid,
                          bool has_cold_caches) {
    const VulkanApi *api = &state->device.api;
    VkCommandBuffer commands = state->device.commands;
    api->CmdResetQueryPool(commands, state->timestamps, 0, TIMESTAMP_COUNT);
    LIST_EACH (image, pipeline->images)
        api->CmdCopyBufferToImage(commands, image->buffer, image->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                                  &image->region);
    if (has_cold_caches)
        api->CmdFillBuffer(commands, state->eviction, 0, VK_WHOLE_SIZE, 0);
    vulkan_bind_pipeline(&state->device, pipeline);
    record_timestamp(state, 0);
    api->CmdDispatch(commands, (uint32_t)(grid->global[0] / grid->local[0]),
                     (uint32_t)(grid->global[1] / grid->local[1]),
                     (uint32_t)(grid->global[2] / grid->local[2]));
    record_timestamp(state, 1);
    LIST_EACH (image, pipeline->images)
        api->CmdCopyImageToBuffer(commands, image->image, VK_IMAGE_LAYOUT_GENERAL, image->buffer, 1,
                                  &image->region);
}

static bool read_time(const State *state, double *time_us, Error *error) {
    const VulkanDevice *device = &state->device;
    uint64_t ticks[TIMESTAMP_COUNT] = {0};
    *time_us = -1;
    if (!device->timestamp_bits)
        return true;
    VkResult status = device->api.GetQueryPoolResults(device->handle, state->timestamps, 0, TIMESTAMP_COUNT,
                                                      sizeof ticks, ticks, sizeof *ticks,
                                                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    *time_us = (double)((ticks[1] - ticks[0]) & low_bits(device->timestamp_bits)) *
               device->properties.limits.timestampPeriod / 1000;
    return vulkan_check(status, "time the shader", error);
}

static bool launch(void *context, uint32_t step_index, bool has_cold_caches, double *time_us, Error *error) {
    const State *state = context;
    if (!vulkan_begin(&state->device, error))
        return false;
    record_launch(state, &state->pipelines[step_index],
                  &state->run->plan->steps.items[step_index]->launch.grid, has_cold_caches);
    return vulkan_submit(&state->device, "run the shader", error) && read_time(state, time_us, error);
}

const Backend vulkan_backend = {vulkan_list_devices, open_device, address_of, prepare,
                                write_input,         launch,      read_output};
