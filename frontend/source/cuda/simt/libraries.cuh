// The calls of OpenMP that host code makes around a kernel.
#pragma once

double omp_get_wtime();
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads(), omp_get_num_procs();
void omp_set_num_threads(int);
