// The driver API from C, with modules of PTX: contexts, memory, launches, the linker and graphs.
#include <cuda.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define SHOW(call) printf("%s: %s\n", #call, name_of(call))
#define MUST(call) must(call, __LINE__)
#define PTX(...) ".version 7.0\n.target sm_75\n.address_size 64\n" #__VA_ARGS__ "\n"

enum { COUNT = 32, BYTES = COUNT * sizeof(int) };

// clang-format off
static const char kernels[] = PTX(
    .visible .global .align 4 .u32 bias[2] = {100, 200};
    .visible .global .align 8 .u64 unused = 7;
    .visible .entry scale(.param .u16 factor, .param .u64 values, .param .u32 more) {
        .reg .b32 %r<6>; .reg .b64 %d<3>;
        ld.param.u16 %r0, [factor]; ld.param.u64 %d0, [values]; ld.param.u32 %r3, [more];
        mov.u32 %r1, %tid.x; mad.wide.u32 %d1, %r1, 4, %d0;
        ld.u32 %r2, [%d1]; ld.global.u32 %r4, [bias];
        mad.lo.u32 %r2, %r2, %r0, %r3; add.u32 %r2, %r2, %r4; st.u32 [%d1], %r2; ret;
    }
    .visible .entry bounded() .maxntid 64, 1, 1 { ret; }
    .visible .entry stop() { trap; });
static const char caller[] = PTX(
    .extern .func (.param .u32 result) triple(.param .u32 x);
    .extern .global .u32 offset;
    .func (.param .u32 result) helper() { st.param.u32 [result], 1; ret; }
    .visible .entry apply(.param .u64 out) {
        .reg .b32 %r<3>; .reg .b64 %d; .param .u32 a; .param .u32 b; .param .u32 c;
        ld.global.u32 %r0, [offset]; st.param.u32 [a], %r0; call (b), triple, (a); ld.param.u32 %r1, [b];
        call (c), helper, (); ld.param.u32 %r2, [c]; add.u32 %r1, %r1, %r2;
        ld.param.u64 %d, [out]; st.u32 [%d], %r1; ret;
    });
static const char callee[] = PTX(
    .visible .global .u32 offset = 11;
    .func (.param .u32 result) helper() { st.param.u32 [result], 3; ret; }
    .visible .func (.param .u32 result) triple(.param .u32 x) {
        .reg .b32 %r<2>; .param .u32 c;
        call (c), helper, (); ld.param.u32 %r1, [c];
        ld.param.u32 %r0, [x]; mul.lo.u32 %r0, %r0, %r1; st.param.u32 [result], %r0; ret;
    });
// clang-format on

static CUdevice device;
static CUdeviceptr values;

static const char *name_of(CUresult result) {
    const char *name = "?";
    cuGetErrorName(result, &name);
    return name;
}

static void must(CUresult result, int line) {
    if (result != CUDA_SUCCESS)
        printf("line %d: %s\n", line, name_of(result));
}

static void print_values(const char *label, CUdeviceptr from) {
    unsigned host[COUNT];
    MUST(cuMemcpyDtoH(host, from, BYTES));
    printf("%s: %x %x %x %x\n", label, host[0], host[1], host[8], host[COUNT - 1]);
}

