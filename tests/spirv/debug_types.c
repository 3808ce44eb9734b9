// The source's types come from debug information, and nothing that is wrong with it stops a module.
#include <spirv/unified1/spirv.h>

#include "tests/spirv/assembly.h"

#define OPENCL_SET "%di = OpExtInstImport \"OpenCL.DebugInfo.100\""
#define SHADER_SET \
    "OpExtension \"SPV_KHR_non_semantic_info\" %di = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\""
#define STRINGS "%main_ = OpString \"main\" %p_ = OpString \"p\" %x_ = OpString \"x\" %S_ = OpString \"S\""
#define DI " = OpExtInst %void %di "
#define COMMON                                                                                               \
    "%c16 = OpConstant %int 16 %c32 = OpConstant %int 32 %c64 = OpConstant %int 64 %c6 = OpConstant %int 6 " \
    "%c5 = OpConstant %int 5 %none" DI "DebugInfoNone "

// The kernel's parameter points to %T.
static const IsaParam *param_described_by(const char *types) {
    const char *declarations = test_format(
        "%s %s %s",
        COMMON "%f32" DI "DebugTypeBasic %x_ %c32 Float %u16" DI "DebugTypeBasic %x_ %c16 Unsigned", types,
        "%P" DI "DebugTypePointer %T CrossWorkgroup None %F" DI "DebugTypeFunction None %none %P "
        "%fn" DI "DebugFunction %main_ %F %none 1 1 %none %main_ None 1 %none "
        "%arg" DI "DebugLocalVariable %p_ %P %none 1 1 %fn None 1");
    return test_compile(assembly_kernel((Assembly){OPENCL_SET, STRINGS, declarations, ""}))->signature.params;
}

#define STRUCT(size, members) \
    "%T" DI "DebugTypeComposite %S_ Structure %none 1 1 %none %S_ " size " None " members
#define MEMBER(id, type, offset, size) \
    id DI "DebugTypeMember %x_ " type " %none 1 1 %T " offset " " size " None "

TEST(a_struct_may_point_to_itself) {
    const IsaParam *param = param_described_by("%self" DI "DebugTypePointer %T CrossWorkgroup None " MEMBER(
        "%m", "%self", "%c0", "%c64") STRUCT("%c64", "%m"));
    ck_assert_str_eq(param->name, "p");
    ck_assert_str_eq(param->type_name, "S");
    ck_assert(param->layout.field_count == 1 && param->layout.fields->kind == ISA_POINTER);
}

TEST(an_array_has_a_length_for_each_dimension) {
    const IsaParam *param = param_described_by("%T" DI "DebugTypeArray %u16 %c2 %c3");
    ck_assert_str_eq(param->type_name, "x[2][3]");
    ck_assert(param->layout.size_bytes == 12 && param->layout.field_count == 6);
}

static const char *const malformed[] = {
    "%T" DI "DebugTypeQualifier %T ConstType",
    "%T" DI "DebugTypeArray %T %c2",
    "%T" DI "DebugTypeBasic %c1 %x_ Float",
    "%T" DI "DebugTypeBasic %x_ %c3 Signed",
    "%T" DI "DebugTypeVector %f32 100000",
    "%big = OpConstant %int 2000000000 %T" DI "DebugTypeArray %f32 %big %big",
    MEMBER("%m", "%f32", "%c64", "%c32") STRUCT("%c64", "%m"),
    MEMBER("%m", "%f32", "%c0", "%c32") STRUCT("%c3", "%m"),
};

TEST_EACH(a_malformed_type_leaves_the_modules_own, malformed) {
    const IsaParam *param = param_described_by(malformed[_i]);
    ck_assert_str_eq(param->type_name, "int");
    ck_assert(param->layout.size_bytes == 4 && param->layout.fields->kind == ISA_INTEGER);
}

TEST(a_type_that_doubles_at_each_level_is_not_unfolded) {
    const char *types = "%t0" DI "DebugTypeQualifier %f32 ConstType ";
    for (int i = 1; i <= 60; i++)
        types = test_format(
            "%s %%m%d = OpExtInst %%void %%di DebugTypeMember %%x_ %%t%d %%none 1 1 %%none %%c0 %%c32 None "
            "%%t%d = OpExtInst %%void %%di DebugTypeComposite %%S_ Union %%none 1 1 %%none %%S_ %%c32 None "
            "%%m%d %%m%d",
            types, i, i - 1, i, i, i);
    const IsaParam *param =
        param_described_by(test_format("%s %s", types, "%T" DI "DebugTypeQualifier %t60 ConstType"));
    ck_assert_uint_eq(param->layout.size_bytes, 4);
}

