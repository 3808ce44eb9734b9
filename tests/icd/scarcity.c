// The host runs out of memory beneath a call.
#include "tests/support/scarcity.h"

#include "tests/icd/fixture.h"

enum { ITEMS = 256, FIRST_SPARE_BYTES = 16 << 10 };

static const char *source = "kernel void k(global int *out) {\n"
                            "    int values[16384];\n"
                            "    for (int i = 0; i < 64; i++) values[i * 256] = i;\n"
                            "    out[get_global_id(0)] = values[(out[get_global_id(0)] + 9) % 64 * 256];\n"
                            "}\n";

static cl_int use_program(const Fixture *cl, cl_program program, int *result) {
    static int zeros[ITEMS];
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    cl_mem buffer =
        status ? NULL : clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &status);
    status = status ? status : FIXTURE_LAUNCH(cl->queue, kernel, ITEMS, buffer);
    status = status
                 ? status
                 : clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, sizeof *result, result, 0, NULL, NULL);
    if (buffer)
        clReleaseMemObject(buffer);
    if (kernel)
        clReleaseKernel(kernel);
    return status;
}

// The compilers are programs that would inherit the limit, so this builds from a binary.
TEST_TIMES(calls_without_memory_fail_and_later_ones_work, TEST_CAN_LIMIT_MEMORY) {
    const Fixture *cl = fixture_open();
    cl_program built = fixture_source(source);
    ck_assert_ok(clBuildProgram(built, 0, NULL, "", NULL, NULL));
    size_t size_bytes;
    ck_assert_ok(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size_bytes, &size_bytes, NULL));
    const unsigned char *binary = arena_alloc(test_arena(), size_bytes, 1);
    ck_assert_ok(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    int result = 0;
    unsigned failure_count = 0;
    for (size_t spare_bytes = FIRST_SPARE_BYTES;; spare_bytes += spare_bytes / 2, failure_count++) {
        test_limit_memory(spare_bytes);
        cl_int status;
        cl_program program =
            clCreateProgramWithBinary(cl->context, 1, &cl->device, &size_bytes, &binary, NULL, &status);
        status = status ? status : clBuildProgram(program, 0, NULL, "", NULL, NULL);
        status = status ? status : use_program(cl, program, &result);
        if (program)
            clReleaseProgram(program);
        test_lift_memory_limit();
        if (!status)
            break;
        ck_assert_msg(status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ||
                          status == CL_MEM_OBJECT_ALLOCATION_FAILURE,
                      "%d: %s", status, fixture_stderr());
    }
    ck_assert_uint_gt(failure_count, 5);
    ck_assert_int_eq(result, 9);
}

TEST_TIMES(a_source_that_the_heap_cannot_hold_is_an_error, TEST_CAN_LIMIT_MEMORY) {
    enum { SOURCE_BYTES = 8 << 20 };
    const Fixture *cl = fixture_open();
    const char *spaces = memset(arena_alloc(test_arena(), SOURCE_BYTES + 1, 1), ' ', SOURCE_BYTES);
    cl_int status = CL_SUCCESS;
    test_limit_memory(1 << 20);
    cl_program program = clCreateProgramWithSource(cl->context, 1, &spaces, NULL, &status);
    test_lift_memory_limit();
    ck_assert_ptr_null(program);
    ck_assert_int_eq(status, CL_OUT_OF_HOST_MEMORY);
    ck_assert_contains(fixture_stderr(),
                       "clCreateProgramWithSource: CL_OUT_OF_HOST_MEMORY: the host has run out");
    fixture_source(spaces);
}

TEST_TIMES(buffers_private_memory_and_variables_that_the_host_refuses_are_error_codes,
           TEST_CAN_LIMIT_MEMORY) {
    const Fixture *cl = fixture_open();
    cl_mem out = fixture_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){0});
    cl_kernel kernel = fixture_kernel(NULL, "hoard");
    ck_assert_ok(FIXTURE_LAUNCH(cl->queue, kernel, 1, out));
    cl_program table = fixture_source("global int table[60000000];\n"
                                      "kernel void count(global int *index) { table[*index]++; }");
    ck_assert_ok(clBuildProgram(table, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    test_limit_memory(400 << 20);
    ck_assert_refused(clCreateBuffer(cl->context, 0, 500 << 20, NULL, &status),
                      CL_MEM_OBJECT_ALLOCATION_FAILURE);
    ck_assert_int_eq(
        clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, SIZES(4096), SIZES(1024), 0, NULL, NULL),
        CL_OUT_OF_HOST_MEMORY);
    ck_assert_ok(FIXTURE_LAUNCH(cl->queue, kernel, 1, out));
    ck_assert_int_eq(FIXTURE_LAUNCH(cl->queue, fixture_kernel(table, "count"), 1, out),
                     CL_OUT_OF_HOST_MEMORY);
    ck_assert_ok(clFinish(cl->queue));
}
