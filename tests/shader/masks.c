// Vulkan and OpenCL both define the masks, and what counts of a ballot, by the full size of a sub-group.
#include "tests/support/command.h"

static const char shader[] =
    "#version 450\n#extension GL_KHR_shader_subgroup_ballot : require\n"
    "layout(local_size_x = 5) in; buffer B { uint o[]; };\n"
    "#define MASK(name) gl_Subgroup##name##Mask\n#define BALLOT(name, other) subgroupBallot##name\n"
    "#define ID gl_LocalInvocationIndex\n#define ONES uvec4(~0u)\n#define uint4 uvec4\nvoid main() {\n";

static const char kernel[] =
    "#define MASK(name) get_sub_group_##name##_mask()\n#define BALLOT(other, name) sub_group_ballot_##name\n"
    "#define ID get_local_id(0)\n#define ONES (uint4)(~0u)\n"
    "#define get_sub_group_Eq_mask get_sub_group_eq_mask\n#define get_sub_group_Ge_mask "
    "get_sub_group_ge_mask\n"
    "#define get_sub_group_Gt_mask get_sub_group_gt_mask\n#define get_sub_group_Le_mask "
    "get_sub_group_le_mask\n"
    "#define get_sub_group_Lt_mask get_sub_group_lt_mask\nkernel void k(global uint *o) {\n";

static const char body[] =
    "    uint at = 16 * ID;\n#define PUT(mask) o[at++] = mask.x; o[at++] = mask.y + mask.z + mask.w;\n"
    "    PUT(MASK(Eq)) PUT(MASK(Ge)) PUT(MASK(Gt)) PUT(MASK(Le)) PUT(MASK(Lt))\n"
    "    o[at++] = BALLOT(BitCount, bit_count)(ONES);\n"
    "    o[at++] = BALLOT(InclusiveBitCount, inclusive_scan)(ONES);\n"
    "    o[at++] = BALLOT(ExclusiveBitCount, exclusive_scan)(ONES);\n"
    "    o[at++] = BALLOT(FindMSB, find_msb)(ONES);\n"
    "    o[at++] = BALLOT(FindLSB, find_lsb)(MASK(Ge));\n"
    "    o[at++] = BALLOT(BitExtract, bit_extract)(ONES, BALLOT(FindMSB, find_msb)(ONES)) ? 1 : 0;\n}\n";

static const unsigned warp_sizes[] = {1, 2, 4, 8, 16, 32, 64};

static const char *expected_words(unsigned warp_size) {
    const char *words = "o=";
    for (unsigned item = 0; item < 5; item++) {
        unsigned lane = item % warp_size;
        uint64_t all = low_bits(warp_size), below = low_bits(lane), up_to = low_bits(lane + 1);
        uint64_t masks[] = {up_to - below, all - below, all - up_to, up_to, below};
        for (size_t i = 0; i < COUNT_OF(masks); i++)
            words = test_format("%s%u,%u,", words, (uint32_t)masks[i], (uint32_t)(masks[i] >> 32));
        words = test_format("%s%u,%u,%u,%u,%u,1%s", words, warp_size, lane + 1, lane, warp_size - 1, lane,
                            item < 4 ? "," : "");
    }
    return words;
}

TEST_TIMES(masks_and_counts_cover_a_partly_filled_sub_group, 2) {
    const char *path = test_write(_i ? "k.cl" : "k.comp", test_format("%s%s", _i ? kernel : shader, body));
    for (size_t i = 0; i < COUNT_OF(warp_sizes); i++)
        ck_assert_status(TEST_SIMT_RUN(path, "--global", "5", "--local", "5", "--build-options",
                                       _i ? "-cl-std=CL2.0" : "", "--set",
                                       test_format("warp_size=%u", warp_sizes[i]), "--arg", "uint[80]",
                                       "--expect", expected_words(warp_sizes[i])),
                         0);
}
