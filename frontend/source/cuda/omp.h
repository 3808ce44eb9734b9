// Clang has no omp.h until LLVM's OpenMP library is installed. These are then the calls that programs make
// most, which every OpenMP library has.
#pragma once

#if __has_include_next(<omp.h>)
#include_next <omp.h>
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
