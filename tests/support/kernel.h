// Compiles and runs kernels inside the test's process.
//
//     int out[8] = {0};
//     const IsaProgram *program = test_compile((TestKernel){.text = "kernel void k(...) {...}"});
//     ExecLaunch launch = test_launch(program, 8, 4, TEST_ARGS(TEST_BUFFER(out), TEST_VALUE(int, 3)));
//     test_run_clean(&launch);
#pragma once

#include "frontend/source/source.h"
#include "sim/exec/exec.h"
#include "tests/support/test.h"

// All but `text` or `path` may be left out.
typedef struct {
    const char *text;
    const char *path; // the file to read; with `text`, only its name and so its language. Default "kernel.cl"
    const char *kernel; // default: the first
    const char *options;
    bool optimize;
    uint32_t max_registers; // default 255
} TestKernel;

// These fail the test on an error.
FrontendModule *test_load(TestKernel kernel);
const IsaProgram *test_compile(TestKernel kernel);
// A target without habits gets those of h100.
const IsaProgram *test_compile_for(FrontendModule *module, const char *kernel_name,
                                   const FrontendTarget *target);
// The message of a kernel that must be refused.
const char *test_compile_error(TestKernel kernel);

#define TEST_ARGS(...) ((const ExecArgument[]){__VA_ARGS__})
#define TEST_BUFFER(array) \
    { .bytes = (array), .size_bytes = sizeof(array) }
#define TEST_POINTER(allocation, offset_bytes) \
    { .address = (allocation)->address + (offset_bytes) }
#define TEST_VALUE(Type, ...) \
    { .bytes = &(Type){__VA_ARGS__}, .size_bytes = sizeof(Type) }
#define TEST_LOCAL(count_bytes) \
    { .size_bytes = (count_bytes) }

// One dimension, independent warps of 32 lanes, one thread. Change what you need before running it.
ExecLaunch test_launch(const IsaProgram *program, uint64_t global, uint32_t local,
                       const ExecArgument *arguments);
// The same in a given space, and not in one of its own.
ExecLaunch test_launch_in(MemorySpace *space, const IsaProgram *program, uint64_t global, uint32_t local,
                          const ExecArgument *arguments);
// A buffer that is given as bytes becomes an allocation that borrows them.
void test_set_arguments(ExecLaunch *launch, const ExecArgument *arguments);
// The bytes of the program's variable with this index.
void *test_variable(const ExecLaunch *launch, uint32_t index);
MemorySpace *test_space(void);
MemoryAllocation *test_allocate(MemorySpace *space, MemoryRequest request);
Pool *test_pool(unsigned worker_count);
const ExecResult *test_run(const ExecLaunch *launch);
// Also fails the test on any finding.
const ExecResult *test_run_clean(const ExecLaunch *launch);
// Takes over a result from elsewhere, to release it when the test ends.
const ExecResult *test_keep(ExecResult result);
