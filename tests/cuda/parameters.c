// Parameters and variables have the source's types in both builds, whether or not pointers are opaque.
#include "tests/support/command.h"
#include "tests/support/kernel.h"

static const char cuda[] =
    "#include <cuda_bf16.h>\n"
    "#include <cuda_fp16.h>\n"
    "#include <stdint.h>\n"
    "enum class Colour : unsigned char { RED };\n"
    "template <class T, int N> struct Box { T items[N]; static int count; };\n"
    "struct Base { int id; };\n"
    "struct Node : Base { unsigned a : 3, : 2, b : 7; bool on; union { short s; float f; char c[6]; };\n"
    "                     Node *next; int rest[]; };\n"
    "struct Built { __device__ Built(int); uint16_t n; double x; };\n"
    "struct alignas(16) Aligned { float x, y, z; };\n"
    "typedef struct { float x; uint8_t tag; } Pair;\n"
    "struct View { const float *data; unsigned count; __nv_bfloat16 *more[1]; };\n"
    "struct Hidden;\n"
    "extern \"C\" __global__ void numbers(const uint32_t *__restrict__ a, volatile int8_t *b, bool *c, "
    "size_t d,\n"
    "                                    Colour *e, uint3 *f, short (*g)[2], double **h) {}\n"
    "__global__ void halves(half *a, half2 *b, __nv_bfloat16 *c, __nv_bfloat162 *d, __nv_bfloat16 e) {}\n"
    "extern \"C\" __global__ void structs(Node *a, Built *b, Aligned *c, Pair *d, Pair e, Box<short, 2> *f) "
    "{\n"
    "    f->items[0] = 1;\n"
    "}\n"
    "__global__ void unknown(void *a, Hidden *b) {}\n"
    "__global__ void members(View v) {}\n"
    "template <class T> __global__ void generic(const T *a, T &b) {}\n"
    "template __global__ void generic(const ushort2 *, ushort2 &);\n"
    "__global__ void dynamic(float *a) { extern __shared__ __nv_bfloat162 s[]; *a = s[0].x; }\n"
    "__device__ unsigned short table[100] = {1, 2};\n"
    "__constant__ Pair pairs[2];\n"
    "__global__ void variables(float *a, int i) { *a = table[i] + pairs[i].x; }\n";

static const char opencl[] = "typedef uint Index;\n"
                             "typedef struct { char c; float3 v; ushort w[2]; } Item;\n"
                             "kernel void unused(global const Index *a, global float3 *b, constant Item *c, "
                             "local uchar2 *d, Index e) {}\n";

// The size, and then each field as its kind, its size and its offset: "8{f4@0 u1@4}".
static const char *describe_layout(IsaLayout layout) {
    static const char letters[] = {
        [ISA_INTEGER] = 'i', [ISA_SIGNED] = 's',  [ISA_UNSIGNED] = 'u', [ISA_FLOAT] = 'f',
        [ISA_BOOL] = 't',    [ISA_POINTER] = 'p', [ISA_BFLOAT] = 'b'};
    const char *text = "";
    for (uint32_t i = 0; i < layout.field_count; i++)
        text = test_format("%s%s%c%u@%u", text, i ? " " : "", letters[layout.fields[i].kind],
                           layout.fields[i].size_bytes, layout.fields[i].offset_bytes);
    return test_format("%u{%s}", layout.size_bytes, text);
}

static const char *describe_params(const IsaSignature *signature) {
    const char *text = "";
    for (const IsaParam *param = signature->params; param < signature->params + signature->param_count;
         param++)
        text = test_format("%s%s%s%s%s %s%s %s; ", text, param->is_const ? "const " : "",
                           param->is_volatile ? "volatile " : "", param->is_restrict ? "restrict " : "",
                           param->type_name, isa_param_is_memory(param) ? "*" : "", param->name,
                           describe_layout(param->layout));
    return text;
}

