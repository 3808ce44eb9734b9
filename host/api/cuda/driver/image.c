#include "host/api/cuda/driver/image.h"

#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "base/clock.h"
#include "base/file.h"

#define NVIDIA_FATBIN_MAGIC "\x50\xed\x55\xba"
#define NVIDIA_WRAPPER_MAGIC "\xb1\x43\x62\x46"
#define ELF_MAGIC "\177ELF"
#define AMD_BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"

// Options

bool jit_read_options(unsigned count, const CUjit_option *keys, void **values, JitOptions *options) {
    if (count && !(CUDA_GIVEN(keys) && CUDA_GIVEN(values)))
        return false;
    char *info_log = NULL;
    size_t info_room = 0;
    options->start_seconds = options->start_seconds ? options->start_seconds : clock_seconds();
    for (unsigned i = 0; i < count; i++) {
        uint32_t number = (uint32_t)(uintptr_t)values[i];
        switch (keys[i]) {
        case CU_JIT_MAX_REGISTERS: options->max_registers = number; break;
        case CU_JIT_WALL_TIME: options->wall_time = &values[i]; break;
        case CU_JIT_INFO_LOG_BUFFER: info_log = values[i]; break;
        case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES: info_room = number, values[i] = NULL; break;
        case CU_JIT_ERROR_LOG_BUFFER: options->error_log = values[i]; break;
        case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
            options->error_room = number, options->error_length = &values[i], values[i] = NULL;
            break;
        case CU_JIT_GLOBAL_SYMBOL_COUNT:
            if (number)
                return CUDA_LACKING("CU_JIT_GLOBAL_SYMBOL_NAMES");
            break;
        default: break; // the rest tune NVIDIA's compiler
        }
    }
    if (info_log && info_room)
        *info_log = '\0';
    if (options->error_log && options->error_room)
        *options->error_log = '\0';
    return true;
}

// The milliseconds take the place of the option's value.
void jit_report_time(const JitOptions *options) {
    float milliseconds = (float)(1000 * (clock_seconds() - options->start_seconds));
    if (options->wall_time)
        memcpy((void *)options->wall_time, &milliseconds, sizeof milliseconds);
}

bool jit_fail(const JitOptions *options, cudaError_t status, const Error *error) {
    if (options->error_log && options->error_room) {
        (void)snprintf(options->error_log, options->error_room, "%s", error->message);
        *options->error_length = cuda_pointer(strlen(options->error_log) + 1);
    }
    return cuda_fail_for(status, error);
}

// Images

static bool begins_with(const char *bytes, size_t size_bytes, const char *magic) {
    return size_bytes >= strlen(magic) && strncmp(bytes, magic, strlen(magic)) == 0;
}

static ModuleImage ptx_at(const char *text, size_t room) {
    return (ModuleImage){text, room == SIZE_MAX ? strlen(text) : strnlen(text, room), true};
}

typedef struct {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t content_bytes;
} NvidiaFatbin;

typedef struct {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t content_bytes;
    uint32_t compressed_bytes, unused[2], architecture;
} NvidiaEntry;

// nvcc's fat binary has machine code and PTX for several GPUs. We take the newest PTX that we can read.
static cudaError_t find_ptx(const char *bytes, size_t size_bytes, ModuleImage *image, Error *error) {
    enum { KIND_PTX = 1, NEWEST_ARCHITECTURE = 90 };
    NvidiaFatbin header = {0};
    NvidiaEntry entry;
    if (size_bytes >= sizeof header)
        memcpy(&header, bytes, sizeof header);
    size_t end = MIN(size_bytes, header.header_bytes + MIN(header.content_bytes, FATBIN_MAX_BYTES));
    uint32_t best = 0;
    bool has_compressed = false;
    for (size_t at = header.header_bytes; at + sizeof entry <= end;
         at += entry.header_bytes + entry.content_bytes) {
        memcpy(&entry, bytes + at, sizeof entry);
        if (entry.header_bytes < sizeof entry || entry.content_bytes > end ||
            entry.header_bytes + entry.content_bytes > end - at)
            break;
        uint32_t rank = entry.architecture <= NEWEST_ARCHITECTURE ? entry.architecture + 1 : 1;
        has_compressed |= entry.kind == KIND_PTX && entry.compressed_bytes;
        if (entry.kind == KIND_PTX && !entry.compressed_bytes && rank > best) {
            best = rank;
            *image = ptx_at(bytes + at + entry.header_bytes, entry.content_bytes);
        }
    }
    if (best)
        return cudaSuccess;
    error_set(error, has_compressed ? "the PTX in this fat binary of nvcc's is compressed; build it with "
                                      "simt-cc, or give nvcc --no-compress"
                                    : "this fat binary of nvcc's has only machine code, which simt cannot "
                                      "run; build it with simt-cc, or load PTX");
    return cudaErrorNoKernelImageForDevice;
}

static cudaError_t recognize(const char *bytes, size_t size_bytes, ModuleImage *image, Error *error) {
    if (size_bytes == SIZE_MAX && begins_with(bytes, size_bytes, NVIDIA_WRAPPER_MAGIC))
        memcpy(&bytes, bytes + sizeof(uint64_t), sizeof bytes);
    if (fatbin_is(bytes, size_bytes)) {
        *image = (ModuleImage){bytes, size_bytes == SIZE_MAX ? fatbin_size(bytes) : size_bytes, false};
        return cudaSuccess;
    }
    if (begins_with(bytes, size_bytes, NVIDIA_FATBIN_MAGIC))
        return find_ptx(bytes, size_bytes, image, error);
    if (begins_with(bytes, size_bytes, ELF_MAGIC) || begins_with(bytes, size_bytes, AMD_BUNDLE_MAGIC)) {
        error_set(error,
                  "this is a GPU's machine code, which simt cannot run; build it with simt-cc, or load PTX");
        return cudaErrorNoKernelImageForDevice;
    }
    *image = ptx_at(bytes, size_bytes);
    if (memmem(bytes, image->size_bytes, ".version", strlen(".version")))
        return cudaSuccess;
    error_set(error, "this is neither PTX, which has a .version, nor a module from simt-cc or NVRTC");
    return cudaErrorInvalidKernelImage;
}

bool image_recognize(const void *bytes, size_t size_bytes, const JitOptions *options, ModuleImage *image) {
    Error error;
    if (!CUDA_GIVEN(bytes))
        return false;
    cudaError_t status = recognize(bytes, size_bytes, image, &error);
    return !status || jit_fail(options, status, &error);
}

bool image_read_file(const char *path, Text *bytes) {
    Error error;
    return CUDA_GIVEN(path) &&
           (file_read(path, FATBIN_MAX_BYTES, bytes, &error) || cuda_fail_for(cudaErrorFileNotFound, &error));
}
