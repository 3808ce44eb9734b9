// Each part has a bug of the host's if a second argument is given, and is otherwise its correct twin.
// Comments mark the lines that the finding must name.
#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <atomic>
#include <memory>

#include "show.h"

enum { COUNT = 64, BYTES = COUNT * sizeof(int) };

static bool has_bug;
static int on_host[2 * COUNT];
__device__ int table[COUNT];

__global__ void set(int *values, int stride = 1) {
    values[threadIdx.x * stride] = 7; // in set
}
__global__ void count(int *total) {
    atomicAdd(total, 1); // in count
}
__global__ void copy(int *to, const int *from) {
    to[threadIdx.x] = from[threadIdx.x];
}
__global__ void set_table() {
    table[threadIdx.x] = 7;
}
__global__ void count_with_host(int *total) {
    atomicAdd_system(total, 1);
}
__global__ void answer(volatile int *flags, int *value) {
    while (!flags[0])
        continue;
    *value = 7;
    __threadfence_system();
    flags[1] = 1;
}

// The allocation is freed at the end of the part.
typedef std::unique_ptr<int, cudaError_t (*)(void *)> Owner;
#define ALLOCATE(name, call, free, bytes) \
    int *name;                            \
    MUST(call(&name, bytes));             \
    Owner name##_owner(name, free)
#define DEVICE(name) ALLOCATE(name, cudaMalloc, cudaFree, BYTES)
#define MANAGED(name) ALLOCATE(name, cudaMallocManaged, cudaFree, BYTES)
#define PINNED(name) ALLOCATE(name, cudaMallocHost, cudaFreeHost, BYTES)

static cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    MUST(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

static void wait_unless_bug() {
    if (!has_bug)
        MUST(cudaDeviceSynchronize());
}

static void host_pointer() {
    DEVICE(values);
    set<<<1, COUNT>>>(has_bug ? on_host : values); // other
    MUST(cudaDeviceSynchronize());
}

static void device_pointer() {
    DEVICE(values); // other
    MUST(cudaMemset(values, 0, BYTES));
    MUST(cudaMemcpy(on_host, values, BYTES, cudaMemcpyDeviceToHost));
    VALUE((has_bug ? values : on_host)[3]); // bug
}

static void long_copy() {
    DEVICE(values);                                                             // other
    MUST(cudaMemcpy(values + has_bug, on_host, BYTES, cudaMemcpyHostToDevice)); // bug
}

static void long_fill() {
    DEVICE(values);                                     // other
    MUST(cudaMemset2D(values, 64, 0, 16, 4 + has_bug)); // bug
}

static void wild_host_pointer() {
    DEVICE(values);
    MUST(cudaMemcpy(values, has_bug ? (int *)64 : on_host, BYTES, cudaMemcpyHostToDevice)); // bug
}

static void long_symbol() {
    MUST(cudaMemcpyToSymbol(table, on_host, BYTES + has_bug)); // bug
}

static void wrong_direction() {
    DEVICE(values); // other
    cudaMemcpyKind kind = has_bug ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    MUST(cudaMemcpy(values, on_host, BYTES, kind)); // bug
}

static void variable_as_pointer() {
    void *address = table;
    if (!has_bug)
        MUST(cudaGetSymbolAddress(&address, table));
    MUST(cudaMemset(address, 0, BYTES)); // bug
}

static void overlap() {
    DEVICE(values); // other
    MUST(cudaMemset(values, 0, BYTES));
    MUST(cudaMemcpy(values, values + 8, 32 + has_bug, cudaMemcpyDefault)); // bug
}

static void freed_in_copy() {
    DEVICE(values); // other
    if (has_bug)
        values_owner.reset();
    MUST(cudaMemcpy(values, on_host, BYTES, cudaMemcpyHostToDevice)); // bug
}

static void freed_in_kernel() {
    int *values;
    MUST(cudaMallocAsync(&values, BYTES, 0));
    if (has_bug)
        MUST(cudaFreeAsync(values, 0)); // other
    set<<<1, COUNT>>>(values);
    if (!has_bug)
        MUST(cudaFreeAsync(values, 0));
}

static void freed_on_host() {
    MANAGED(values);
    if (has_bug)
        values_owner.reset(); // other
    VALUE(values[0]);         // bug
}

static void double_free() {
    int *values;
    MUST(cudaMalloc(&values, BYTES));
    MUST(cudaFree(values));                  // other
    MUST(cudaFree(has_bug ? values : NULL)); // bug
}

static void wrong_free() {
    PINNED(values); // other
    if (has_bug)
        MUST(cudaFree(values)); // bug
}

// What a global object frees is no leak.
static Owner kept(NULL, cudaFree);

static void leak() {
    for (int i = 0; i < 3; i++) {
        int *values;
        MUST(cudaMalloc(&values, BYTES)); // bug
        if (!has_bug)
            kept.reset(values);
    }
}

static void forgotten_memset() {
    DEVICE(total); // other
    if (!has_bug)
        MUST(cudaMemset(total, 0, sizeof *total));
    count<<<1, COUNT>>>(total);
    MUST(cudaMemcpy(on_host, total, sizeof *total, cudaMemcpyDeviceToHost));
}

static void unread_error() {
    DEVICE(values);
    set<<<1, 2048>>>(values); // bug
    MUST(cudaDeviceSynchronize());
    if (!has_bug && cudaGetLastError())
        set<<<1, COUNT>>>(values);
}

static void unread_error_then_abort() {
    MANAGED(values);
    set<<<has_bug ? 0 : 1, COUNT>>>(values); // bug
    MUST(cudaDeviceSynchronize());
    assert(values[0] == 7);
}

static void two_streams() {
    DEVICE(values);
    PINNED(results);
    cudaStream_t first = new_stream(), second = new_stream();
    cudaEvent_t event;
    MUST(cudaEventCreate(&event));
    set<<<1, COUNT, 0, first>>>(values); // other
    MUST(cudaEventRecord(event, first));
    if (!has_bug)
        MUST(cudaStreamWaitEvent(second, event));
    MUST(cudaMemcpyAsync(results, values + 8, 16, cudaMemcpyDeviceToHost, second)); // bug
}

// Only a blocking stream waits for the default one.
static void default_stream() {
    DEVICE(values);
    DEVICE(results);
    cudaStream_t stream = new_stream(has_bug ? cudaStreamNonBlocking : cudaStreamDefault);
    set<<<1, COUNT>>>(values);                      // other
    copy<<<1, 8, 0, stream>>>(results, values + 8); // bug
}

// Streams may share a counter, and interleave their elements.
static void two_kernels() {
    DEVICE(values);
    MUST(cudaMemset(values, 0, BYTES));
    for (int i = 0; i < 2; i++) {
        cudaStream_t stream = new_stream();
        count<<<1, COUNT, 0, stream>>>(values + COUNT - 1);
        set<<<1, 16, 0, stream>>>(values + (has_bug ? 0 : i), 2); // bug, other
    }
}

static void within_a_read() {
    DEVICE(values);
    DEVICE(results);
    MUST(cudaMemset(values, 0, BYTES));
    cudaStream_t first = new_stream(), second = new_stream();
    copy<<<1, COUNT / 2, 0, first>>>(results, values);            // other
    set<<<1, 4, 0, second>>>(values + (has_bug ? 8 : COUNT / 2)); // bug
}

static void racing_variable() {
    PINNED(values);
    cudaStream_t first = new_stream(), second = has_bug ? new_stream() : first;
    set_table<<<1, COUNT, 0, first>>>();                                                 // other
    MUST(cudaMemcpyFromSymbolAsync(values, table, BYTES, 0, cudaMemcpyDefault, second)); // bug
}

static void early_read() {
    MANAGED(values);
    set<<<1, COUNT>>>(values); // other
    wait_unless_bug();
    VALUE(values[5]); // bug
}

static void early_sum() {
    MANAGED(total); // other
    *total = 0;
    count<<<1, COUNT>>>(total);
    wait_unless_bug();
    VALUE(*total); // bug
}

__managed__ int shared_total;

__global__ void count_shared() {
    atomicAdd(&shared_total, 1);
}

static void early_variable() {
    count_shared<<<1, COUNT>>>(); // other
    wait_unless_bug();
    VALUE(shared_total); // bug
}

static void early_write() {
    DEVICE(values);
    PINNED(source);
    MUST(cudaMemcpyAsync(values, source, BYTES, cudaMemcpyHostToDevice)); // other
    VALUE(source[0]);
    wait_unless_bug();
    source[9] = 1; // bug
}

static void early_input() {
    DEVICE(results);
    MANAGED(values);
    copy<<<1, COUNT / 2>>>(results, values); // other
    values[has_bug ? 9 : COUNT / 2] = 1;     // bug
}

static void wrong_stream() {
    DEVICE(values);
    PINNED(results);
    cudaStream_t stream = new_stream(), idle = new_stream();
    set<<<1, COUNT, 0, stream>>>(values);
    MUST(cudaMemcpyAsync(results, values, BYTES, cudaMemcpyDeviceToHost, stream)); // other
    while (cudaStreamQuery(has_bug ? idle : stream) == cudaErrorNotReady)
        continue;
    VALUE(results[0]); // bug
}

static void other_bytes() {
    MANAGED(values);
    set<<<1, COUNT / 2>>>(values, 2); // other
    values[has_bug ? 10 : 11] = 1;    // bug
}

static void system_calls() {
    ALLOCATE(values, cudaMallocManaged, cudaFree, 1 << 16);
    FILE *zeros = fopen("/dev/zero", "r+");
    set<<<1, COUNT>>>(values); // other
    assert(read(fileno(zeros), values + COUNT, BYTES) == BYTES);
    assert(fread(values + COUNT, 1, 1 << 15, zeros) == 1 << 15);
    wait_unless_bug();
    assert(write(fileno(zeros), values, BYTES) == BYTES); // bug
    fclose(zeros);
}

// The rest are correct however they are run.

static void polling() {
    PINNED(flags);
    MANAGED(value);
    volatile int *polled = flags;
    polled[0] = polled[1] = *value = 0;
    answer<<<1, 1>>>(flags, value);
    polled[0] = 1;
    while (!polled[1])
        continue;
    VALUE(*value);
    count_with_host<<<1, 1>>>(value);
    __sync_fetch_and_add(value, 1);
}

static void told_by_host_function() {
    MANAGED(values);
    std::atomic<bool> is_done(false);
    set<<<1, COUNT>>>(values);
    MUST(cudaLaunchHostFunc(
        0, [](void *flag) { *(std::atomic<bool> *)flag = true; }, &is_done));
    while (!is_done)
        continue;
    VALUE(values[0]);
}

static void own_signal_handler() {
    MANAGED(values);
    signal(SIGSEGV, [](int) { _exit(3); });
    set<<<1, 1>>>(values);
    values[1] = 7;
    VALUE(values[1]);
}

// A pageable source may change as soon as the call returns.
static void reused_source() {
    DEVICE(values);
    std::atomic<bool> is_held(true);
    MUST(cudaLaunchHostFunc(
        0,
        [](void *flag) {
            while (*(std::atomic<bool> *)flag)
                continue;
        },
        &is_held));
    on_host[0] = 7;
    MUST(cudaMemcpyAsync(values, on_host, BYTES, cudaMemcpyHostToDevice));
    on_host[0] = 8;
    is_held = false;
    MUST(cudaMemcpy(on_host, values, BYTES, cudaMemcpyDeviceToHost));
    VALUE(on_host[0]);
}

// The rest show what is particular to simt.

static void after_fault() {
    DEVICE(values);
    set<<<1, 1>>>(NULL);
    SHOW(cudaDeviceSynchronize());
    set<<<1, COUNT + 1>>>(values + 1);
    count<<<1, 1>>>(values);
}

static void warm_up() {
    DEVICE(values);
    DEVICE(results);
    copy<<<1, COUNT>>>(results, values);
}

static void lacking() {
    cudaIpcMemHandle_t handle;
    SHOW(cudaIpcGetMemHandle(&handle, on_host));
}

// Copies each way overlap on the clock only in different streams.
static void overlapping_copies() {
    const size_t bytes = 1 << 22;
    ALLOCATE(values, cudaMalloc, cudaFree, 2 * bytes);
    ALLOCATE(pinned, cudaMallocHost, cudaFreeHost, 2 * bytes);
    MUST(cudaMemset(values, 0, 2 * bytes));
    cudaStream_t first = new_stream();
    cudaEvent_t start, end;
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&end));
    for (cudaStream_t second : {first, new_stream()}) {
        float milliseconds;
        MUST(cudaEventRecord(start));
        MUST(cudaMemcpyAsync(values, pinned, bytes, cudaMemcpyDefault, first));
        MUST(cudaMemcpyAsync((char *)pinned + bytes, (char *)values + bytes, bytes, cudaMemcpyDefault,
                             second));
        MUST(cudaEventRecord(end));
        MUST(cudaEventSynchronize(end));
        MUST(cudaEventElapsedTime(&milliseconds, start, end));
        printf("%.0f us\n", 1000 * milliseconds);
    }
}

int main(int argc, char **argv) {
    has_bug = argc > 2;
    PART(host_pointer);
    PART(device_pointer);
    PART(long_copy);
    PART(long_fill);
    PART(wild_host_pointer);
    PART(long_symbol);
    PART(wrong_direction);
    PART(variable_as_pointer);
    PART(overlap);
    PART(freed_in_copy);
    PART(freed_in_kernel);
    PART(freed_on_host);
    PART(double_free);
    PART(wrong_free);
    PART(leak);
    PART(forgotten_memset);
    PART(unread_error);
    PART(unread_error_then_abort);
    PART(two_streams);
    PART(default_stream);
    PART(two_kernels);
    PART(within_a_read);
    PART(racing_variable);
    PART(early_read);
    PART(early_sum);
    PART(early_variable);
    PART(early_write);
    PART(early_input);
    PART(wrong_stream);
    PART(other_bytes);
    PART(system_calls);
    PART(polling);
    PART(told_by_host_function);
    PART(own_signal_handler);
    PART(reused_source);
    PART(after_fault);
    PART(warm_up);
    PART(lacking);
    PART(overlapping_copies);
    return 2;
}
