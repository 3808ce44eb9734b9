// Command lines, as the commands that --dryrun shows.
#include "tests/cc/shell.h"

static TestCommand try_line(const char *line) {
    return shell(test_format(
        "touch a.cu b.cpp c.c d.o e.hip notes.txt; mkdir -p vendor/crt; touch vendor/crt/host_config.h;"
        "printf '\\357\\273\\277-DFROM_FILE\\r\\n\"-Imy folder\"\\r\\n' >options; echo -optf loop >loop; %s",
        line));
}

static const struct {
    const char *line, *shown, *absent;
} accepted[] = {
    {"nvcc --dryrun a.cu -DA=1,B -D 'F(x,y)=x' -DL=1\\\\,2", "-DA=1 -DB -DF(x,y)=x -DL=1,2", NULL},
    {"hipcc --dryrun b.cpp -DL=1,2 -Wall --offload-arch=gfx90a", "-D__SIMT_HIP -include simt/hip.cuh", "-D2"},
    {"nvcc --dryrun -c b.cpp -Xcompiler '\"-Wall -O3\"',-fPIC -ccbin clang++", "#$ clang++ -x c++", NULL},
    {"nvcc --dryrun -c b.cpp --compiler-options '-Wall -O3' -Xcompiler=-fPIC,-pipe",
     "-Wall -O3 -fPIC -pipe -g1", NULL},
    {"nvcc --dryrun -c c.c -std=c++20 -g", "-x c ", "-std="},
    {"nvcc --dryrun -c a.cu --std c++20 -Xcompiler -g0", "-std=gnu++20", "-g0"},
    {"nvcc --dryrun b.cpp -x cu -c -odir out", "out/b.o", "-x c++"},
    {"nvcc --dryrun -c a.cu -Ivendor -I=mine", " -Imine", "vendor"},
    {"nvcc --dryrun -c a.cu --options-file options", "-DFROM_FILE \"-Imy folder\"", NULL},
    {"nvcc --dryrun -c a.cu -gencode=arch=compute_70,code=sm_70 -gencode "
     "'arch=compute_89,code=[sm_89,compute_89]'"
     " --generate-code arch=compute_120,code=sm_120",
     "-arch compute_89", NULL},
    {"nvcc --dryrun -c a.cu --default-stream per-thread", "hipLaunchKernel=cudaLaunchKernel_ptsz", NULL},
    {"nvcc --dryrun -M a.cu -MT target -MF rule", "-M -MT target -MF rule a.cu", "objcopy"},
    {"nvcc --dryrun -E a.cu -lineinfo -G -t4 --threads 2 -m64 -Werror all-warnings -Xcudafe "
     "--diag_suppress=1",
     "-E a.cu", "all-warnings"},
    {"nvcc --dryrun d.o -Xlinker -rpath,lib -Wl,-z,now -lcublas,m -L lib",
     "d.o -Xlinker -rpath -Xlinker lib -Wl,-z,now -lcublas -lm", NULL},
    {"nvcc --dryrun d.o -forward-unknown-to-host-compiler --coverage", "g++ --coverage", NULL},
    {"nvcc --dryrun d.o -cudart none", "-o a.out", "-lcudart"},
};

TEST_EACH(options_reach_the_right_tools, accepted) {
    TestCommand run = try_line(accepted[_i].line);
    ck_assert_status(run, 0);
    ck_assert_contains(run.err, accepted[_i].shown);
    if (accepted[_i].absent)
        ck_assert_lacks(run.err, accepted[_i].absent);
}

static const struct {
    const char *line, *message;
} refused[] = {
    {"simt-cc a.cu --no-such-thing", "unknown option '--no-such-thing'"},
    {"simt-cc a.cu -o", "the option -o needs a value"},
    {"simt-cc -O2", "no input file"},
    {"simt-cc absent.cu", "cannot read absent.cu"},
    {"simt-cc notes.txt", "cannot tell what notes.txt is"},
    {"simt-cc -c a.cu b.cpp -o x.o", "each of the 2 sources"},
    {"simt-cc a.cu -o a.cu", "a.cu is also an input"},
    {"simt-cc a.cu -rdc=maybe", "--relocatable-device-code takes one of: false true; not 'maybe'"},
    {"simt-cc a.cu -maxrregcount=many", "takes a whole number"},
    {"simt-cc -fatbin a.cu -arch=volta", "-arch=volta names no architecture"},
    {"simt-cc -fatbin b.cpp", "b.cpp has no device code"},
    {"simt-cc a.cu -optix-ir", "-optix-ir is not supported"},
    {"simt-cc a.cu -optf loop", "nested more than 16 deep"},
    {"simt-cc -c b.cpp -ccbin no-such-compiler", "cannot find no-such-compiler on PATH"},
};

TEST_EACH(a_wrong_command_line_is_named, refused) {
    TestCommand run = try_line(refused[_i].line);
    ck_assert_status(run, 1);
    ck_assert_contains(run.err, refused[_i].message);
}

TEST(it_says_what_build_systems_ask) {
    ck_assert_contains(shell("nvcc --version").out, "Cuda compilation tools, release 12.");
    ck_assert_contains(shell("hipcc --version").out, "HIP version");
    ck_assert_status(shell("test \"$(simt-cc --toolkit)/bin/nvcc\" -ef \"$(command -v nvcc)\""), 0);
}
