__global__ void readings(long long *out) {
    long long first = clock64(), sum = 0;
    for (int i = 0; i < threadIdx.x % 4; i++)
        sum += clock();
    out[blockIdx.x * blockDim.x + threadIdx.x] = clock64() - first;
}

__global__ void wait(int *out, long long cycles) {
    long long start = clock64();
    while (clock64() - start < cycles) {
    }
    unsigned long long begin, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(begin));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - begin < cycles);
    unsigned low = clock(), later;
    do
        asm volatile("mov.u32 %0, %%clock;" : "=r"(later));
    while (later - low < cycles);
    out[threadIdx.x] = now - start >= 2 * cycles;
}

// The last thread of the block reads often; the first reads once, after a barrier, and again in the next
// launch.
__global__ void ordered(long long *stamp, int *out) {
    __shared__ long long latest;
    if (threadIdx.x == 0)
        out[0] += clock64() > *stamp;
    for (int i = 0; threadIdx.x == blockDim.x - 1 && i < 100; i++)
        latest = clock64();
    __syncthreads();
    if (threadIdx.x == 0)
        out[1] += (*stamp = clock64()) > latest;
}
