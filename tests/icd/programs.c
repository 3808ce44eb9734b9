// Building, linking, binaries and IL.
#include "frontend/source/source.h"
#include "tests/icd/fixture.h"

#include <CL/cl_ext.h>

static const char *build_log(const Fixture *cl, cl_program program) {
    char *log = ARENA_NEW(test_arena(), char, 4096);
    ck_assert_ok(clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 4096, log, NULL));
    return log;
}

static unsigned char *binary_of(cl_program program, size_t *size_bytes) {
    ck_assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *size_bytes, size_bytes, NULL));
    unsigned char *bytes = ARENA_NEW(test_arena(), unsigned char, *size_bytes);
    ck_assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    return bytes;
}

static cl_program from_binary(const Fixture *cl, const unsigned char *bytes, size_t size_bytes,
                              cl_int *status) {
    return clCreateProgramWithBinary(cl->context, 1, &cl->device, &size_bytes, &bytes, NULL, status);
}

static cl_program through_binary(const Fixture *cl, cl_program program) {
    size_t size_bytes;
    const unsigned char *bytes = binary_of(program, &size_bytes);
    return fixture_keep_program(from_binary(cl, bytes, size_bytes, NULL));
}

// What `count` work-items of the kernel k leave in the first of 4 ints.
static int result_of(const Fixture *cl, cl_program program, size_t count) {
    cl_mem out = fixture_buffer(0, 16, NULL);
    ck_assert_ok(FIXTURE_LAUNCH(cl->queue, fixture_kernel(program, "k"), count, out));
    return fixture_read_int(out, 0);
}

