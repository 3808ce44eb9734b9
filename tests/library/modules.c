// Modules, kernels and parameters through simt.h.
#include "tests/library/support.h"

static const char *const languages[][2] = {
    {"k.cl", "kernel void k(global int *x) { x[0] = 7; }"},
    {"k.clcpp",
     "struct A { int n; A() : n(7) {} };\nglobal A a;\nkernel void k(global int *x) { x[0] = a.n; }"},
    {"k.cu", "__global__ void k(int *x) { x[0] = 7; }"},
    {"k.hip", "__global__ void k(int *x) { x[0] = 7; }"},
    {"k.comp", "#version 450\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer X { int x[]; };\nvoid "
               "main() { x[0] = 7; }"},
    {"k.hlsl", "RWStructuredBuffer<int> x;\n[numthreads(1, 1, 1)] void k() { x[0] = 7; }\n[numthreads(1, 1, "
               "1)] void other() { x[0] = 8; }"},
};

TEST_EACH(a_text_in_any_language_runs, languages) {
    Client client = client_open("tiny", NULL);
    simt_module *module = client_compile(client, languages[_i][0], languages[_i][1]);
    int x = 0;
    simt_kernel *kernel = client_kernel(module, simt_module_kernel_name(module, 0));
    ck_assert_uint_eq(
        client_result(LAUNCH(client.stream, kernel, 1, BUFFER(client_wrap(client, &x, sizeof x, 0))))
            ->finding_count,
        0);
    ck_assert_int_eq(x, 7);
    ck_assert_ptr_null(simt_module_kernel_name(module, 2));
}

TEST(a_file_takes_macros_templates_variables_and_shared_memory) {
    Client client = client_open("tiny", NULL);
    const char *path = test_write("k.cu", "#warning careful\n__constant__ int bias[2];\n"
                                          "__global__ void plain(int *x) { *x = bias[0]; }\n"
                                          "template <int N> __global__ void k(int *x) {\n"
                                          "    extern __shared__ int s[];\n"
                                          "    s[3] = N * SCALE + bias[1]; *x = s[3];\n}\n");
    simt_module *module;
    simt_address bias;
    uint64_t size_bytes;
    simt_launch *launch;
    int x = 0;
    ck_assert_ok(simt_module_load(client.context, path, SETTINGS("define=SCALE=10"), &module));
    ck_assert_contains(simt_module_log(module), "careful");
    ck_assert_ok(simt_module_variable(module, "bias", &bias, &size_bytes));
    ck_assert_uint_eq(size_bytes, 8);
    ck_assert_ok(simt_write(client.stream, bias + 4, &(int){5}, 4));
    ck_assert_ok(simt_launch_kernel(client.stream, client_kernel(module, "k<3>"),
                                    &(simt_grid){.groups = {1}, .local = {1}, .shared_bytes = 16},
                                    &BUFFER(client_wrap(client, &x, sizeof x, 0)), 1, &launch));
    ck_assert_uint_eq(client_result(launch)->finding_count, 0);
    ck_assert_int_eq(x, 35);
    ck_assert_fails(simt_free(client.context, bias), SIMT_ERROR_INVALID, "is not an address that");
    ck_assert_fails(simt_module_variable(module, "bais", &bias, NULL), SIMT_ERROR_INVALID, "'bais'");
}

TEST(errors_have_codes_and_the_compilers_words) {
    Client client = client_open("tiny", NULL);
    simt_module *module;
    simt_kernel *kernel;
    ck_assert_fails(
        simt_module_compile(client.context, "k.cl", "kernel void k() { nope; }", 25, NULL, &module),
        SIMT_ERROR_COMPILE, "undeclared identifier 'nope'");
    ck_assert_ptr_null(module);
    ck_assert_fails(simt_module_load(client.context, test_path("none.cl"), NULL, &module), SIMT_ERROR_SYSTEM,
                    "none.cl");
    ck_assert_fails(simt_module_compile(client.context, "k.txt", "", 0, NULL, &module), SIMT_ERROR_INVALID,
                    "k.txt");
    ck_assert_fails(
        simt_module_kernel(client_compile(client, languages[0][0], languages[0][1]), "j", &kernel),
        SIMT_ERROR_INVALID, "'j'");
}

TEST(parameters_tell_their_names_kinds_and_types) {
    Client client = client_open("tiny", NULL);
    simt_module *module = client_compile(
        client, "k.cl",
        "typedef struct { uchar tag; float2 at; } Item;\n"
        "kernel void k(global const Item *items, short n, local float *tile, read_only image2d_t image, "
        "sampler_t sampler, global float4 *out) {\n"
        "    tile[1] = n + items->at.y; *out = tile[1] + read_imagef(image, sampler, (int2)(1, 5));\n}\n");
    simt_kernel *kernel = client_kernel(module, NULL);
    ck_assert_str_eq(simt_kernel_name(kernel), "k");
    static const simt_parameter_kind kinds[] = {SIMT_PARAMETER_BUFFER,  SIMT_PARAMETER_VALUE,
                                                SIMT_PARAMETER_LOCAL,   SIMT_PARAMETER_IMAGE,
                                                SIMT_PARAMETER_SAMPLER, SIMT_PARAMETER_BUFFER};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        ck_assert_int_eq(simt_kernel_parameter(kernel, i)->kind, kinds[i]);
    ck_assert_ptr_null(simt_kernel_parameter(kernel, COUNT_OF(kinds)));
    const simt_parameter *items = simt_kernel_parameter(kernel, 0);
    ck_assert_str_eq(test_format("%s %s %d %u %u", items->type_name, items->name, items->is_const,
                                 items->size_bytes, items->field_count),
                     "Item items 1 16 3");
    ck_assert_int_eq(items->fields[0].kind, SIMT_SCALAR_UNSIGNED);
    ck_assert_str_eq(items->fields[2].name, "at.y");
    ck_assert_uint_eq(items->fields[2].offset_bytes, 12);

    float item[4] = {0, 0, 0, 0.5F}, texels[2][2] = {{1, 2}, {3, 4}}, out[4] = {0};
    simt_argument image = {
        .address = client_wrap(client, texels, sizeof texels, 0), .format = "r:float", .image_size = {2, 2}};
    const simt_result *result =
        client_result(LAUNCH(client.stream, kernel, 1, BUFFER(client_wrap(client, item, sizeof item, 0)),
                             VALUE(short, 10), {.size_bytes = 8}, image, {.format = "nearest,clamp-to-edge"},
                             BUFFER(client_wrap(client, out, sizeof out, 0))));
    ck_assert_uint_eq(result->finding_count, 0);
    ck_assert_float_eq(out[0], 14.5F);
}
