#include "host/launch/options/launch_options.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/pool.h"
#include "frontend/target.h"

#define FIELD(field) offsetof(LaunchOptions, field)

// clang-format off
static const Option table[] = {
    {"source", OPTION_TEXT, FIELD(source), "FILE", .help = "the kernel's file, in place of the one that a launch file names",
     .heading = "The launch"},
    {"kernel", OPTION_TEXT, FIELD(kernel), "NAME", .help = "which kernel, where the file holds several"},
    {"build-options", OPTION_TEXT, FIELD(build_options), "TEXT", .help = "for the compiler, such as '-cl-std=CL2.0 -DTILE=16'"},
    {"define", OPTION_LIST, FIELD(defines), "NAME[=VALUE]", .help = "a macro for the compiler; -DNAME=VALUE works too"},
    {"include", OPTION_LIST, FIELD(includes), "FOLDER", .help = "where the compiler looks for headers; -IFOLDER works too"},
    {"global", OPTION_TEXT, FIELD(global), "X[,Y[,Z]]", .help = "work-items in the grid"},
    {"local", OPTION_TEXT, FIELD(local), "X[,Y[,Z]]", .help = "work-items in a work-group; chosen for you if left out"},
    {"offset", OPTION_TEXT, FIELD(offset), "X[,Y[,Z]]", .help = "the first work-item's global id"},
    {"grid", OPTION_TEXT, FIELD(grid), "X[,Y[,Z]]", .help = "blocks (work-groups) in the grid, in place of --global"},
    {"block", OPTION_TEXT, FIELD(block), "X[,Y[,Z]]", .help = "threads in a block: CUDA's word for --local"},
    {"arg", OPTION_LIST, FIELD(arguments), "[NAME=]VALUE", .help = "one for each parameter, in order or by name"},
    {"buffer", OPTION_LIST, FIELD(buffers), "NAME=VALUE", .help = "a buffer that --arg can name; as NAME[I].MEMBER=VALUE, a part of one"},
    {"allocation", OPTION_LIST, FIELD(allocations), "NAME=TRAIT,...", .help = "a declared buffer's address, or that it is freed or write-only"},
    {"read-only", OPTION_LIST, FIELD(read_only), "NAME", .help = "a buffer that kernels must not write"},
    {"variable", OPTION_LIST, FIELD(variables), "NAME=VALUE", .help = "fill a program-scope, __constant__ or __device__ variable"},
    {"constant", OPTION_LIST, FIELD(constants), "NAME=VALUE", .help = "set a specialisation constant, by name or id"},
    {"shared", OPTION_NUMBER, FIELD(shared_bytes), "BYTES", .help = "the size of extern __shared__ memory", 0, INT32_MAX},
    {"max-memory", OPTION_NUMBER, FIELD(max_memory_mib), "MIB",
     .help = "the limit on all buffers together; default half of the host's memory", 1, UINT32_MAX},

    {"gpu", OPTION_TEXT, FIELD(gpu), "NAME|FILE", .help = "the simulated GPU; default h100", .heading = "The GPU"},
    {"set", OPTION_LIST, FIELD(gpu_settings), "KEY=VALUE", .help = "change a setting, such as warp_size=64 or reconvergence=stack"},
    {"max-registers", OPTION_NUMBER, FIELD(max_registers), "N", .help = "cap a work-item's registers; the rest spills",
     FRONTEND_MIN_REGISTERS, UINT16_MAX},

    {"no-check", OPTION_FLAG, FIELD(no_check), NULL, .help = "skip the checks; bounds are still enforced", .heading = "The run"},
    {"no-timing", OPTION_FLAG, FIELD(no_timing), NULL, .help = "skip the timing model"},
    {"warm", OPTION_FLAG, FIELD(warm), NULL, .help = "time a launch with the caches that the same launch would have left"},
    {"suppress", OPTION_LIST, FIELD(suppressions), "KIND[:[FILE:]LINE]", .help = "leave out such findings"},
    {"budget", OPTION_NUMBER, FIELD(budget), "N", .help = "warp instructions after which a work-group has hung", 1, INT64_MAX},
    {"seed", OPTION_NUMBER, FIELD(seed), "N", .help = "run warps in a random order; 0 is the usual one", 0, UINT64_MAX},
    {"threads", OPTION_NUMBER, FIELD(threads), "N", .help = "host threads; default all cores", 1, POOL_MAX_WORKERS},
    {"simd", OPTION_TEXT, FIELD(simd), "KIND", .help = "the host's vectors: best, portable, avx2 or avx512"},

    {"expect", OPTION_LIST, FIELD(expected_buffers), "NAME[[I]]=VALUE", .help = "what a buffer must hold afterwards, or from index I on",
     .heading = "Expectations"},
    {"tolerance", OPTION_TEXT, FIELD(tolerance), "T[,T...]", .help = "for floats: 1e-5 (absolute), 0.1% or 4ulp"},
    {"bound", OPTION_LIST, FIELD(bounds), "'COUNTER<=N'", .help = "a limit on a counter; also <, >=, > and =="},
    {"finding", OPTION_LIST, FIELD(expected_findings), "KIND[:LINE]",
     .help = "an error that must be found, or with ' warning' after it\na warning; no others may be. 'none' demands silence"},
};
// clang-format on

