// What the lowering makes of the SPIR-V that CUDA source becomes.
#include "tests/support/kernel.h"

static const char source[] =
    "namespace lib { __constant__ int scale = 3; }\n"
    "extern __shared__ float dynamic[];\n"
    "namespace lib { template <class T, int N> __global__ void fill(T *out, const unsigned *in) {\n"
    "    __shared__ T tile[N]; tile[threadIdx.x] = scale; out[0] = tile[in[0]]; } }\n"
    "template __global__ void lib::fill<int, 4>(int *, const unsigned *);\n"
    "__global__ void twin(float *out) { dynamic[1] = 2; *out = dynamic[1]; }\n"
    "__global__ void twin(short *out) { *out = 1; }\n";

static const IsaProgram *compile(const char *name, bool optimize) {
    return test_compile((TestKernel){.path = "k.cu", .text = source, .kernel = name, .optimize = optimize});
}

static uint32_t variable_named(const IsaProgram *program, const char *name) {
    uint32_t index = 0;
    while (index < program->variable_count && strcmp(program->variables[index].name, name) != 0)
        index++;
    ck_assert_msg(index < program->variable_count, "no variable is named %s", name);
    return index;
}

TEST_TIMES(mangled_names_give_names_and_types, 2) {
    const IsaProgram *program = compile("lib::fill<int, 4>", _i);
    const IsaParam *in = &program->signature.params[1];
    ck_assert_uint_eq(program->signature.param_count, 2);
    ck_assert_str_eq(in->name, "in");
    ck_assert_str_eq(in->type_name, "unsigned int");
    ck_assert(in->is_const && in->layout.fields[0].kind == ISA_UNSIGNED);
    ck_assert_int_eq(program->variables[variable_named(program, "tile")].space, ISA_LOCAL);
}

TEST_TIMES(a_constant_variable_can_be_set, 2) {
    const IsaProgram *program = compile("lib::fill<int, 4>", _i);
    int32_t out[1], in[1] = {0};
    uint32_t index = variable_named(program, "lib::scale");
    ck_assert_int_eq(program->variables[index].space, ISA_CONSTANT);
    ExecLaunch launch = test_launch(program, 1, 1, TEST_ARGS(TEST_BUFFER(out), TEST_BUFFER(in)));
    *(int32_t *)test_variable(&launch, index) = 11;
    test_run_clean(&launch);
    ck_assert_int_eq(out[0], 11);
}

TEST_TIMES(only_its_users_take_dynamic_shared_memory, 2) {
    const IsaProgram *program = compile("twin(float*)", _i);
    float out[1];
    ck_assert_uint_eq(compile("twin(short*)", _i)->signature.param_count, 1);
    ck_assert(program->signature.param_count == 2 && program->signature.params[1].is_dynamic_shared);
    ExecLaunch launch = test_launch(program, 1, 1, TEST_ARGS(TEST_BUFFER(out), TEST_LOCAL(8)));
    test_run_clean(&launch);
    ck_assert_float_eq(out[0], 2);
}
