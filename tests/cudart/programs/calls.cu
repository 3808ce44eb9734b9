// Correct uses of the runtime, and probes that fail. What each part prints is in calls/, as an H100 printed
// it.
#include <assert.h>
#include <cooperative_groups.h>
#include <cuda_profiler_api.h>
#include <stdint.h>
#include <stdlib.h>

#include <atomic>
#include <thread>
#include <vector>

#include "show.h"

__constant__ int weights[4];
__device__ int total = 5;

struct Span {
    char tag;
    int *values;
    short count;
};
struct Empty {};

__global__ void nothing() {
}
__global__ void add(int *values, int amount) {
    values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}
__global__ void weigh() {
    atomicAdd(&total, weights[threadIdx.x]);
}
__global__ void mixed(char first, Empty, Span span, double scale, bool doubles) {
    if (threadIdx.x < span.count)
        span.values[threadIdx.x] = int((first + span.tag) * scale) << doubles;
}
__global__ void __launch_bounds__(128) bounded() {
}
__global__ void reverse(int *values) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}
__global__ void tiled(int *values) {
    __shared__ int tile[4096];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    values[threadIdx.x] = tile[threadIdx.x ^ 1];
}
__global__ void rotate(int *values) {
    int next = values[(blockIdx.x + 1) % gridDim.x];
    cooperative_groups::this_grid().sync();
    values[blockIdx.x] = next;
}
__global__ void greet(int number) {
    printf("kernel %d\n", number);
}
__global__ void allocate(int *has_block, size_t size) {
    void *block = malloc(size);
    *has_block = block != NULL;
    free(block);
}

static int first_of(const int *on_device) {
    int value = -1;
    MUST(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDefault));
    return value;
}

static int *zeros(size_t count) {
    int *values;
    MUST(cudaMalloc(&values, count * sizeof(int)));
    MUST(cudaMemset(values, 0, count * sizeof(int)));
    MUST(cudaDeviceSynchronize());
    return values;
}

static void device() {
    int value, other;
    size_t size, all;
    cudaDeviceProp gpu;
    MUST(cudaGetDeviceCount(&value));
    VALUE(value);
    MUST(cudaGetDeviceProperties(&gpu, 0));
    // All but the clocks, the place on the bus, the host's NUMA node, and what simt does not have.
    for (int attribute = 1; attribute <= 115; attribute++) {
        bool varies =
            attribute == 33 || attribute == 34 || attribute == 50 || attribute == 88 || attribute == 98;
        if (!varies && (attribute < 92 || attribute > 94) && (attribute < 102 || attribute > 105) &&
            attribute != 96 && attribute != 107 && attribute != 110 &&
            (attribute < 112 || attribute == 115) &&
            !cudaDeviceGetAttribute(&value, (cudaDeviceAttr)attribute, 0))
            printf("%d:%d%c", attribute, value, attribute % 10 && attribute < 115 ? ' ' : '\n');
    }
    cudaGetLastError();
    printf("%d.%d, %d x %d, %zu %zu %zu, %d %d\n", gpu.major, gpu.minor, gpu.multiProcessorCount,
           gpu.maxThreadsPerMultiProcessor, gpu.sharedMemPerBlock, gpu.sharedMemPerBlockOptin,
           gpu.totalConstMem, gpu.maxGridSize[1], gpu.maxTexture2DLayered[2]);
    SHOW(cudaSetDevice(1));
    SHOW(cudaGetDeviceProperties(&gpu, 7));
    SHOW(cudaGetDeviceProperties(NULL, 0));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    VALUE(value);
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 1));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    unsigned flags;
    MUST(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    MUST(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SHOW(cudaSetDeviceFlags(3));
    MUST(cudaDeviceGetStreamPriorityRange(&value, &other));
    printf("priorities from %d to %d\n", value, other);
    for (int limit = 0; limit < 7; limit++) {
        size = 0;
        cudaError_t status = cudaDeviceGetLimit(&size, (cudaLimit)limit);
        if (limit != cudaLimitPrintfFifoSize && limit != cudaLimitPersistingL2CacheSize)
            printf("limit %d: %s, %zu\n", limit, cudaGetErrorName(status), size);
    }
    cudaGetLastError();
    MUST(cudaMemGetInfo(&size, &all));
    VALUE(size <= all && all == gpu.totalGlobalMem);
    SHOW(cudaProfilerStart());
    SHOW(cudaProfilerStop());

    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    int *has_block = zeros(1);
    allocate<<<1, 1>>>(has_block, 12 << 20);
    VALUE(first_of(has_block));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));

    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    value = 9;
    MUST(cudaMemcpyToSymbol(total, &value, sizeof value));
    SHOW(cudaDeviceReset());
    MUST(cudaMemcpyFromSymbol(&value, total, sizeof value));
    VALUE(value);
    MUST(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    VALUE(size);
}

