#include "host/api/cuda/driver/arguments.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"

// The keys of `extra`. HIP ends the list with another than CUDA does.
enum { KEY_END, KEY_BUFFER, KEY_SIZE, KEY_HIP_END };

// The next argument of the source, which begins at the parameter or after it.
static MemorySpan next_span(const IsaParam **param, MemorySpan previous) {
    while (!(*param)->argument_alignment)
        ++*param;
    const IsaParam *first = (*param)++;
    uint64_t begin = round_up(previous.end, first->argument_alignment);
    uint64_t size_bytes = first->binding.struct_bytes  ? first->binding.struct_bytes
                          : isa_param_is_memory(first) ? sizeof(uint64_t)
                                                       : first->layout.size_bytes;
    return (MemorySpan){begin, begin + size_bytes};
}

MemorySpan arguments_span(const CudaFunction *function, uint32_t index) {
    const IsaParam *param = cuda_function_signature(function)->params;
    MemorySpan span = {0};
    for (uint32_t i = 0; i <= index; i++)
        span = next_span(&param, span);
    return span;
}

// A buffer may end without the padding of its last argument.
static bool unpack(Arena *arena, CudaLaunch *launch, const char *buffer, size_t size_bytes) {
    const IsaSignature *signature = cuda_function_signature(launch->function);
    const IsaParam *param = signature->params;
    uint32_t count = cuda_argument_count(launch->function);
    launch->arguments = ARENA_NEW(arena, void *, count);
    MemorySpan span = {0};
    for (uint32_t i = 0; i < count; i++) {
        span = next_span(&param, span);
        if (!buffer || span.begin + cuda_argument_bytes(launch->function, i) > size_bytes)
            return CUDA_FAIL(cudaErrorInvalidValue,
                             "the buffer of arguments has %zu bytes, and argument %u of %s is bytes %" PRIu64
                             " to %" PRIu64 "; each is aligned as in a struct",
                             buffer ? size_bytes : 0, i, signature->name, span.begin, span.end - 1);
        launch->arguments[i] = (void *)(buffer + span.begin);
    }
    return true;
}

bool arguments_choose(Arena *arena, CudaLaunch *launch, void **pointers, void **extra) {
    const char *buffer = NULL;
    const size_t *size_bytes = NULL;
    for (uintptr_t key; extra && (key = (uintptr_t)*extra) != KEY_END && key != KEY_HIP_END; extra += 2) {
        if (key == KEY_BUFFER)
            buffer = extra[1];
        else if (key == KEY_SIZE)
            size_bytes = extra[1];
        else
            return CUDA_FAIL(cudaErrorInvalidValue, "'extra' has the unknown key %p", *extra);
    }
    launch->arguments = pointers;
    if (pointers)
        return CUDA_REQUIRE(!buffer, cudaErrorInvalidValue,
                            "the arguments are given both one by one and in 'extra'");
    return unpack(arena, launch, buffer, size_bytes ? *size_bytes : 0);
}
