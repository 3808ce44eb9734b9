// Arguments, grids and what can be asked of a kernel.
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/icd/fixture.h"

typedef struct {
    cl_char small;
    cl_long large;
} Pair;

static cl_kernel ready_mixed(cl_mem out, cl_mem table, size_t local_bytes) {
    cl_kernel kernel = fixture_kernel(NULL, "mixed");
    ck_assert_ok(clSetKernelArg(kernel, 0, sizeof out, &out));
    ck_assert_ok(clSetKernelArg(kernel, 1, sizeof table, table ? &table : NULL));
    ck_assert_ok(clSetKernelArg(kernel, 2, local_bytes, NULL));
    ck_assert_ok(clSetKernelArg(kernel, 3, sizeof(Pair), &(Pair){10, 100}));
    ck_assert_ok(clSetKernelArg(kernel, 4, sizeof(cl_uint3), &(cl_uint3){{0, 0, 1000}}));
    return kernel;
}

static cl_int launch(const Fixture *cl, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local) {
    return clEnqueueNDRangeKernel(cl->queue, kernel, dimensions, offset, global, local, 0, NULL, NULL);
}

TEST(every_kind_of_argument_arrives) {
    const Fixture *cl = fixture_open();
    cl_mem out = fixture_buffer(0, 64, NULL),
           table = fixture_buffer(CL_MEM_COPY_HOST_PTR, 16, (int[]){1, 2, 3, 4});
    ck_assert_ok(launch(cl, ready_mixed(out, table, 16), 1, NULL, SIZES(4), SIZES(4)));
    ck_assert_ok(launch(cl, ready_mixed(out, NULL, 16), 1, SIZES(4), SIZES(4), SIZES(4)));
    ck_assert_int_eq(fixture_read_int(out, 0), 1118);
    ck_assert_int_eq(fixture_read_int(out, 14), 1112);
    ck_assert_str_eq(fixture_stderr(), "");
}

TEST(bad_arguments_get_their_codes) {
    const Fixture *cl = fixture_open();
    cl_kernel kernel = fixture_kernel(NULL, "mixed");
    void *host_pointer = &kernel;
    ck_assert_int_eq(clSetKernelArg(kernel, 5, 4, &(int){0}), CL_INVALID_ARG_INDEX);
    ck_assert_int_eq(clSetKernelArg(kernel, 0, sizeof host_pointer, &host_pointer), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clSetKernelArg(kernel, 2, 0, NULL), CL_INVALID_ARG_SIZE);
    ck_assert_int_eq(clSetKernelArg(kernel, 2, 4, &(int){0}), CL_INVALID_ARG_VALUE);
    ck_assert_int_eq(clSetKernelArg(kernel, 4, 12, &(cl_uint3){0}), CL_INVALID_ARG_SIZE);
    ck_assert_int_eq(launch(cl, kernel, 1, NULL, SIZES(4), SIZES(4)), CL_INVALID_KERNEL_ARGS);
    cl_mem gone = clCreateBuffer(cl->context, 0, 64, NULL, NULL);
    kernel = ready_mixed(gone, NULL, 16);
    ck_assert_ok(clReleaseMemObject(gone));
    ck_assert_int_eq(launch(cl, kernel, 1, NULL, SIZES(4), SIZES(4)), CL_INVALID_KERNEL_ARGS);
    ck_assert_contains(fixture_stderr(), "'vector' of mixed takes 16 bytes, not 12");
    ck_assert_contains(fixture_stderr(), "the memory object for 'out' of mixed was released");
}

TEST(bad_grids_get_their_codes) {
    const Fixture *cl = fixture_open();
    cl_mem out = fixture_buffer(0, 64, NULL);
    cl_kernel fixed = ready_mixed(out, NULL, 16), any = fixture_kernel(NULL, "number");
    ck_assert_ok(clSetKernelArg(any, 0, sizeof out, &out));
    ck_assert_int_eq(launch(cl, any, 4, NULL, SIZES(1, 1, 1, 1), NULL), CL_INVALID_WORK_DIMENSION);
    ck_assert_int_eq(launch(cl, any, 1, NULL, SIZES(0), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    ck_assert_int_eq(launch(cl, any, 1, NULL, SIZES(SIZE_MAX), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    ck_assert_int_eq(launch(cl, any, 1, SIZES(SIZE_MAX), SIZES(2), NULL), CL_INVALID_GLOBAL_OFFSET);
    ck_assert_int_eq(launch(cl, any, 1, NULL, SIZES(10), SIZES(4)), CL_INVALID_WORK_GROUP_SIZE);
    ck_assert_int_eq(launch(cl, any, 1, NULL, SIZES(2048), SIZES(2048)), CL_INVALID_WORK_ITEM_SIZE);
    ck_assert_int_eq(launch(cl, any, 2, NULL, SIZES(64, 64), SIZES(64, 64)), CL_INVALID_WORK_GROUP_SIZE);
    ck_assert_int_eq(launch(cl, fixed, 1, NULL, SIZES(8), SIZES(8)), CL_INVALID_WORK_GROUP_SIZE);
    ck_assert_int_eq(launch(cl, ready_mixed(out, NULL, 1 << 20), 1, NULL, SIZES(4), SIZES(4)),
                     CL_OUT_OF_RESOURCES);
}

TEST(a_kernel_describes_itself) {
    const Fixture *cl = fixture_open();
    cl_kernel kernel = ready_mixed(NULL, NULL, 64);
    char text[64];
    cl_ulong local_bytes;
    cl_kernel_arg_type_qualifier qualifiers;
    cl_kernel_arg_address_qualifier space;
    ck_assert_ok(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    ck_assert_str_eq(text, "long*");
    ck_assert_ok(clGetKernelArgInfo(kernel, 3, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    ck_assert_str_eq(text, "pair");
    ck_assert_ok(
        clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
    ck_assert_uint_eq(qualifiers, CL_KERNEL_ARG_TYPE_RESTRICT);
    ck_assert_ok(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL));
    ck_assert_uint_eq(space, CL_KERNEL_ARG_ADDRESS_CONSTANT);
    ck_assert_ok(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    ck_assert_str_eq(text, "reqd_work_group_size(4,1,1)");
    ck_assert_ok(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                          &local_bytes, NULL));
    ck_assert_uint_eq(local_bytes, 32 + 64);
}

TEST(the_hosts_rounding_mode_does_not_reach_a_kernel) {
    const Fixture *cl = fixture_open();
    float values[] = {1, 1};
    cl_mem buffer = fixture_buffer(CL_MEM_USE_HOST_PTR, sizeof values, values);
    cl_kernel kernel = fixture_kernel(NULL, "third");
    fesetround(FE_TOWARDZERO);
    ck_assert_ok(FIXTURE_LAUNCH(cl->queue, kernel, 1, buffer));
    ck_assert_int_eq(fegetround(), FE_TOWARDZERO);
    ck_assert_int_eq(fixture_read_int(buffer, 1), 0x3eaaaaab);
}
