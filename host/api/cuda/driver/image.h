// The bytes that a program gives for a module, and the options of a load or a link. For use within a call.
#pragma once

#include "frontend/source/fatbin.h"
#include "host/api/cuda/driver/driver.h"

typedef struct {
    const char *bytes;
    size_t size_bytes;
    bool is_ptx; // or else it is a fat binary of ours
} ModuleImage;

// What a program asked for, and where it wants to hear. A zeroed one asks for nothing.
typedef struct {
    uint32_t max_registers;
    char *error_log;
    size_t error_room;
    void **error_length, **wall_time; // among the program's values
    double start_seconds;
} JitOptions;

// With SIZE_MAX for the size, the bytes tell where they end. The image points into them.
bool image_recognize(const void *bytes, size_t size_bytes, const JitOptions *options, ModuleImage *image);
bool image_read_file(const char *path, Text *bytes);

// Adds to what the options have.
bool jit_read_options(unsigned count, const CUjit_option *keys, void **values, JitOptions *options);
void jit_report_time(const JitOptions *options);
// Fails the call, and puts the message in the program's log. It is false.
bool jit_fail(const JitOptions *options, cudaError_t status, const Error *error);
