// A shader's parameters, layouts and specialisation constants.
#include "tests/shader/glslang.h"

TEST(parameters_are_descriptors_then_push_constants) {
    const IsaSignature *signature = frontend_kernel(
        glslang_load("#version 450\nlayout(local_size_x = 8, local_size_z = 2) in;\n"
                     "struct Particle { vec3 position; uint id; ivec2 cell; };\n"
                     "layout(push_constant) uniform Push { layout(offset = 4) int steps; vec3 gravity; };\n"
                     "layout(set = 1, binding = 0) readonly buffer Points { vec3 points[]; };\n"
                     "layout(binding = 5) buffer World { uint count; Particle particles[]; };\n"
                     "layout(binding = 2) uniform Settings { mat3 turn; } settings;\n"
                     "void main() {}\n"),
        0);
    const char *listing = "";
    for (const IsaParam *param = signature->params; param < signature->params + signature->param_count;
         param++) {
        listing = test_format("%s%s %s %s %u+%u:", listing, isa_space_name(param->space), param->type_name,
                              param->name, param->header.size_bytes, param->layout.size_bytes);
        for (const IsaMember *member = param->members; member < param->members + param->member_count;
             member++)
            listing = test_format("%s %.*s%s %s@%u/%u", listing, (int)member->depth, ".", member->type_name,
                                  member->name, member->offset_bytes, member->stride_bytes);
        listing = test_format("%s\n", listing);
    }
    ck_assert_str_eq(listing, "constant Settings settings 0+48: mat3 turn@0/16\n"
                              "global Particle World 16+32: uint count@0/0 Particle[] particles@16/32 .vec3 "
                              "position@16/0 .uint id@28/0 .ivec2 cell@32/0\n"
                              "global vec3 points 0+16: vec3[] points@0/16\n"
                              "private int steps 0+4:\n"
                              "private vec3 gravity 0+12:\n");
    ck_assert(signature->params[2].is_const && !signature->params[1].is_const);
    ck_assert(signature->params[2].binding.set == 1 && signature->params[4].binding.offset_bytes == 16);
    ck_assert(signature->params[3].layout.fields[0].kind == ISA_SIGNED && signature->is_shader);
    ck_assert(memcmp(signature->required_local_size, ((uint32_t[]){8, 1, 2}),
                     sizeof signature->required_local_size) == 0);
}

static const char *const environments[] = {"vulkan1.1", "vulkan1.3"};

TEST_EACH(specialisation_changes_values_lengths_and_the_local_size, environments) {
    const char *path = test_write(
        "special.comp",
        "#version 450\nlayout(local_size_x_id = 0) in;\n"
        "layout(constant_id = 1) const int EXTRA = 2; layout(constant_id = 7) const bool NEGATES = false;\n"
        "shared int tile[EXTRA * 3];\nlayout(binding = 0) buffer Out { int results[]; };\n"
        "void main() { tile[gl_LocalInvocationID.x] = EXTRA;\n"
        "    results[gl_GlobalInvocationID.x] = (NEGATES ? -1 : 1) * tile[gl_LocalInvocationID.x]; }\n");
    FrontendModule *module = test_load((TestKernel){.path = glslang_compile(path, environments[_i], "-g")});
    Error error;
    ck_assert_str_eq(isa_spec_constant(frontend_kernel(module, 0), 1)->name, "EXTRA");
    ck_assert_uint_eq(isa_spec_constant(frontend_kernel(module, 0), 0)->local_axes, 1);
    ck_assert(frontend_specialize(module, 0, 4, &error) && frontend_specialize(module, 1, 5, &error) &&
              frontend_specialize(module, 7, 1, &error));
    ck_assert(!frontend_specialize(module, 3, 1, &error));
    ck_assert_contains(error.message, "no specialisation constant with the id 3");
    ck_assert(frontend_specialize(module, 1, (uint32_t)-1, &error));
    ck_assert_ptr_null(frontend_compile(module, 0, &(FrontendTarget){.max_registers = 64}, &error));
    ck_assert_contains(error.message, "the length -3");
    ck_assert(frontend_specialize(module, 1, 5, &error));
    const IsaProgram *program = glslang_program(module, false);
    int32_t results[8] = {0};
    ck_assert_uint_eq(program->signature.required_local_size[0], 4);
    ck_assert_uint_eq(program->variables[0].size_bytes, sizeof(int32_t[15]));
    ExecLaunch launch = test_launch(program, 8, 4, TEST_ARGS(TEST_BUFFER(results)));
    test_run_clean(&launch);
    ck_assert_int_eq(results[7], -5);
}

static const char *const refusals[][3] = {
    {"a.frag", "void main() {}", "'main' is a fragment shader"},
    {"a.vert", "void main() {}", "'main' is a vertex shader"},
    {"a.comp", "layout(binding = 0) uniform samplerCube sky; void main() {}", "a cube image"},
    {"a.comp", "layout(binding = 0) uniform sampler2DShadow s; void main() { textureGather(s, vec2(0), 1); }",
     "a.comp:2: OpImageDrefGather is not supported"},
};

TEST_EACH(graphics_features_are_named, refusals) {
    const char *path = test_write(refusals[_i][0], test_format("#version 450\n%s\n", refusals[_i][1]));
    ck_assert_contains(test_compile_error((TestKernel){.path = glslang_compile(path, "vulkan1.1", "-g")}),
                       refusals[_i][2]);
}
