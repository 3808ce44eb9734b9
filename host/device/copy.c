// A launch's own copies of its buffers, for a run whose results are not kept.
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "host/device/launch.h"

// Adjacent arguments, in order of address, that overlap.
typedef struct {
    uint8_t *start, *end;
    uint32_t count;
    bool is_written;
} Span;

typedef struct {
    ExecArgument *argument;
    bool is_written;
} Buffer;

static int by_address(const void *first, const void *second) {
    uintptr_t a = (uintptr_t)((const Buffer *)first)->argument->bytes;
    uintptr_t b = (uintptr_t)((const Buffer *)second)->argument->bytes;
    return (a > b) - (a < b);
}

static Span first_span(const Buffer *buffers, uint32_t count) {
    Span span = {.start = buffers->argument->bytes, .end = buffers->argument->bytes};
    for (; span.count < count; span.count++) {
        const ExecArgument *argument = buffers[span.count].argument;
        if (span.count && (uint8_t *)argument->bytes >= span.end)
            break;
        span.end = MAX(span.end, (uint8_t *)argument->bytes + argument->size_bytes);
        span.is_written |= buffers[span.count].is_written;
    }
    return span;
}

static bool copy_span(LaunchCopy *copy, Span span, const Buffer *buffers, Error *error) {
    size_t size_bytes = (size_t)(span.end - span.start);
    uint8_t *bytes = alloc_pages(size_bytes);
    if (!bytes)
        return error_set_as(error, ERROR_OUT_OF_MEMORY,
                            "there is no memory for a copy of a buffer of %zu bytes", size_bytes);
    LIST_PUSH(&copy->arena, copy->blocks, (ExecArgument){.bytes = bytes, .size_bytes = size_bytes});
    memcpy(bytes, span.start, size_bytes);
    for (uint32_t i = 0; i < span.count; i++)
        buffers[i].argument->bytes = bytes + ((uint8_t *)buffers[i].argument->bytes - span.start);
    return true;
}

bool launch_copy(const Launch *launch, LaunchCopy *copy, Error *error) {
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    *copy = (LaunchCopy){.launch = *launch};
    ExecArgument *arguments =
        arena_copy(&copy->arena, launch->arguments, signature->param_count, sizeof *arguments);
    copy->launch.arguments = arguments;
    if (launch->variables) {
        copy->launch.variables = ARENA_NEW(&copy->arena, LaunchVariables, 1);
        *copy->launch.variables = launch_variables_copy(launch->variables);
    }
    // A pointer to const is copied too: a cast can write through it.
    Buffer *buffers = ARENA_NEW(&copy->arena, Buffer, signature->param_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IsaParam *param = &signature->params[i];
        if (launch_param_takes_buffer(param) && arguments[i].bytes)
            buffers[count++] =
                (Buffer){&arguments[i], !arguments[i].is_read_only && param->space != ISA_CONSTANT};
    }
    qsort(buffers, count, sizeof *buffers, by_address);
    for (uint32_t done = 0; done < count;) {
        Span span = first_span(buffers + done, count - done);
        if (span.is_written && !copy_span(copy, span, buffers + done, error)) {
            launch_copy_release(copy);
            return false;
        }
        done += span.count;
    }
    return true;
}

void launch_copy_release(LaunchCopy *copy) {
    LIST_EACH (block, copy->blocks)
        free_pages(block->bytes, block->size_bytes);
    if (copy->launch.variables)
        launch_variables_release(copy->launch.variables);
    arena_release(&copy->arena);
    *copy = (LaunchCopy){0};
}