static void errors() {
    void *pointer = &pointer;
    cudaMalloc(&pointer, size_t(1) << 50);
    VALUE(pointer == NULL);
    MUST(cudaDeviceSynchronize());
    puts(cudaGetErrorString(cudaPeekAtLastError()));
    std::thread([] { SHOW(cudaGetLastError()); }).join();
    puts(cudaGetErrorName(cudaGetLastError()));
    puts(cudaGetErrorString(cudaGetLastError()));
    puts(cudaGetErrorName((cudaError_t)12345));
    SHOW(cudaMalloc(NULL, 4));
    SHOW(cudaMalloc(&pointer, 0));
    VALUE(pointer == NULL);
    SHOW(cudaFree(NULL));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaMallocManaged(&pointer, 0));
    SHOW(cudaMallocManaged(&pointer, 4, 0));
    SHOW(cudaMallocHost(&pointer, 0));
    SHOW(cudaHostAlloc(&pointer, 4, 64));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(NULL, 0, 0));
    int local[64] = {}, *values = zeros(64);
    SHOW(cudaMemcpy(values, local, 4, (cudaMemcpyKind)9));
    SHOW(cudaMemcpy2D(values, 4, local, 16, 8, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(values, 4, 0, 8, 2));
    SHOW(cudaMemcpyPeer(values, 0, values + 8, 1, 4));
    SHOW(cudaGetSymbolAddress(&pointer, local));
    SHOW(cudaHostGetDevicePointer(&pointer, local, 0));
    SHOW(cudaHostUnregister(local));
    SHOW(cudaHostRegister(local, 0, 0));
    SHOW(cudaMemAdvise(values, 4, cudaMemAdviseSetReadMostly, cudaMemLocation{cudaMemLocationTypeDevice, 0}));
    SHOW(cudaMemPrefetchAsync(values, 4, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
    cudaStream_t stream;
    cudaEvent_t event;
    SHOW(cudaStreamCreateWithFlags(&stream, 8));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreateWithFlags(&event, 64));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    SHOW(cudaEventRecord(NULL));

#define LAUNCH(...) (__VA_ARGS__, printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())))
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<0, 1>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(bounded<<<1, 256>>>());
    LAUNCH(nothing<<<1, 1, 49153>>>());
    LAUNCH(tiled<<<1, 32, 32769>>>(values));
    LAUNCH(tiled<<<1, 32, 32768>>>(values));
    SHOW(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 240000));
    SHOW(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
    SHOW(cudaFuncSetAttribute(reverse, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    LAUNCH(reverse<<<1, 32, 100000>>>(values));
    LAUNCH(reverse<<<1, 32, 100001>>>(values));
    void *arguments[] = {&values};
    SHOW(cudaLaunchKernel((void *)first_of, 1, 1, arguments, 0, 0));
    SHOW(cudaLaunchCooperativeKernel(rotate, 100000, 1, arguments));
    SHOW(cudaDeviceSynchronize());
    MUST(cudaFree(values));
}

static void show_kind(const char *name, const void *pointer) {
    cudaPointerAttributes found;
    MUST(cudaPointerGetAttributes(&found, pointer));
    printf("%s: type %d, device %d, %d %d\n", name, found.type, found.device, found.devicePointer == pointer,
           found.hostPointer == pointer);
}

static void memory() {
    int *values = zeros(64), *managed, *pinned, *mapped;
    int *registered = (int *)aligned_alloc(4096, 4096), local[64];
    MUST(cudaMallocManaged(&managed, 256));
    MUST(cudaHostAlloc(&pinned, 256, cudaHostAllocMapped));
    MUST(cudaHostRegister(registered, 4096, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(registered, 4096, 0));
    show_kind("device", values + 3);
    show_kind("managed", managed + 3);
    show_kind("pinned", pinned + 3);
    show_kind("registered", registered + 3);
    show_kind("pageable", local);
    VALUE((uintptr_t)values % 256);
    unsigned flags;
    MUST(cudaHostGetFlags(&flags, pinned));
    VALUE(flags);
    for (int *shared : {managed, pinned, registered}) {
        for (int i = 0; i < 64; i++)
            shared[i] = i;
        mapped = shared;
        if (shared != managed)
            MUST(cudaHostGetDevicePointer(&mapped, shared, 0));
        add<<<2, 32>>>(mapped, 100);
        MUST(cudaMemcpy(values, shared, 256, cudaMemcpyDefault));
        MUST(cudaMemcpy(values, values + 63, 4, cudaMemcpyDeviceToDevice));
        printf("%d %d\n", shared[7], first_of(values));
    }
    MUST(cudaMemcpy(local, registered, 256, cudaMemcpyHostToHost));
    VALUE(local[9]);
    MUST(cudaMemset(pinned, 1, 8));
    VALUE(pinned[1]);
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    MUST(cudaMemAdvise(managed, 256, cudaMemAdviseSetPreferredLocation, gpu));
    MUST(cudaMemPrefetchAsync(managed, 256, gpu, 0));
    MUST(cudaDeviceSynchronize());
    for (int attribute = 1; attribute <= 4; attribute++) {
        MUST(cudaMemRangeGetAttribute(local, 4, (cudaMemRangeAttribute)attribute, managed, 256));
        VALUE(local[0]);
    }
    MUST(cudaHostUnregister(registered));
    free(registered);
    MUST(cudaFreeHost(pinned));
    MUST(cudaFree(managed));

    char *rows, text[] = "abcdefghijklmnopqrstuvwx", back[25] = "........................";
    size_t pitch;
    MUST(cudaMallocPitch(&rows, &pitch, 6, 4));
    VALUE(pitch);
    MUST(cudaMemcpy2D(rows, pitch, text, 6, 6, 4, cudaMemcpyHostToDevice));
    MUST(cudaMemset2D(rows + pitch + 1, pitch, '-', 2, 2));
    MUST(cudaMemcpy2D(back, 6, rows, pitch, 5, 4, cudaMemcpyDeviceToHost));
    puts(back);
    MUST(cudaFree(rows));
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(4, 3, 2);
    copy.srcPtr = make_cudaPitchedPtr(text, 4, 4, 3);
    copy.kind = cudaMemcpyDefault;
    MUST(cudaMalloc3D(&copy.dstPtr, copy.extent));
    printf("%zu %zu %zu\n", copy.dstPtr.pitch, copy.dstPtr.xsize, copy.dstPtr.ysize);
    MUST(cudaMemcpy3D(&copy));
    MUST(cudaMemset3D(copy.dstPtr, '+', make_cudaExtent(2, 2, 2)));
    copy.srcPtr = copy.dstPtr;
    copy.dstPtr = make_cudaPitchedPtr(back, 6, 6, 2);
    copy.srcPos = make_cudaPos(1, 1, 0);
    copy.dstPos = make_cudaPos(2, 0, 0);
    copy.extent = make_cudaExtent(3, 2, 2);
    MUST(cudaMemcpy3D(&copy));
    puts(back);
    copy.extent.height = 3;
    SHOW(cudaMemcpy3D(&copy));
    MUST(cudaFree(copy.srcPtr.ptr));

    int given[] = {1, 20, 300, 4000};
    MUST(cudaMemcpyToSymbol(weights, given, sizeof given));
    MUST(cudaMemcpyToSymbolAsync(weights, given, 4, 12));
    weigh<<<1, 4>>>();
    MUST(cudaMemcpyFromSymbol(local, total, 4));
    VALUE(local[0]);
    MUST(cudaGetSymbolAddress((void **)&mapped, total));
    add<<<1, 1>>>(mapped, 1);
    VALUE(first_of(mapped));
    MUST(cudaGetSymbolSize(&pitch, weights));
    VALUE(pitch);
    SHOW(cudaMemcpyToSymbol(weights, given, 4, 0, cudaMemcpyDeviceToHost));
    MUST(cudaFree(values));

    cudaMemPool_t pool;
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = gpu;
    uint64_t bytes;
    MUST(cudaMemPoolCreate(&pool, &properties));
    MUST(cudaMallocAsync(&values, 1024, pool, 0));
    MUST(cudaMemsetAsync(values, 2, 1024));
    VALUE(first_of(values));
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    VALUE(bytes);
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
    VALUE(bytes);
    MUST(cudaFreeAsync(values, 0));
    MUST(cudaDeviceSynchronize());
    for (int attribute = cudaMemPoolAttrReleaseThreshold; attribute <= cudaMemPoolAttrUsedMemHigh;
         attribute++) {
        MUST(cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)attribute, &bytes));
        VALUE(bytes);
    }
    SHOW(cudaMemPoolDestroy(pool));
    MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
    SHOW(cudaMemPoolDestroy(pool));
    MUST(cudaMallocAsync(&values, 4, 0));
    SHOW(cudaFree(values));
}

static void hold(void *is_released) {
    while (!*(std::atomic<bool> *)is_released)
        std::this_thread::yield();
}

static void streams() {
    cudaStream_t blocking, apart;
    cudaEvent_t start, end, untimed;
    float milliseconds;
    int *values = zeros(32), *others = zeros(32), *pinned, priority;
    MUST(cudaMallocHost(&pinned, 4));
    MUST(cudaStreamCreate(&blocking));
    MUST(cudaStreamCreateWithPriority(&apart, cudaStreamNonBlocking, -99));
    MUST(cudaStreamGetPriority(apart, &priority));
    VALUE(priority);
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&end));
    MUST(cudaEventCreate(&untimed, cudaEventDisableTiming));
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventElapsedTime(&milliseconds, start, end));
    add<<<1, 32>>>(values, 1); // a GPU loads the kernel now, which it could not do behind a held stream

    std::atomic<bool> is_released(false);
    MUST(cudaEventRecord(start, blocking));
    MUST(cudaLaunchHostFunc(blocking, hold, &is_released));
    add<<<1, 32, 0, blocking>>>(values, 10);
    add<<<1, 32>>>(values, 100);
    MUST(cudaEventRecord(end));
    add<<<1, 32, 0, apart>>>(others, 7);
    MUST(cudaMemcpyAsync(pinned, others, 4, cudaMemcpyDeviceToHost, apart));
    SHOW(cudaStreamSynchronize(apart));
    VALUE(*pinned);
    puts(cudaGetErrorName(cudaStreamQuery(blocking)));
    SHOW(cudaGetLastError());
    SHOW(cudaStreamQuery(0));
    SHOW(cudaEventQuery(end));
    SHOW(cudaEventElapsedTime(&milliseconds, start, end));
    MUST(cudaStreamWaitEvent(apart, end));
    MUST(cudaMemcpyAsync(pinned, values, 4, cudaMemcpyDeviceToHost, apart));
    MUST(cudaStreamAddCallback(
        apart,
        [](cudaStream_t, cudaError_t status, void *value) {
            printf("callback: %d, %d\n", status, *(int *)value);
        },
        pinned, 0));
    MUST(cudaEventRecord(untimed, apart));
    SHOW(cudaStreamDestroy(apart));
    is_released = true;
    MUST(cudaDeviceSynchronize());
    SHOW(cudaEventElapsedTime(&milliseconds, start, end));
    VALUE(milliseconds > 0);
    SHOW(cudaEventElapsedTime(&milliseconds, start, untimed));

    greet<<<1, 1, 0, cudaStreamPerThread>>>(1);
    greet<<<1, 1, 0, cudaStreamLegacy>>>(2);
    MUST(cudaStreamSynchronize(0));
    std::vector<std::thread> threads;
    std::atomic<int> sum(0);
    for (int number = 1; number <= 4; number++)
        threads.emplace_back([number, &sum] {
            int *own, result;
            for (int round = 0; round < 10; round++) {
                MUST(cudaMallocAsync(&own, 128, cudaStreamPerThread));
                MUST(cudaMemsetAsync(own, 0, 128, cudaStreamPerThread));
                add<<<1, 32, 0, cudaStreamPerThread>>>(own, number);
                MUST(cudaMemcpyAsync(&result, own, 4, cudaMemcpyDeviceToHost, cudaStreamPerThread));
                MUST(cudaFreeAsync(own, cudaStreamPerThread));
                MUST(cudaStreamSynchronize(cudaStreamPerThread));
                sum += result;
            }
        });
    for (std::thread &thread : threads)
        thread.join();
    VALUE(sum);
    MUST(cudaFree(values));
    MUST(cudaFree(others));
    MUST(cudaFreeHost(pinned));
}

