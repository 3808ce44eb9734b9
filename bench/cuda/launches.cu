// What a small launch costs a CUDA program, and whether 100,000 of them grow the heap. It fails if they do.
#include <malloc.h>
#include <stdio.h>
#include <time.h>

enum { WARM_UP = 5000, LAUNCHES = 100000, THREADS = 64, BYTES = THREADS * sizeof(int) };
// The allocator's own bookkeeping varies by a little. One byte for each launch would be more.
enum { TOLERANCE_BYTES = 64 << 10 };

__global__ void add(int *values) {
    values[threadIdx.x]++;
}

static int *on_device, *managed;

static void alone() {
    add<<<1, THREADS>>>(on_device);
}

static void in_managed_memory() {
    add<<<1, THREADS>>>(managed);
}

static void with_all_new() {
    int *values, results[THREADS];
    cudaStream_t stream;
    cudaEvent_t event;
    cudaStreamCreate(&stream);
    cudaEventCreate(&event);
    cudaMalloc(&values, BYTES);
    cudaMemsetAsync(values, 0, BYTES, stream);
    add<<<1, THREADS, 0, stream>>>(values);
    cudaEventRecord(event, stream);
    cudaMemcpy(results, values, BYTES, cudaMemcpyDeviceToHost);
    cudaFree(values);
    cudaEventDestroy(event);
    cudaStreamDestroy(stream);
}

static long heap_bytes() {
    struct mallinfo2 heap = mallinfo2();
    return long(heap.uordblks + heap.hblkhd);
}

static bool measure(const char *title, void (*launch)()) {
    for (int i = 0; i < WARM_UP; i++)
        launch();
    long before = heap_bytes();
    clock_t start = clock();
    for (int i = 0; i < LAUNCHES; i++)
        launch();
    double microseconds = 1e6 * double(clock() - start) / CLOCKS_PER_SEC / LAUNCHES;
    long growth = heap_bytes() - before;
    printf("%-58s %5.1f us each; the heap grew by %ld bytes\n", title, microseconds, growth);
    return !cudaGetLastError() && growth <= TOLERANCE_BYTES;
}

int main() {
    cudaMalloc(&on_device, BYTES);
    cudaMemset(on_device, 0, BYTES);
    cudaMallocManaged(&managed, BYTES);
    bool holds = measure("a launch", alone);
    holds &= measure("with a new stream, event and buffer, a fill and a copy", with_all_new);
    holds &= measure("in managed memory, with no wait", in_managed_memory);
    cudaFree(on_device);
    cudaFree(managed);
    return !holds;
}