TEST(the_non_semantic_set_describes_types_too) {
    const char *declarations =
        COMMON "%f32" DI "DebugTypeBasic %x_ %c32 %c3 %c0 %u16" DI "DebugTypeBasic %x_ %c16 %c6 %c0 "
               "%a" DI "DebugTypeMember %x_ %u16 %none %c1 %c1 %c0 %c16 %c0 "
               "%b" DI "DebugTypeMember %p_ %f32 %none %c1 %c1 %c32 %c32 %c0 "
               "%T" DI "DebugTypeComposite %S_ %c1 %none %c1 %c1 %none %S_ %c64 %c0 %a %b "
               "%P" DI "DebugTypePointer %T %c5 %c0 %F" DI "DebugTypeFunction %c0 %none %P "
               "%fn" DI "DebugFunction %main_ %F %none %c1 %c1 %none %main_ %c0 %c1";
    IsaLayout layout = test_compile(assembly_kernel((Assembly){SHADER_SET, STRINGS, declarations, ""}))
                           ->signature.params->layout;
    ck_assert(layout.size_bytes == 8 && layout.field_count == 2);
    ck_assert(layout.fields[0].kind == ISA_UNSIGNED && layout.fields[1].kind == ISA_FLOAT);
    ck_assert_str_eq(layout.type->members[1].name, "p");
}

TEST(without_debug_information_the_spelling_types_a_pointer) {
    TestKernel kernel =
        assembly_kernel((Assembly){.annotations = "%s = OpString \"kernel_arg_type.main.ushort3*,\""});
    IsaLayout layout = test_compile(kernel)->signature.params->layout;
    ck_assert(layout.size_bytes == 8 && layout.field_count == 3 && layout.fields[2].kind == ISA_UNSIGNED);
}

static const char source[] =
    "enum E { A, B }; struct Base { short s[2][2]; };\n"
    "template <class T> struct S : Base { T a : 3, b : 9; union { E e; char c; }; const S *next; };\n"
    "__device__ S<int> kept;\n"
    "__global__ void k(S<int> *out, Base base) {\n"
    "    __shared__ S<int> tile[2];\n"
    "    S<int> s;\n"
    "    s.a = s.c = base.s[0][0];\n"
    "    tile[threadIdx.x] = s;\n"
    "    kept = out[0] = tile[0];\n"
    "}\n";

// The places of the operands of the instructions that describe the source. The kernel has no other OpExtInst.
static uint32_t find_debug_operands(const uint32_t *words, size_t word_count, uint32_t *places) {
    enum { HEADER_WORDS = 5, FIRST_OPERAND = 5 };
    uint32_t count = 0;
    for (uint32_t at = HEADER_WORDS; at < word_count; at += words[at] >> SpvWordCountShift) {
        for (uint32_t i = FIRST_OPERAND;
             (words[at] & SpvOpCodeMask) == SpvOpExtInst && i < words[at] >> SpvWordCountShift; i++)
            places[count++] = at + i;
    }
    return count;
}

TEST(damaged_debug_information_stops_no_module) {
    enum { TRIALS = 300, CHANGES = 12, BOUND = 3 };
    SourceOutput output = {0};
    Error error;
    frontend_module_destroy(source_load(
        &(SourceRequest){.path = "k.cu", .text = source, .text_bytes = strlen(source)}, &output, &error));
    size_t word_count = output.code.length / 4;
    const uint32_t *sound = arena_copy(test_arena(), output.code.bytes, word_count, 4);
    source_output_release(&output);
    uint32_t *places = ARENA_NEW(test_arena(), uint32_t, word_count);
    uint32_t place_count = find_debug_operands(sound, word_count, places);
    ck_assert_uint_gt(place_count, 100);
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        uint32_t *words = arena_copy(test_arena(), sound, word_count, 4);
        for (uint64_t i = 0; i < CHANGES; i++) {
            uint64_t random = hash_mix(trial, i + 1);
            uint32_t choices[] = {(uint32_t)(random >> 32), (uint32_t)(random >> 32) % sound[BOUND],
                                  sound[places[(random >> 32) % place_count]]};
            words[places[random % place_count]] = choices[i % COUNT_OF(choices)];
        }
        FrontendModule *module = frontend_load(
            &(FrontendSpirv){.bytes = words, .size_bytes = 4 * word_count, .path = "k.spv"}, &error);
        ck_assert_msg(module, "trial %u: %s", (unsigned)trial, error.message);
        IsaProgram *program = frontend_compile(module, 0, &(FrontendTarget){.max_registers = 64}, &error);
        ck_assert_msg(program, "trial %u: %s", (unsigned)trial, error.message);
        isa_program_destroy(program);
        frontend_module_destroy(module);
    }
}
