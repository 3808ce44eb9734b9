// Programs that simt-cc builds give the results that their sources mean.
#include "tests/cc/shell.h"

TEST(host_and_device_agree_on_kernels_arguments_and_variables) {
    ck_assert_prints("simt-cc -gencode arch=compute_86,code=sm_86 --extended-lambda $P/language.cu;"
                     "PATH=/nowhere ./a.out",
                     "done\n");
}

// The digest is that of CUDA 13's own host code.
TEST(narrow_floats_have_the_same_bits_everywhere) {
    ck_assert_prints("nvcc -run $P/floats.cu; nvcc -x c++ -run $P/floats.cu",
                     "digest 4bd9cf87\ndigest 4bd9cf87\n");
}

TEST(what_only_nvcc_accepts_is_repaired) {
    ck_assert_prints("cp $P/dialect.cu .; nvcc -std=c++11 -run dialect.cu; cmp dialect.cu $P/dialect.cu",
                     "3 7 0 42 6\n");
}

TEST(relocatable_code_is_linked_across_files_and_archives) {
    ck_assert_prints("nvcc --use_fast_math -dc $P/separate/{main,shapes}.cu $P/separate/count.c;"
                     "nvcc -lib shapes.o -o libshapes.a; nvcc -L. -lshapes main.o count.o -o app; ./app",
                     "2060 130 2 1\n");
    ck_assert_prints("nvcc -dlink main.o libshapes.a -o link.o;"
                     "nvcc -shared -Xcompiler -fPIC $P/separate/count.c -o libcount.so;"
                     "nvcc -nodlink main.o link.o libshapes.a ./libcount.so; ./a.out",
                     "2060 130 2 1\n");
    TestCommand unlinked = shell("nvcc -nodlink main.o shapes.o count.o");
    ck_assert_status(unlinked, 1);
    ck_assert_contains(unlinked.err, "__simt_device_link_");
    TestCommand undefined = shell("nvcc -dlink main.o");
    ck_assert_status(undefined, 1);
    ck_assert_contains(undefined.err, "undefined reference to ");
    ck_assert_contains(undefined.err, "separate/main.cu; compile the file that defines it");
}

// Under the sanitizers, only simt-cc's own link adds their runtime.
#ifndef __SANITIZE_ADDRESS__
TEST(cmake_takes_the_toolkit_for_cuda) {
    TestCommand built = shell(
        "unset MAKEFLAGS; CUDACXX=$(command -v nvcc) cmake -S $P/separate -B build; cmake --build build");
    ck_assert_status(built, 0);
    ck_assert_contains(built.out, "The CUDA compiler identification is NVIDIA 12.");
    ck_assert_prints("build/app", "2060 130 2 1\n");
}
#endif

TEST(a_warning_comes_once_and_an_error_leaves_no_object) {
    test_write("w.cu", "#include <omp.h>\n"
                       "__global__ void k(int *p) { if (p[0] = 1) p[1] = 2;\n"
                       "#ifdef __CUDA_ARCH__\n#warning on the device\n#endif\n"
                       "}\n"
                       "int main() { int sum = 0;\n"
                       "#pragma omp parallel num_threads(3) reduction(+ : sum)\n"
                       "for (int i = omp_get_thread_num(); i < 10; i += omp_get_num_threads()) sum += i;\n"
                       "return sum + (omp_get_wtime() < 0); }\n");
    TestCommand warned = shell("simt-cc -Xcompiler -fopenmp,-Werror -Xptxas -v -MD w.cu -lgomp -o w 2>log; "
                               "grep -c 'w.cu:.*: warning:' log;"
                               "cat log w.d >&2; ./w");
    ck_assert_status(warned, 45);
    ck_assert_str_eq(warned.out, "2\n");
    ck_assert_contains(warned.err, "warning: on the device");
    ck_assert_contains(warned.err, " registers, 0 bytes smem");
    ck_assert_contains(warned.err, "w: w.cu");
    test_write("e.cu", "__global__ void k() {\n#ifdef __CUDA_ARCH__\nmissing();\n#endif\n}\n");
    TestCommand failed = shell("simt-cc -c e.cu || ls e.*");
    ck_assert_str_eq(failed.out, "e.cu\n");
    ck_assert_contains(failed.err, "e.cu:3:1: error: use of undeclared identifier 'missing'");
}
