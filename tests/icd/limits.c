// A launch may go up to each limit that the device states, and no further.
#include "tests/icd/fixture.h"

static size_t stated(const Fixture *cl, cl_device_info name) {
    size_t value = 0;
    ck_assert_ok(clGetDeviceInfo(cl->device, name, sizeof value, &value, NULL));
    return value;
}

static cl_kernel build(const char *text) {
    cl_program program = fixture_source(text);
    ck_assert_ok(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return fixture_kernel(program, "k");
}

static cl_int launch(const Fixture *cl, cl_kernel kernel, const size_t *global, const size_t *local) {
    return clEnqueueNDRangeKernel(cl->queue, kernel, 3, NULL, global, local, 0, NULL, NULL);
}

static cl_int launch_one(const Fixture *cl, cl_kernel kernel) {
    return launch(cl, kernel, SIZES(1, 1, 1), NULL);
}

TEST(each_axis_of_a_group_has_its_limit_and_the_grid_has_none) {
    const Fixture *cl = fixture_open();
    size_t sizes[3];
    ck_assert_ok(clGetDeviceInfo(cl->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL));
    ck_assert_mem_eq(sizes, SIZES(1024, 1024, 64), sizeof sizes);
    cl_kernel kernel = build("kernel void k() {}");
    ck_assert_ok(launch(cl, kernel, SIZES(1, 1, 64), SIZES(1, 1, 64)));
    ck_assert_int_eq(launch(cl, kernel, SIZES(1, 1, 65), SIZES(1, 1, 65)), CL_INVALID_WORK_ITEM_SIZE);
    ck_assert_int_eq(launch(cl, kernel, SIZES(32, 1, 64), SIZES(32, 1, 64)), CL_INVALID_WORK_GROUP_SIZE);
    ck_assert_ok(launch(cl, kernel, SIZES(1, 1, 256), NULL));
    ck_assert_ok(launch(cl, kernel, SIZES(1, 65536, 1), SIZES(1, 1, 1)));
    ck_assert_int_eq(launch(cl, kernel, SIZES(1UL << 32, 1, 1), SIZES(1, 1, 1)), CL_INVALID_GLOBAL_WORK_SIZE);
}

TEST_TIMES(sizes_are_held_to_their_limits, 2) {
    const Fixture *cl = fixture_open();
    cl_int wanted = _i ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    size_t constant_bytes = stated(cl, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) + _i;
    ck_assert_int_eq(FIXTURE_LAUNCH(cl->queue, build("kernel void k(constant char *c) {}"), 1,
                                    fixture_buffer(0, constant_bytes, NULL)),
                     wanted);
    ck_assert_int_eq(launch_one(cl, build(test_format("constant char table[%zu] = {1}; kernel void k() {}",
                                                      constant_bytes))),
                     wanted);

    cl_kernel kernel = build("kernel void k(local char *l) {}");
    ck_assert_ok(clSetKernelArg(kernel, 0, stated(cl, CL_DEVICE_LOCAL_MEM_SIZE) + _i, NULL));
    ck_assert_int_eq(launch_one(cl, kernel), wanted);

    size_t value_bytes = stated(cl, CL_DEVICE_MAX_PARAMETER_SIZE) + _i;
    kernel = build(test_format("struct S { char c[%zu]; }; kernel void k(struct S s) {}", value_bytes));
    ck_assert_ok(clSetKernelArg(kernel, 0, value_bytes, arena_alloc(test_arena(), value_bytes, 1)));
    ck_assert_int_eq(launch_one(cl, kernel), wanted);
}

static const struct {
    cl_device_info limit;
    const char *limit_name, *type;
} counted[] = {
    {CL_DEVICE_MAX_CONSTANT_ARGS, "CL_DEVICE_MAX_CONSTANT_ARGS is 64", "constant int *"},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, "CL_DEVICE_MAX_READ_IMAGE_ARGS is 128", "read_only image1d_t"},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "CL_DEVICE_MAX_WRITE_IMAGE_ARGS is 64", "write_only image1d_t"},
    {CL_DEVICE_MAX_SAMPLERS, "CL_DEVICE_MAX_SAMPLERS is 32", "sampler_t"},
};

static cl_int launch_with_many(const Fixture *cl, const char *type, size_t count, const void *handle) {
    const char *parameters = test_format("%s a0", type);
    for (size_t i = 1; i < count; i++)
        parameters = test_format("%s, %s a%zu", parameters, type, i);
    cl_kernel kernel = build(test_format("kernel void k(%s) {}", parameters));
    for (cl_uint i = 0; i < count; i++)
        ck_assert_ok(clSetKernelArg(kernel, i, sizeof handle, &handle));
    return launch_one(cl, kernel);
}

TEST_EACH(arguments_of_a_kind_are_counted, counted) {
    const Fixture *cl = fixture_open();
    const char *type = counted[_i].type;
    cl_sampler sampler = clCreateSampler(cl->context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
    cl_mem image = fixture_keep_memory(
        clCreateImage(cl->context, 0, &(cl_image_format){CL_R, CL_FLOAT},
                      &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1}, NULL, NULL));
    const void *handle = strstr(type, "image") ? image : fixture_buffer(0, 4, NULL);
    handle = strstr(type, "sampler") ? (const void *)sampler : handle;
    size_t limit = stated(cl, counted[_i].limit);
    ck_assert_ok(launch_with_many(cl, type, limit, handle));
    ck_assert_int_eq(launch_with_many(cl, type, limit + 1, handle), CL_OUT_OF_RESOURCES);
    ck_assert_contains(fixture_stderr(), counted[_i].limit_name);
    clReleaseSampler(sampler);
}