TEST(a_binary_keeps_its_options_and_its_source_lines) {
    const Fixture *cl = fixture_open();
    cl_program original = fixture_source("kernel void k(global int *out) {\n out[get_global_id(0)] = N; }");
    ck_assert_ok(clBuildProgram(original, 0, NULL, "-DN=7", NULL, NULL));
    cl_program copy = through_binary(cl, original);
    ck_assert_ok(clBuildProgram(copy, 0, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(result_of(cl, copy, 5), 7);
    ck_assert_contains(fixture_stderr(), "2 |  out[get_global_id(0)] = N; }");
    ck_assert_int_eq(clBuildProgram(copy, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);

    size_t size_bytes;
    unsigned char *bytes = binary_of(original, &size_bytes);
    ck_assert_refused(from_binary(cl, bytes, size_bytes - 1, &status), CL_INVALID_BINARY);
    ck_assert_refused(from_binary(cl, bytes, 5, &status), CL_INVALID_BINARY);
    bytes[size_bytes / 2] ^= 1;
    ck_assert_refused(from_binary(cl, bytes, size_bytes, &status), CL_INVALID_BINARY);
}

TEST(a_failed_build_leaves_a_log_and_no_kernels) {
    const Fixture *cl = fixture_open();
    cl_program program = fixture_source("kernel void k() { missing = 1; }");
    ck_assert_int_eq(clBuildProgram(program, 0, NULL, "-fancy", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    ck_assert_int_eq(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    ck_assert_contains(build_log(cl, program), ":1:19: error: use of undeclared identifier 'missing'");
    ck_assert_contains(fixture_stderr(), "undeclared identifier 'missing'");
    ck_assert_refused(clCreateKernel(program, "k", &status), CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST(objects_link_through_headers_libraries_and_binaries) {
    const Fixture *cl = fixture_open();
    cl_program header = fixture_source("int twice(int x);");
    cl_program helper = fixture_source("int twice(int x) { return 2 * x; }");
    cl_program user =
        fixture_source("#include \"lib/twice.h\"\nkernel void k(global int *out) { *out = twice(21); }");
    ck_assert_ok(clCompileProgram(helper, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    ck_assert_ok(
        clCompileProgram(user, 0, NULL, NULL, 1, &header, (const char *[]){"lib/twice.h"}, NULL, NULL));
    cl_program library = fixture_keep_program(
        clLinkProgram(cl->context, 0, NULL, "-create-library", 1, &helper, NULL, NULL, NULL));
    cl_program parts[] = {user, through_binary(cl, library)};
    cl_program whole =
        fixture_keep_program(clLinkProgram(cl->context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL));
    ck_assert_int_eq(result_of(cl, whole, 1), 42);

    cl_int failure;
    cl_program lacking =
        fixture_keep_program(clLinkProgram(cl->context, 0, NULL, NULL, 1, &user, NULL, NULL, &failure));
    ck_assert_int_eq(failure, CL_LINK_PROGRAM_FAILURE);
    ck_assert_contains(build_log(cl, lacking), "twice");
    ck_assert_refused(clLinkProgram(cl->context, 0, NULL, "-O3", 2, parts, NULL, NULL, &status),
                      CL_INVALID_LINKER_OPTIONS);
    ck_assert_refused(clLinkProgram(cl->context, 0, NULL, NULL, 1, &header, NULL, NULL, &status),
                      CL_INVALID_OPERATION);
}

TEST(inputs_past_their_limits_are_refused_before_they_are_copied) {
    enum { PIECE_BYTES = 2 << 20, PIECES = SOURCE_MAX_BYTES / PIECE_BYTES + 1 };
    const Fixture *cl = fixture_open();
    const char *piece = memset(ARENA_NEW(test_arena(), char, PIECE_BYTES + 1), ' ', PIECE_BYTES);
    cl_program program = fixture_source(piece), programs[PIECES];
    const char *strings[PIECES], *names[PIECES];
    for (unsigned i = 0; i < PIECES; i++)
        strings[i] = piece, names[i] = "header.h", programs[i] = program;
    ck_assert_refused(clCreateProgramWithSource(cl->context, PIECES, strings, NULL, &status),
                      CL_OUT_OF_HOST_MEMORY);
    ck_assert_contains(fixture_stderr(), "the size of the source is past the limit of 64 MiB");
    ck_assert_int_eq(clBuildProgram(program, 0, NULL, piece, NULL, NULL), CL_OUT_OF_HOST_MEMORY);
    ck_assert_int_eq(clCompileProgram(program, 0, NULL, NULL, PIECES, programs, names, NULL, NULL),
                     CL_OUT_OF_HOST_MEMORY);
    ck_assert_refused(from_binary(cl, (const unsigned char *)"\x03\x02\x23\x07", SIZE_MAX / 4, &status),
                      CL_OUT_OF_HOST_MEMORY);
    ck_assert_refused(clLinkProgram(cl->context, 0, NULL, NULL, UINT32_MAX, programs, NULL, NULL, &status),
                      CL_INVALID_OPERATION);
}

TEST(spirv_comes_in_through_the_il_extension) {
    const Fixture *cl = fixture_open();
    const char *text = "kernel void k(global int *out) { *out = 5; }";
    SourceOutput spirv = {0};
    frontend_module_destroy(
        source_load(&(SourceRequest){"k.cl", text, .text_bytes = strlen(text)}, &spirv, &(Error){0}));
    clCreateProgramWithILKHR_fn create =
        (clCreateProgramWithILKHR_fn)clGetExtensionFunctionAddressForPlatform(cl->platform,
                                                                              "clCreateProgramWithILKHR");
    cl_program program = fixture_keep_program(create(cl->context, spirv.code.bytes, spirv.code.length, NULL));
    ck_assert_refused(create(cl->context, spirv.code.bytes, 64, &status), CL_INVALID_VALUE);
    size_t il_bytes = 0;
    ck_assert_ok(clGetProgramInfo(program, CL_PROGRAM_IL_KHR, 0, NULL, &il_bytes));
    ck_assert_uint_eq(il_bytes, spirv.code.length);
    source_output_release(&spirv);
    ck_assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(result_of(cl, program, 1), 5);
    ck_assert_refused(create(cl->context, text, 8, &status), CL_INVALID_VALUE);
}

TEST(a_shader_is_not_an_opencl_program) {
    const Fixture *cl = fixture_open();
    const char *text = "#version 450\nvoid main() {}";
    SourceOutput spirv = {0};
    frontend_module_destroy(
        source_load(&(SourceRequest){"k.comp", text, .text_bytes = strlen(text)}, &spirv, &(Error){0}));
    cl_program program =
        fixture_keep_program(from_binary(cl, (unsigned char *)spirv.code.bytes, spirv.code.length, NULL));
    source_output_release(&spirv);
    ck_assert_int_eq(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    ck_assert_contains(build_log(cl, program), "Vulkan shader");
}

TEST(program_scope_variables_last_from_launch_to_launch) {
    const Fixture *cl = fixture_open();
    cl_program program =
        fixture_source("global int calls = 10; kernel void k(global int *out) { *out = ++calls; }");
    ck_assert_ok(clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    ck_assert_int_eq(result_of(cl, program, 1), 11);
    ck_assert_int_eq(result_of(cl, program, 1), 12);
}

TEST(the_first_object_of_a_link_may_have_no_pointer) {
    const Fixture *cl = fixture_open();
    cl_program parts[] = {fixture_source("int number(void) { return 42; }"),
                          fixture_source("int number(void); kernel void quiet(void) { int i = number(); }\n"
                                         "kernel void k(global int *out) { *out = number(); }")};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ck_assert_ok(clCompileProgram(parts[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_program whole =
        fixture_keep_program(clLinkProgram(cl->context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL));
    ck_assert_int_eq(result_of(cl, whole, 1), 42);
}