static const struct {
    const char *kernel, *params;
} kernels[] = {
    {"numbers", "const restrict unsigned int *a 4{u4@0}; volatile signed char *b 1{s1@0}; bool *c 1{t1@0}; "
                "unsigned long d 8{u8@0}; Colour *e 1{u1@0}; uint3 *f 12{u4@0 u4@4 u4@8}; "
                "short[2] *g 4{s2@0 s2@2}; pointer *h 8{p8@0}; "},
    {"halves", "__half *a 2{f2@0}; __half2 *b 4{f2@0 f2@2}; __nv_bfloat16 *c 2{b2@0}; "
               "__nv_bfloat162 *d 4{b2@0 b2@2}; __nv_bfloat16 e 2{b2@0}; "},
    {"structs", "Node *a 24{s4@0 u2@4 t1@6 f4@8 i1@12 i1@13 i1@14 i1@15 p8@16}; Built *b 16{u2@0 f8@8}; "
                "Aligned *c 16{f4@0 f4@4 f4@8}; Pair *d 8{f4@0 u1@4}; Pair e 8{f4@0 u1@4}; "
                "Box<short, 2> *f 4{s2@0 s2@2}; "},
    {"unknown", "void *a 1{i1@0}; Hidden *b 0{}; "},
    {"members",
     "const float *v.data 4{f4@0}; unsigned int v.count 4{u4@0}; __nv_bfloat16 *v.more[0] 2{b2@0}; "},
    {"generic<ushort2>", "const ushort2 *a 4{u2@0 u2@2}; ushort2 *b 4{u2@0 u2@2}; "},
    {"dynamic", "float *a 4{f4@0}; __nv_bfloat162 *s 4{b2@0 b2@2}; "},
};

static const IsaProgram *compile_cuda(const char *kernel, bool optimize) {
    FrontendModule *module =
        test_load((TestKernel){.path = "kernels.cu", .text = cuda, .optimize = optimize});
    return test_compile_for(module, kernel, &(FrontendTarget){.optimize = optimize, .max_registers = 64});
}

TEST_TIMES(cuda_parameters_have_their_types, 2) {
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        ck_assert_str_eq(describe_params(&compile_cuda(kernels[i].kernel, _i)->signature), kernels[i].params);
}

TEST_TIMES(cuda_variables_have_their_types, 2) {
    const IsaProgram *program = compile_cuda("variables", _i);
    ck_assert_uint_eq(program->variable_count, 2);
    for (uint32_t i = 0; i < program->variable_count; i++)
        ck_assert_str_eq(describe_layout(program->variables[i].element),
                         strcmp(program->variables[i].name, "table") == 0 ? "2{u2@0}" : "8{f4@0 u1@4}");
    ck_assert_uint_eq(program->signature.constant_bytes, 16);
    ck_assert(program->signature.is_cuda);
}

TEST_TIMES(unused_opencl_parameters_have_their_types, 2) {
    const IsaSignature *signature = &test_compile((TestKernel){.text = opencl, .optimize = _i})->signature;
    ck_assert_str_eq(describe_params(signature),
                     "const Index *a 4{u4@0}; float3 *b 16{f4@0 f4@4 f4@8}; "
                     "const Item *c 48{s1@0 f4@16 f4@20 f4@24 u2@32 u2@34}; uchar2 *d 2{u1@0 u1@1}; "
                     "Index e 4{u4@0}; ");
    ck_assert(!signature->is_cuda);
}

TEST(findings_count_in_the_sources_elements) {
    const char *path = test_write("k.cu", "__global__ void k(float2 *p) { ((char *)p)[40] = 1; }");
    TestCommand run = TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "float2[4]");
    ck_assert_status(run, 1);
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "p[5]");
}

static const struct {
    const char *path, *prelude;
} languages[] = {{"k.cu", "#define kernel __global__\n#define GLOBAL\n"},
                 {"k.cl", "#define GLOBAL global\n"}};

TEST_TIMES(a_member_of_no_elements_takes_no_room, 2 * COUNT_OF(languages)) {
    const char *text = test_format("%s typedef struct { int n; int data[0]; } Header;\n"
                                   "typedef struct { char n; long none[0]; char m; } Middle;\n"
                                   "typedef struct { short n; int data[]; } Flexible;\n"
                                   "kernel void k(GLOBAL int *out, Middle middle) {\n"
                                   "    Header own[2] = {{1}, {2}};\n"
                                   "    GLOBAL Header *h = (GLOBAL Header *)out;\n"
                                   "    h[1] = own[out[0] + 1];\n"
                                   "    h[1].data[0] = middle.m;\n"
                                   "    ((GLOBAL Middle *)out)[1].m = 4;\n"
                                   "    ((GLOBAL Flexible *)out)->data[out[0] + 2] = 5;\n"
                                   "}\n",
                                   languages[_i / 2].prelude);
    int32_t out[8] = {0}, wanted[8] = {0, 2, 3, 5, 0, 0, 4, 0};
    int64_t middle[2] = {0, 3};
    const IsaProgram *program =
        test_compile((TestKernel){.path = languages[_i / 2].path, .text = text, .optimize = _i % 2});
    ExecLaunch launch = test_launch(program, 1, 1, TEST_ARGS(TEST_BUFFER(out), TEST_BUFFER(middle)));
    test_run_clean(&launch);
    ck_assert_mem_eq(out, wanted, sizeof out);
}
