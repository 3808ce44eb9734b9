// A program's code in both builds, with the text that findings quote, and its form as CL_PROGRAM_BINARIES.
#pragma once

#include "base/list.h"
#include "host/api/opencl/api.h"
#include "host/device/module.h"

// Room for two builds, a source and its headers.
enum { BINARY_MAX_BYTES = 4 * SOURCE_MAX_BYTES };

// A zeroed Binary is empty.
typedef struct {
    cl_program_binary_type type;
    Text code[LAUNCH_BUILD_COUNT]; // SPIR-V, or LLVM objects; the optimised is empty where one build serves
    Arena arena;
    LIST(SourceHeader) sources;
    const char *options; // with which the one source gives this code; NULL where it takes more than that
} Binary;

void binary_add_source(Binary *binary, SourceHeader source);
// What messages call the program.
const char *binary_name(const Binary *binary);
// About what it takes on the heap.
size_t binary_size(const Binary *binary);
Binary binary_copy(const Binary *binary);
void binary_release(Binary *binary);

bool binary_is_spirv(const void *bytes, size_t size_bytes);
Binary binary_of_spirv(const void *bytes, size_t size_bytes, cl_program_binary_type type);

void binary_write(const Binary *binary, Text *bytes);
// Also takes plain SPIR-V. On an error there is nothing to release.
bool binary_read(const void *bytes, size_t size_bytes, Binary *binary, Error *error);
