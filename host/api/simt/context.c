// Contexts, and the handles that each keeps a list of, so that destroying it leaves nothing behind.
#include <assert.h>
#include <stdlib.h>
#include <time.h>

#include "base/alloc.h"
#include "base/unwind.h"
#include "host/api/simt/handles.h"

void *handle_create(simt_context *context, size_t size_bytes, void (*destroy)(Handle *handle)) {
    Handle *handle = alloc_zeroed(1, size_bytes);
    pthread_mutex_lock(&context->lock);
    *handle = (Handle){.context = context, .older = context->newest, .hold_count = 1, .destroy = destroy};
    if (context->newest)
        context->newest->newer = handle;
    context->newest = handle;
    pthread_mutex_unlock(&context->lock);
    return handle;
}

void handle_hold(Handle *handle) {
    pthread_mutex_lock(&handle->context->lock);
    handle->hold_count++;
    pthread_mutex_unlock(&handle->context->lock);
}

static void unlink_handle(Handle *handle) {
    if (handle->older)
        handle->older->newer = handle->newer;
    *(handle->newer ? &handle->newer->older : &handle->context->newest) = handle->older;
}

void handle_drop(void *object) {
    Handle *handle = object;
    if (!handle)
        return;
    pthread_mutex_lock(&handle->context->lock);
    assert(handle->hold_count);
    bool is_last = --handle->hold_count == 0;
    if (is_last)
        unlink_handle(handle);
    pthread_mutex_unlock(&handle->context->lock);
    if (!is_last)
        return;
    handle->destroy(handle);
    free(handle);
}

bool context_has_variable(simt_context *context, const MemoryAllocation *allocation) {
    bool is_variable = false;
    pthread_mutex_lock(&context->lock);
    for (const Handle *handle = context->newest; handle; handle = handle->older)
        is_variable |= handle->variables && memory_is_variable(handle->variables, allocation);
    pthread_mutex_unlock(&context->lock);
    return is_variable;
}

typedef struct {
    const char *gpu;
    const char *const *settings;
    simt_context *context;
} Creation;

static bool create(void *arguments, Error *error) {
    static const char keys[] =
        "set max-registers max-memory no-check no-timing warm suppress budget seed threads simd";
    Creation *creation = arguments;
    simt_context *context = creation->context = alloc_zeroed(1, sizeof *context);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&context->command_ended, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&context->lock, NULL);

    LaunchOptions options = {.gpu.text = creation->gpu};
    DeviceOptions device = {0};
    if (!api_read_settings(creation->settings, keys, &options, &context->arena, error) ||
        !launch_options_gpu(&options, &device.gpu, error) ||
        !launch_options_settings(&options, &context->settings, error) ||
        !launch_options_suppressions(&options, &context->suppressions, &context->arena, error))
        return false;
    context->settings.l2 = options.warm ? LAUNCH_L2_WARM : LAUNCH_L2_DEVICE;
    device.thread_count = (unsigned)options.threads;
    device.memory_bytes = launch_options_memory_limit(&options);
    device.checks_commands = !options.no_check;
    device.no_timing = options.no_timing;
    context->device = device_create(&device, error);
    return context->device != NULL;
}

simt_status simt_context_create(const char *gpu, const char *const *settings, simt_context **context) {
    if (!context)
        return API_REFUSE_NULL();
    Creation creation = {.gpu = gpu, .settings = settings};
    simt_status status = api_run(create, &creation);
    if (status != SIMT_OK)
        simt_context_destroy(creation.context);
    *context = status == SIMT_OK ? creation.context : NULL;
    return status;
}

static void stop_work(simt_context *context) {
    pthread_mutex_lock(&context->lock);
    for (Handle *handle = context->newest; handle; handle = handle->older) {
        if (handle->progress)
            handle->progress->is_cancelled = true;
    }
    pthread_mutex_unlock(&context->lock);
    device_finish(context->device);
    pthread_mutex_lock(&context->lock);
    while (context->pending_count)
        pthread_cond_wait(&context->command_ended, &context->lock);
    pthread_mutex_unlock(&context->lock);
}

void simt_context_destroy(simt_context *context) {
    if (!context)
        return;
    if (context->device)
        stop_work(context);
    // A handle holds only older ones. With one more hold each, none of those goes before its turn.
    for (Handle *handle = context->newest; handle; handle = handle->older)
        handle->hold_count++;
    for (Handle *handle = context->newest, *older; handle; handle = older) {
        older = handle->older;
        handle->destroy(handle);
        free(handle);
    }
    device_destroy(context->device);
    pthread_cond_destroy(&context->command_ended);
    pthread_mutex_destroy(&context->lock);
    arena_release(&context->arena);
    free(context);
}