static void kernels() {
    int *values = zeros(64), count, block;
    mixed<<<1, 32>>>(3, Empty(), Span{4, values, 8}, 1.5, true);
    VALUE(first_of(values + 7));
    cudaLaunchConfig_t launch = {};
    launch.gridDim = 2;
    launch.blockDim = 32;
    MUST(cudaLaunchKernelEx(&launch, add, values, 2.9));
    VALUE(first_of(values + 63));
    void *arguments[] = {&values};
    MUST(cudaLaunchKernel(reverse, 1, 64, arguments, 256));
    VALUE(first_of(values + 63));
    MUST(cudaLaunchCooperativeKernel(rotate, 64, 1, arguments));
    VALUE(first_of(values + 55));

    cudaFuncAttributes found;
    MUST(cudaFuncGetAttributes(&found, tiled));
    printf("%zu %zu %d %d %d\n", found.sharedSizeBytes, found.localSizeBytes, found.maxThreadsPerBlock,
           found.maxDynamicSharedSizeBytes, found.preferredShmemCarveout);
    MUST(cudaFuncGetAttributes(&found, bounded));
    VALUE(found.maxThreadsPerBlock);
    for (int size : {1, 32, 96, 1024, 1025}) {
        for (size_t shared : {0, 30000, 60000}) {
            MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, reverse, size, shared));
            printf("%d ", count);
        }
    }
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, reverse, 0, 0));
    MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, tiled, 64, 0));
    VALUE(count);
    MUST(cudaOccupancyMaxPotentialBlockSize(&count, &block, add));
    printf("%d blocks of %d\n", count, block);
    MUST(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&count, &block, reverse,
                                                        [](int size) { return 128 * size; }));
    printf("%d blocks of %d\n", count, block);
    size_t bytes;
    MUST(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, reverse, 8, 128));
    VALUE(bytes);
    MUST(cudaFree(values));
}