static void contexts(void) {
    int count = 0, is_active = 0;
    unsigned flags = 0;
    CUcontext primary, own, current;
    SHOW(cuDeviceGetCount(&count));
    SHOW(cuInit(1));
    MUST(cuInit(0));
    SHOW(cuDeviceGet(&device, 99));
    MUST(cuDeviceGet(&device, 0));
    MUST(cuDeviceGetAttribute(&count, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
    SHOW(cuDeviceGetAttribute(&count, (CUdevice_attribute)999, device));
    MUST(cuCtxGetCurrent(&current));
    printf("warps of %d, no context: %d\n", count, !current);
    SHOW(cuMemAlloc(&values, 4));
    SHOW(cuCtxPopCurrent(&current));
    SHOW(cuDevicePrimaryCtxRelease(device));

    MUST(cuDevicePrimaryCtxRetain(&primary, device));
    MUST(cuDevicePrimaryCtxGetState(device, &flags, &is_active));
    MUST(cuCtxGetCurrent(&current));
    printf("primary: active %d, current %d\n", is_active, current == primary);
    MUST(cuCtxSetCurrent(primary));
    CUctxCreateParams params = {0};
    MUST(cuCtxCreate(&own, &params, CU_CTX_SCHED_YIELD, device));
    MUST(cuCtxGetFlags(&flags));
    MUST(cuMemAlloc(&values, 4));
    MUST(cuPointerGetAttribute(&current, CU_POINTER_ATTRIBUTE_CONTEXT, values));
    printf("own: flags %u, owns its memory %d\n", flags & CU_CTX_SCHED_MASK, current == own);
    MUST(cuCtxPopCurrent(&current));
    MUST(cuCtxPushCurrent(current));
    MUST(cuCtxDestroy(own));
    MUST(cuCtxGetCurrent(&current));
    printf("back in the primary: %d\n", current == primary);
    SHOW(cuCtxDestroy(primary));
    MUST(cuDevicePrimaryCtxRelease(device));
    MUST(cuDevicePrimaryCtxGetState(device, &flags, &is_active));
    printf("released: active %d\n", is_active);
    SHOW(cuMemAlloc(&values, 4));
    MUST(cuDevicePrimaryCtxRetain(&primary, device));
    MUST(cuCtxSetCurrent(primary));
}

static void memory(void) {
    CUdeviceptr base, managed, mapped;
    size_t size_bytes;
    SHOW(cuMemAlloc(&base, 0));
    SHOW(cuMemAlloc(&base, (size_t)1 << 50));
    SHOW(cuMemFree(0));
    MUST(cuMemAlloc(&values, BYTES));
    MUST(cuMemGetAddressRange(&base, &size_bytes, values + 9));
    printf("range: %d %zu\n", base == values, size_bytes);
    MUST(cuMemsetD32(values, 0x01020304, COUNT));
    MUST(cuMemsetD16(values + 2, 0xabcd, 2));
    MUST(cuMemsetD2D8(values + 32, 92, 0xee, 1, 2));
    SHOW(cuMemsetD32(values + 1, 0, 1));
    print_values("fills", values);

    unsigned *pinned, type = 0, is_managed = 0, rows[4] = {1, 2, 3, 4};
    MUST(cuMemHostAlloc((void **)&pinned, BYTES, CU_MEMHOSTALLOC_DEVICEMAP));
    MUST(cuMemHostGetDevicePointer(&mapped, pinned, 0));
    MUST(cuMemAllocManaged(&managed, BYTES, CU_MEM_ATTACH_GLOBAL));
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                          .srcHost = rows,
                          .srcPitch = 8,
                          .srcXInBytes = 4,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = values,
                          .dstPitch = 32,
                          .WidthInBytes = 4,
                          .Height = 2};
    MUST(cuMemcpy2D(&copy));
    MUST(cuMemcpyDtoD(managed, values, BYTES));
    MUST(cuMemcpy(mapped, managed, BYTES));
    MUST(cuCtxSynchronize());
    printf("copies: %x %x %x\n", pinned[0], pinned[8], ((unsigned *)managed)[1]);
    const CUdeviceptr pointers[] = {values, mapped, managed, (CUdeviceptr)rows};
    for (int i = 0; i < 4; i++) {
        CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
        void *answers[] = {&type, &is_managed}, *host = NULL;
        MUST(cuPointerGetAttributes(2, wanted, answers, pointers[i]));
        CUresult result = cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, pointers[i]);
        printf("pointer: type %u, managed %u, %s\n", type, is_managed, name_of(result));
    }
    MUST(cuMemFree(managed));
    MUST(cuMemFreeHost(pinned));
}

