// Clang has no omp.h until LLVM's OpenMP library is installed. These are then the calls that programs make
// most, which every OpenMP library has.
#pragma once

#if __has_include_next(<omp.h>)
// The device pass has _OPENMP, so that it sees the code that the host's does, but none of OpenMP's pragmas.
#pragma push_macro("_OPENMP")
#if defined __SIMT_DEVICE && !defined __SIMT_HOST_PASS
#undef _OPENMP
#endif
#include_next <omp.h>
#pragma pop_macro("_OPENMP")
#else
#ifdef __cplusplus
extern "C" {
#endif
double omp_get_wtime(void), omp_get_wtick(void);
int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), omp_get_num_procs(void);
int omp_in_parallel(void), omp_get_dynamic(void), omp_get_thread_limit(void), omp_get_level(void);
void omp_set_num_threads(int count), omp_set_dynamic(int is_dynamic), omp_set_nested(int is_nested);
void omp_set_max_active_levels(int count);
#ifdef __cplusplus
}
#endif
#endif