__global__ void store(int *values, size_t index) {
    values[index] = 1;
}
__global__ void check(int value) {
    assert(value == 1);
}
__global__ void stop() {
    __trap();
}

// What a faulty kernel does to later calls.
static void aftermath(int *values) {
    int value = 42;
    void *pointer;
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaMemcpy(&value, values, 4, cudaMemcpyDeviceToHost));
    VALUE(value);
    SHOW(cudaMalloc(&pointer, 4));
    LAUNCH(greet<<<1, 1>>>(3));
    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    SHOW(cudaFree(values));
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
}

#define FAULT(name, ...)         \
    static void name() {         \
        int *values = zeros(32); \
        __VA_ARGS__;             \
        aftermath(values);       \
    }
FAULT(near_overrun, store<<<1, 1>>>(values, 32))
FAULT(far_overrun, store<<<1, 1>>>(values, size_t(1) << 32))
FAULT(null_pointer, store<<<1, 1>>>(NULL, 0))
FAULT(assertion, check<<<1, 1>>>(2))
FAULT(trap, stop<<<1, 1>>>())

int main(int, char **argv) {
    PART(device);
    PART(errors);
    PART(memory);
    PART(streams);
    PART(kernels);
    PART(near_overrun);
    PART(far_overrun);
    PART(null_pointer);
    PART(assertion);
    PART(trap);
    return 2;
}