OptionTable launch_option_table(LaunchOptions *options) {
    return (OptionTable){table, COUNT_OF(table), options};
}

const char launch_value_help[] =
    "\nValues\n"
    "  42, -1, 2.5             a scalar; 1,2,3,4 for a vector or a struct\n"
    "  {n=8,pixels=img}        a struct, by its members' names; --arg scene.n=8 sets one\n"
    "  @in.npy                 a buffer with this array's bytes; @in.bin for plain bytes\n"
    "  float[1024]             a buffer of zeros; float4[256] and int[32,32] work too\n"
    "  float[1024]=FILL        filled with 7, a list 1,2,3 that repeats, iota, iota:START:STEP,\n"
    "                          random, random:LOW:HIGH, or unset\n"
    "  Node[64], pointer[4]    a buffer of the source's structs, or of pointers\n"
    "  NAME, NAME+N, null      a pointer to a named buffer, N elements into it, or to nothing; also\n"
    "                          in a struct, a variable or a fill\n"
    "  local:4096              that many bytes of local memory\n"
    "  uchar[H,W,4]            an image, also as VALUE:FORMAT such as @in.npy:bgra:unorm8\n"
    "  nearest,clamp           a sampler; also linear, normalized, clamp-to-edge, repeat, mirrored-repeat\n"
    "  float[H,W]:linear       a texture or surface object, from an image and a sampler's words\n";

const char *launch_options_profile(const LaunchOptions *options, Arena *arena) {
    const char *name = options->gpu.text ? options->gpu.text : GPU_DEFAULT;
    return strpbrk(name, "./") ? option_path(&options->gpu, name, arena) : name;
}

bool launch_options_gpu(const LaunchOptions *options, Gpu *gpu, Error *error) {
    Arena arena = {0};
    bool is_loaded = gpu_load(gpu, launch_options_profile(options, &arena), error);
    arena_release(&arena);
    if (!is_loaded)
        return options->gpu.file && option_blame(&options->gpu, error);
    LIST_EACH (setting, options->gpu_settings) {
        if (!gpu_set(gpu, setting->text, error))
            return option_blame(setting, error);
    }
    return true;
}

static bool choose_simd(const OptionValue *choice, ExecSimd *simd, Error *error) {
    static const char *const names[EXEC_SIMD_COUNT] = {[EXEC_SIMD_BEST] = "best",
                                                       [EXEC_SIMD_PORTABLE] = "portable",
                                                       [EXEC_SIMD_AVX2] = "avx2",
                                                       [EXEC_SIMD_AVX512] = "avx512"};
    *simd = EXEC_SIMD_BEST;
    while (choice->text && *simd < EXEC_SIMD_COUNT && strcasecmp(choice->text, names[*simd]) != 0)
        (*simd)++;
    if (*simd < EXEC_SIMD_COUNT && exec_simd_is_available(*simd))
        return true;
    error_set(error, *simd == EXEC_SIMD_COUNT ? "expected best, portable, avx2 or avx512"
                                              : "this processor lacks those instructions");
    return option_blame(choice, error);
}

bool launch_options_settings(const LaunchOptions *options, LaunchSettings *settings, Error *error) {
    *settings = (LaunchSettings){.no_check = options->no_check,
                                 .no_timing = options->no_timing,
                                 .max_registers = (uint32_t)options->max_registers,
                                 .instruction_budget = options->budget,
                                 .seed = options->seed,
                                 .l2 = options->warm ? LAUNCH_L2_WARM : LAUNCH_L2_COLD};
    return choose_simd(&options->simd, &settings->simd, error);
}

bool launch_options_suppressions(const LaunchOptions *options, FindingPatterns *suppressions, Arena *arena,
                                 Error *error) {
    LIST_EACH (option, options->suppressions) {
        if (!finding_suppression_parse(option->text, suppressions, arena, error))
            return option_blame(option, error);
    }
    return true;
}

uint64_t launch_options_memory_limit(const LaunchOptions *options) {
    uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return options->max_memory_mib ? options->max_memory_mib << 20 : host_bytes / 2;
}
