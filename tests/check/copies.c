// Copies of partly set structs that kernels/copies.cu cannot show: to a host program's buffers, in great
// numbers, in shaders, and without debug information.
#include "tests/check/cases.h"

static const char source[] =
    "struct Pair { int a, b; }; struct Bits { unsigned a : 3, b : 3, c : 20; };\n"
    "__global__ void partly(Pair *out) { Pair p; p.a = 1; out[0] = p; }\n"
    "__global__ void wholly(Pair *out) { Pair p; out[0] = p; }\n"
    "__global__ void one_bit_field(Bits *out) { out[0].b = 1; out[0].a = out[0].b; }\n"
    "__global__ void many(Pair *out) { Pair p; p.a = 1; for (int i = 0; i < 50000; i++) out[i] = p; }\n";

static const IsaProgram *kernel_named(const char *name) {
    return test_compile((TestKernel){.path = "k.cu", .text = source, .kernel = name});
}

static const struct {
    const char *kernel, *start;
    uint32_t count;
} hosted[] = {
    {"partly", "2: uninitialized warning,", 1}, {"wholly", "3: uninitialized,", 1}, {"one_bit_field", "", 0}};

TEST_EACH(a_host_program_may_never_read_a_member, hosted) {
    MemorySpace *space = test_space();
    MemoryAllocation *out =
        test_allocate(space, (MemoryRequest){.size_bytes = 8,
                                             .traits = {.starts_unset = true, .belongs_to_program = true}});
    ExecLaunch launch =
        test_launch_in(space, kernel_named(hosted[_i].kernel), 1, 1, TEST_ARGS(TEST_POINTER(out, 0)));
    const Findings *findings = case_check(&launch);
    ck_assert_uint_eq(findings->list.count, hosted[_i].count);
    ck_assert_contains(case_describe(findings), hosted[_i].start);
}

TEST(each_of_very_many_copies_is_counted_once) {
    static int32_t out[50000][2];
    ExecLaunch launch = test_launch(kernel_named("many"), 1, 1, TEST_ARGS(TEST_BUFFER(out)));
    const Findings *findings = case_check(&launch);
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_contains(case_describe(findings), "5: uninitialized, 50000 times");
}

static const struct {
    const char *rest, *found;
} shaders[] = {{"items[1] = item;", "4: uninitialized,"}, {"items[1] = item; items[1].weight = 2;", ""}};

TEST_EACH(a_shader_must_set_a_member_before_or_after_a_copy, shaders) {
    const char *text = test_format("#version 450\n"
                                   "struct Item { float weight; vec3 at; };\n"
                                   "layout(binding = 0) buffer Out { int count; Item items[]; };\n"
                                   "void main() { Item item; item.at = vec3(1); %s }\n",
                                   shaders[_i].rest);
    int32_t out[20] = {0};
    ExecLaunch launch = test_launch(test_compile((TestKernel){.path = "k.comp", .text = text}), 1, 1,
                                    TEST_ARGS(TEST_BUFFER(out)));
    const Findings *findings = case_check(&launch);
    ck_assert_uint_eq(findings->list.count, *shaders[_i].found != 0);
    ck_assert_contains(case_describe(findings), shaders[_i].found);
}

static const struct {
    const char *path, *text;
} padded[] = {
    {"k.comp",
     "#version 450\n"
     "struct Item { vec3 at; float _pad0; mat2x3 turn; float padding[2], weight; };\n"
     "layout(binding = 0, std140, row_major) buffer Out { Item items[]; };\n"
     "void main() { Item item; item.at = vec3(1); item.turn = mat2x3(1); WEIGH; items[1] = item; }\n"},
    {"k.hlsl", "struct Item { float3 at; float _pad0; float2x3 turn; float padding[2], weight; };\n"
               "RWStructuredBuffer<Item> items;\n"
               "[numthreads(1, 1, 1)]\n"
               "void main() { Item item; item.at = 1; item.turn = 1; WEIGH; items[1] = item; }\n"},
};

TEST_TIMES(a_shaders_fillers_are_told_from_forgotten_members, 2 * COUNT_OF(padded)) {
    bool is_forgotten = _i % 2;
    TestKernel kernel = {.path = padded[_i / 2].path,
                         .text = padded[_i / 2].text,
                         .options = is_forgotten ? "-DWEIGH=item.at.x=1" : "-DWEIGH=item.weight=1"};
    int32_t out[64] = {0};
    ExecLaunch launch = test_launch(test_compile(kernel), 1, 1, TEST_ARGS(TEST_BUFFER(out)));
    const Findings *findings = case_check(&launch);
    ck_assert_uint_eq(findings->list.count, is_forgotten);
    ck_assert_contains(case_describe(findings), is_forgotten ? "4: uninitialized," : "");
    ck_assert_contains(case_describe(findings),
                       is_forgotten ? "items[1].weight in global memory; it comes from 'item.weight'" : "");
}

// clang spells padding as an array of bytes, and members as single ones.
static const struct {
    const char *members;
    uint32_t finding_count;
} undescribed[] = {{"%int %bytes", 0}, {"%int %char %char %char %char", 1}};

TEST_EACH(without_debug_information_only_arrays_of_bytes_may_be_padding, undescribed) {
    const char *text = test_format(
        "OpCapability Addresses OpCapability Kernel OpCapability Int8 OpMemoryModel Physical64 OpenCL\n"
        "OpEntryPoint Kernel %%main \"main\" %%void = OpTypeVoid %%char = OpTypeInt 8 0 %%int = OpTypeInt 32 "
        "0\n"
        "%%c0 = OpConstant %%int 0 %%c4 = OpConstant %%int 4 %%bytes = OpTypeArray %%char %%c4 %%S = "
        "OpTypeStruct %s\n"
        "%%global = OpTypePointer CrossWorkgroup %%S %%private = OpTypePointer Function %%S\n"
        "%%member = OpTypePointer Function %%int %%type = OpTypeFunction %%void %%global\n"
        "%%main = OpFunction %%void None %%type %%out = OpFunctionParameter %%global %%entry = OpLabel\n"
        "%%s = OpVariable %%private Function %%first = OpAccessChain %%member %%s %%c0 OpStore %%first %%c4\n"
        "OpCopyMemory %%out %%s OpReturn OpFunctionEnd\n",
        undescribed[_i].members);
    int32_t out[2] = {0};
    ExecLaunch launch = test_launch(test_compile((TestKernel){.path = "k.spvasm", .text = text}), 1, 1,
                                    TEST_ARGS(TEST_BUFFER(out)));
    ck_assert_uint_eq(case_check(&launch)->list.count, undescribed[_i].finding_count);
}
