// Runs the kernels without their faults on a GPU: nvcc -arch=sm_90 confirm.cu -o confirm && ./confirm
#include <cstdio>

#include "kernels/programs.cu"

#define CONFIRM(name)                                                      \
    *out = 0;                                                              \
    name<<<1, THREADS>>>(in, out, 0);                                      \
    failures += cudaDeviceSynchronize() != cudaSuccess || *out != THREADS; \
    printf("%s: %d of %d threads are right\n", #name, *out, THREADS)

int main() {
    int *in, *out, failures = 0;
    cudaMallocManaged(&in, 1024 * sizeof *in);
    cudaMallocManaged(&out, 512 * sizeof *out);
    for (int i = 0; i < 1024; i++)
        in[i] = i;
    CONFIRM(stages);
    CONFIRM(own_copy);
    CONFIRM(zero_fill);
    CONFIRM(group_copies);
    CONFIRM(barrier_copies);
    CONFIRM(thread_pipeline);
    CONFIRM(block_pipeline);
    CONFIRM(split_pipeline);
    CONFIRM(named_barriers);
    CONFIRM(two_places);
    CONFIRM(phases);
    CONFIRM(reused_source);
    CONFIRM(bulk_copies);
    CONFIRM(full_memory);
    return failures;
}