static void virtual_memory(void) {
    CUmemAllocationProp prop = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemAccessDesc access = {prop.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle first, second;
    CUdeviceptr range;
    size_t page;
    MUST(cuMemGetAllocationGranularity(&page, &prop, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    printf("granularity: %zu\n", page);
    SHOW(cuMemCreate(&first, 1000, &prop, 0));
    MUST(cuMemCreate(&first, page, &prop, 0));
    MUST(cuMemCreate(&second, page, &prop, 0));
    MUST(cuMemAddressReserve(&range, 4 * page, 0, 0, 0));
    MUST(cuMemMap(range, page, 0, first, 0));
    SHOW(cuMemMap(range, page, 0, second, 0));
    MUST(cuMemMap(range + page, page, 0, second, 0));
    MUST(cuMemSetAccess(range, 2 * page, &access, 1));
    MUST(cuMemRelease(first));
    MUST(cuMemsetD32(range + page - 8, 0x77, COUNT));
    print_values("across two mappings", range + page - 8);
    MUST(cuMemUnmap(range + page, page));
    MUST(cuMemMap(range + 3 * page, page, 0, second, 0));
    MUST(cuMemSetAccess(range + 3 * page, page, &access, 1));
    MUST(cuMemsetD32(range + 3 * page + BYTES - 8, 0x78, 2));
    print_values("mapped elsewhere", range + 3 * page);
    SHOW(cuMemAddressFree(range, 4 * page));
    MUST(cuMemUnmap(range, page));
    MUST(cuMemUnmap(range + 3 * page, page));
    MUST(cuMemRelease(second));
    MUST(cuMemAddressFree(range, 4 * page));
}

static void graphs(CUfunction scale, CUstream stream) {
    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode kernel, fill;
    CUcontext context;
    short factor = 2;
    int more = 1;
    void *arguments[] = {&factor, &values, &more};
    size_t count = 1;
    MUST(cuCtxGetCurrent(&context));
    MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    MUST(cuLaunchKernel(scale, 1, 1, 1, COUNT, 1, 1, 0, stream, arguments, NULL));
    MUST(cuStreamEndCapture(stream, &graph));
    MUST(cuGraphGetNodes(graph, &kernel, &count));
    CUDA_KERNEL_NODE_PARAMS params;
    MUST(cuGraphKernelNodeGetParams(kernel, &params));
    printf("captured: %d %u %d\n", params.func == scale, params.blockDimX, *(short *)params.kernelParams[0]);
    CUDA_MEMSET_NODE_PARAMS fill_params = {values, 0, 0x100, 4, COUNT, 1};
    MUST(cuGraphAddMemsetNode(&fill, graph, NULL, 0, &fill_params, context));
    MUST(cuGraphAddDependencies(graph, &fill, &kernel, NULL, 1));
    MUST(cuGraphInstantiate(&exec, graph, 0));
    MUST(cuGraphLaunch(exec, stream));
    print_values("graph", values);
    MUST(cuGraphExecDestroy(exec));
    MUST(cuGraphDestroy(graph));
}

static void launches(void) {
    CUmodule module;
    CUfunction scale, bounded;
    CUdeviceptr global;
    size_t size_bytes, offset_bytes;
    char log[200] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *settings[] = {log, (void *)sizeof log};
    SHOW(cuModuleLoadDataEx(&module, PTX(nonsense), 2, options, settings));
    printf("logged: %d\n", log[0] && (size_t)settings[1] >= strlen(log));
    SHOW(cuModuleLoadData(&module, "no module at all"));
    SHOW(cuModuleLoad(&module, "no such file.ptx"));
    MUST(cuModuleLoadData(&module, kernels));
    SHOW(cuModuleGetFunction(&scale, module, "missing"));
    SHOW(cuModuleGetGlobal(&global, NULL, module, "missing"));
    MUST(cuModuleGetFunction(&scale, module, "scale"));
    MUST(cuModuleGetFunction(&bounded, module, "bounded"));
    MUST(cuModuleGetGlobal(&global, &size_bytes, module, "unused"));
    long long unused = 0;
    MUST(cuMemcpyDtoH(&unused, global, size_bytes));
    MUST(cuModuleGetGlobal(&global, &size_bytes, module, "bias"));
    MUST(cuMemsetD32(global, 0x1000, 1));
    printf("globals: %lld %zu\n", unused, size_bytes);

    unsigned function_count;
    const char *name;
    int most_threads, blocks, grid;
    MUST(cuModuleGetFunctionCount(&function_count, module));
    MUST(cuFuncGetName(&name, scale));
    MUST(cuFuncGetParamInfo(scale, 2, &offset_bytes, &size_bytes));
    MUST(cuFuncGetAttribute(&most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, bounded));
    printf("%u functions; %s has %zu bytes at %zu; %d threads\n", function_count, name, size_bytes,
           offset_bytes, most_threads);
    MUST(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, scale, 256, 0));
    MUST(cuOccupancyMaxPotentialBlockSize(&grid, &most_threads, scale, NULL, 0, 0));
    printf("occupancy: %d blocks; best %d by %d\n", blocks, grid, most_threads);

    CUstream stream;
    CUevent begin, end;
    MUST(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    MUST(cuEventCreate(&begin, CU_EVENT_DEFAULT));
    MUST(cuEventCreate(&end, CU_EVENT_DEFAULT));
    struct Packed {
        short factor;
        CUdeviceptr values;
        int more;
    } packed = {2, values, 1};
    size_bytes = offsetof(struct Packed, more) + sizeof packed.more;
    void *arguments[] = {&packed.factor, &packed.values, &packed.more};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size_bytes,
                     CU_LAUNCH_PARAM_END};
    MUST(cuMemsetD32Async(values, 3, COUNT, stream));
    MUST(cuEventRecord(begin, stream));
    MUST(cuLaunchKernel(scale, 1, 1, 1, COUNT, 1, 1, 0, stream, arguments, NULL));
    MUST(cuLaunchKernel(scale, 1, 1, 1, 8, 1, 1, 0, stream, NULL, extra));
    CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, stream, NULL, 0};
    MUST(cuLaunchKernelEx(&config, scale, arguments, NULL));
    MUST(cuStreamWriteValue32(stream, values + BYTES - 4, 0x55, 0));
    MUST(cuEventRecord(end, stream));
    MUST(cuEventSynchronize(end));
    float elapsed = 0;
    MUST(cuEventElapsedTime(&elapsed, begin, end));
    print_values(elapsed > 0 ? "launches" : "no time", values);
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, stream, arguments, extra));
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 2048, 1, 1, 0, stream, arguments, NULL));
    SHOW(cuLaunchKernel(bounded, 1, 1, 1, 128, 1, 1, 0, stream, NULL, NULL));
    SHOW(cuLaunchKernel(bounded, 1, 1, 1, 1, 1, 1, 65536, stream, NULL, NULL));
    MUST(cuFuncSetAttribute(bounded, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 65536));
    SHOW(cuLaunchKernel(bounded, 1, 1, 1, 1, 1, 1, 65536, stream, NULL, NULL));
    SHOW(cuLaunchKernel(NULL, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
    graphs(scale, stream);
    MUST(cuStreamDestroy(stream));
    MUST(cuEventDestroy(begin));
    MUST(cuEventDestroy(end));
    MUST(cuModuleUnload(module));
}

static void linker(void) {
    CUlinkState state;
    CUlibrary library;
    CUkernel kernel;
    void *image, *arguments[] = {&values};
    size_t size_bytes;
    MUST(cuLinkCreate(0, NULL, NULL, &state));
    MUST(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)caller, sizeof caller, "caller", 0, NULL, NULL));
    SHOW(cuLinkComplete(state, &image, &size_bytes));
    MUST(cuLinkDestroy(state));
    MUST(cuLinkCreate(0, NULL, NULL, &state));
    MUST(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)caller, sizeof caller, "caller", 0, NULL, NULL));
    MUST(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)callee, sizeof callee, "callee", 0, NULL, NULL));
    MUST(cuLinkComplete(state, &image, &size_bytes));
    MUST(cuLibraryLoadData(&library, image, NULL, NULL, 0, NULL, NULL, 0));
    MUST(cuLinkDestroy(state));
    MUST(cuLibraryGetKernel(&kernel, library, "apply"));
    MUST(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    print_values("linked", values);
    MUST(cuLibraryUnload(library));
}

static void entry_points(void) {
    static const char *const names[] = {"cuMemAlloc", "cuMemAlloc_v2", "cuLaunchKernel", "cuNothing"};
    for (int i = 0; i < 4; i++) {
        void *address = &address;
        CUdriverProcAddressQueryResult found = 9;
        CUresult result = cuGetProcAddress(names[i], &address, 12000, CU_GET_PROC_ADDRESS_DEFAULT, &found);
        printf("%s: %s, %d, %d\n", names[i], name_of(result), found, address != NULL);
    }
    CUresult (*allocate)(CUdeviceptr *, size_t);
    CUdeviceptr pointer;
    MUST(cuGetProcAddress("cuMemAlloc", (void **)&allocate, 12000, 0, NULL));
    MUST(allocate(&pointer, 4));
    MUST(cuMemFree(pointer));
    const char *text = "";
    SHOW(cuGetErrorString((CUresult)12345, &text));
    MUST(cuGetErrorString(CUDA_ERROR_INVALID_PTX, &text));
    puts(text);
}

int main(void) {
    contexts();
    memory();
    virtual_memory();
    launches();
    linker();
    entry_points();
    MUST(cuMemFree(values));
}
