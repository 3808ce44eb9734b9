// Kernels test an extension's macro to choose their code, so one that is defined must work.
#include "tests/support/kernel.h"

// clang-format off
static const struct {
    const char *macro, *expression; // of x, which is 0x01020304 in lane 0 and 0x81828384 in lane 1
    uint32_t value;                 // in lane 0
} extensions[] = {
    {"cl_khr_integer_dot_product", "dot(as_uchar4(x), (uchar4)(2))", 20},
    {"cl_khr_integer_dot_product", "dot_acc_sat(as_char4(x), (char4)(-1), INT_MIN)", 0x80000000},
    {"cl_khr_integer_dot_product", "dot_4x8packed_us_int(x, 0xffffffff)", (uint32_t)-10},
    {"cl_khr_integer_dot_product", "dot_acc_sat_4x8packed_uu_uint(x, 0xffffffff, 5)", 2555},
    {"cl_khr_extended_bit_ops", "bit_reverse(x)", 0x20c04080},
    {"cl_khr_extended_bit_ops", "bitfield_insert(x, 0xffu, 4, 8)", 0x01020ff4},
    {"cl_khr_extended_bit_ops", "bitfield_extract_signed(x, 0, 3) + bitfield_extract_unsigned(x, 8, 8)", (uint32_t)-1},
    {"cl_khr_subgroup_rotate", "sub_group_clustered_rotate(x, 1, 2)", 0x81828384},
    {"cl_khr_subgroup_shuffle", "sub_group_shuffle_xor(x, 1)", 0x81828384},
    {"cl_khr_subgroup_ballot", "sub_group_ballot(x >> 31).x", 2},
    {"__opencl_c_ext_fp32_global_atomic_min_max", "(atomic_fetch_max(cell, 3.f), (uint)atomic_load(cell))", 3},
    {"__opencl_c_ext_fp32_global_atomic_add", "(atomic_fetch_add(cell, 3.f), (uint)atomic_load(cell))", 6},
};
// clang-format on

static const IsaProgram *compile(const char *body, bool optimize) {
    const char *text = test_format("kernel void k(global uint *o, global atomic_float *cell) {\n"
                                   "uint x = o[get_local_id(0)];\n%s\n}",
                                   body);
    return test_compile((TestKernel){.text = text, .options = "-cl-std=CL2.0", .optimize = optimize});
}

TEST_EACH(an_extension_whose_macro_is_defined_works, extensions) {
    const char *body = test_format("#ifdef %s\no[get_local_id(0)] = %s;\n#endif", extensions[_i].macro,
                                   extensions[_i].expression);
    for (int optimize = 0; optimize < 2; optimize++) {
        uint32_t out[] = {0x01020304, 0x81828384}, cell[1] = {0};
        ExecLaunch launch =
            test_launch(compile(body, optimize), 2, 2, TEST_ARGS(TEST_BUFFER(out), TEST_BUFFER(cell)));
        test_run_clean(&launch);
        ck_assert_uint_eq(out[0], extensions[_i].value);
    }
}

TEST(what_we_lack_has_no_macro) {
    ck_assert_ptr_nonnull(
        compile("#if defined(cl_khr_kernel_clock) || defined(__opencl_c_pipes) || \\\n"
                "    defined(__opencl_c_device_enqueue) || defined(cl_intel_subgroups) || \\\n"
                "    defined(__opencl_c_ext_fp16_global_atomic_add)\n#error defined\n#endif",
                false));
}
