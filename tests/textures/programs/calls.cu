// The runtime's calls for arrays, textures and surfaces: what they accept, refuse and move.
#include "arrays.cuh"

#define TRY(...) show(#__VA_ARGS__, __VA_ARGS__)
#define SIZE make_cudaExtent

static void show(const char *call, cudaError_t status) {
    printf("%s: %s\n", call, cudaGetErrorName(status));
    cudaGetLastError();
}

static const cudaChannelFormatKind F = cudaChannelFormatKindFloat, U = cudaChannelFormatKindUnsigned;
static const cudaMemcpyKind IN = cudaMemcpyHostToDevice, OUT = cudaMemcpyDeviceToHost,
                            WITHIN = cudaMemcpyDeviceToDevice;
static const cudaChannelFormatDesc floats = {32, 0, 0, 0, F}, bytes = {8, 0, 0, 0, U};
static char host[4096], *memory;

static cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaArray_t array;
    cudaError_t status = cudaMalloc3DArray(&array, &format, extent, flags);
    if (status == cudaSuccess) {
        CHECK(cudaArrayGetInfo(&format, &extent, &flags, array));
        printf("[%d %d %d %d of kind %d, %zu x %zu x %zu, flags %u] ", format.x, format.y, format.z, format.w,
               format.f, extent.width, extent.height, extent.depth, flags);
        CHECK(cudaFreeArray(array));
    }
    return status;
}

static void allocations() {
    TRY(allocate(cudaCreateChannelDesc<uchar4>(), SIZE(4, 0, 0)));
    TRY(allocate(cudaCreateChannelDesc<char>(), SIZE(4, 1, 0)));
    TRY(allocate(cudaCreateChannelDesc<short2>(), SIZE(4, 4, 1)));
    TRY(allocate(cudaCreateChannelDescHalf4(), SIZE(4, 0, 4), cudaArrayLayered));
    TRY(allocate(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X4>(), SIZE(4, 4, 0)));
    TRY(allocate(cudaCreateChannelDesc<float3>(), SIZE(4, 4, 0)));
    TRY(allocate(cudaCreateChannelDesc<double>(), SIZE(4, 4, 0)));
    TRY(allocate(channels(3, 8, U), SIZE(4, 4, 0)));
    TRY(allocate(channels(1, 8, F), SIZE(4, 4, 0)));
    TRY(allocate(cudaCreateChannelDesc(8, 16, 0, 0, U), SIZE(4, 4, 0)));
    TRY(allocate(floats, SIZE(0, 4, 0)));
    TRY(allocate(floats, SIZE(4, 0, 4)));
    TRY(allocate(floats, SIZE(4, 4, 0), cudaArrayLayered));
    TRY(allocate(floats, SIZE(4, 4, 6), cudaArrayCubemap));
    TRY(allocate(floats, SIZE(4, 5, 6), cudaArrayCubemap));
    TRY(allocate(floats, SIZE(4, 4, 12), cudaArrayCubemap));
    TRY(allocate(floats, SIZE(4, 4, 12), cudaArrayCubemap | cudaArrayLayered));
    TRY(allocate(floats, SIZE(4, 4, 7), cudaArrayCubemap | cudaArrayLayered));
    TRY(allocate(floats, SIZE(4, 4, 4), cudaArrayTextureGather));
    TRY(allocate(floats, SIZE(4, 4, 0), 1024));
    TRY(allocate(floats, SIZE(131072, 0, 0)));
    TRY(allocate(floats, SIZE(131073, 0, 0)));
    TRY(allocate(floats, SIZE(131072, 0, 0), cudaArraySurfaceLoadStore));
    TRY(allocate(floats, SIZE(4, 65537, 0)));
    TRY(allocate(floats, SIZE(4, 4, 16385)));
    TRY(allocate(floats, SIZE(4, 4, 32769)));
    TRY(allocate(floats, SIZE(4, 4, 2049), cudaArrayLayered));
    TRY(allocate(floats, SIZE(16384, 16384, 16384)));
    cudaArray_t array;
    TRY(cudaMallocArray(NULL, &floats, 4, 4));
    TRY(cudaMallocArray(&array, NULL, 4, 4));
    TRY(cudaMallocArray(&array, &floats, 4, 4, cudaArrayLayered));
    TRY(cudaFreeArray(NULL));
    TRY(cudaArrayGetInfo(NULL, NULL, NULL, NULL));
    cudaMipmappedArray_t mipmap;
    TRY(cudaMallocMipmappedArray(&mipmap, &floats, SIZE(8, 4, 3), 99, cudaArrayLayered));
    for (int level = 0; cudaGetMipmappedArrayLevel(&array, mipmap, level) == cudaSuccess; level++) {
        cudaExtent extent;
        CHECK(cudaArrayGetInfo(NULL, &extent, NULL, array));
        printf("level %d: %zu x %zu x %zu\n", level, extent.width, extent.height, extent.depth);
    }
    TRY(cudaGetLastError());
    TRY(cudaFreeMipmappedArray(mipmap));
    TRY(cudaFreeMipmappedArray(NULL));
}

#define COPY(...)                     \
    (TRY(__VA_ARGS__), synchronize(), \
     printf("  %08x %08x %08x\n", digest_of_array(a), digest_of_array(b), digest(host, sizeof host)))

static void synchronize() {
    CHECK(cudaDeviceSynchronize());
}

static void copies() {
    cudaArray_t a = random_array(floats, SIZE(8, 4, 0), 0), b = random_array(floats, SIZE(8, 4, 0), 0);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    COPY(cudaMemcpy2DToArray(a, 4, 1, host, 40, 24, 3, IN));
    COPY(cudaMemcpy2DToArray(a, 2, 0, host + 99, 32, 6, 4, cudaMemcpyDefault));
    COPY(cudaMemcpy2DToArrayAsync(b, 0, 2, memory + 8, 64, 32, 2, WITHIN, stream));
    COPY(cudaMemcpy2DFromArray(host + 1000, 20, a, 8, 0, 16, 4, OUT));
    COPY(cudaMemcpy2DFromArrayAsync(host + 2000, 32, b, 0, 1, 32, 3, OUT, stream));
    COPY(cudaMemcpy2DArrayToArray(b, 4, 0, a, 12, 2, 20, 2));
    COPY(cudaMemcpyToArray(a, 8, 1, host + 300, 80, IN));
    COPY(cudaMemcpyToArrayAsync(b, 0, 0, memory, 40, WITHIN, stream));
    COPY(cudaMemcpyFromArray(host + 3000, a, 4, 1, 60, OUT));
    COPY(cudaMemcpyFromArrayAsync(host + 3100, b, 28, 0, 8, OUT, stream));
    COPY(cudaMemcpyArrayToArray(b, 4, 0, a, 8, 1, 60));
    TRY(cudaMemcpy2DToArray(a, 0, 0, host, 32, 0, 4, IN));
    TRY(cudaMemcpy2DToArray(a, 0, 0, host, 16, 32, 4, IN));
    TRY(cudaMemcpy2DToArray(a, 0, 0, host, 64, 36, 4, IN));
    TRY(cudaMemcpy2DToArray(a, 0, 1, host, 32, 32, 4, IN));
    TRY(cudaMemcpy2DToArray(a, 0, 0, host, 32, 32, 4, OUT));
    TRY(cudaMemcpy2DToArray(a, 0, 0, host, 32, 32, 4, WITHIN));
    TRY(cudaMemcpy2DToArray(NULL, 0, 0, host, 32, 32, 4, IN));
    TRY(cudaMemcpy2DToArray(a, 0, 0, NULL, 32, 32, 4, IN));
    TRY(cudaMemcpy2DFromArray(host, 32, a, 0, 0, 32, 4, IN));
    TRY(cudaMemcpy2DArrayToArray(b, 0, 0, a, 0, 0, 32, 4, IN));
    TRY(cudaMemcpy2DArrayToArray(b, 4, 0, a, 0, 0, 32, 4));
    TRY(cudaMemcpyToArray(a, 0, 0, host, 132, IN));
    TRY(cudaMemcpyToArray(a, 40, 0, host, 8, IN));
    CHECK(cudaFreeArray(a));
    CHECK(cudaFreeArray(b));

    a = random_array(floats, SIZE(8, 4, 3), 0);
    b = random_array(floats, SIZE(5, 5, 5), cudaArrayLayered);
    cudaMemcpy3DParms in = {}, across = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(host, 48, 12, 6);
    in.srcPos = make_cudaPos(8, 1, 1);
    in.dstArray = across.srcArray = a;
    in.dstPos = across.srcPos = make_cudaPos(3, 1, 1);
    across.dstArray = out.srcArray = b;
    across.dstPos = make_cudaPos(1, 2, 3);
    out.dstPtr = make_cudaPitchedPtr(host + 2048, 16, 4, 3);
    in.extent = across.extent = out.extent = SIZE(4, 3, 2);
    in.kind = IN;
    across.kind = WITHIN;
    out.kind = OUT;
    COPY(cudaMemcpy3D(&in));
    COPY(cudaMemcpy3DAsync(&across, stream));
    COPY(cudaMemcpy3D(&out));
    in.extent.depth = 3;
    TRY(cudaMemcpy3D(&in));
    out.srcPtr = in.srcPtr;
    TRY(cudaMemcpy3D(&out));
    CHECK(cudaFreeArray(a));
    CHECK(cudaFreeArray(b));
    CHECK(cudaStreamDestroy(stream));
}

static cudaResourceDesc linear(void *start, cudaChannelFormatDesc format, size_t size) {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {start, format, size};
    return resource;
}

static cudaResourceDesc pitched(void *start, size_t width, size_t height, size_t pitch) {
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {start, floats, width, height, pitch};
    return resource;
}

static cudaError_t create(cudaResourceDesc resource, int filter = 0, int read = 0, int address = 0) {
    cudaTextureDesc mode = {};
    mode.filterMode = (cudaTextureFilterMode)filter;
    mode.readMode = (cudaTextureReadMode)read;
    mode.addressMode[0] = (cudaTextureAddressMode)address;
    cudaTextureObject_t texture;
    cudaError_t status = cudaCreateTextureObject(&texture, &resource, &mode, NULL);
    if (status == cudaSuccess) {
        cudaResourceDesc again;
        CHECK(cudaGetTextureObjectTextureDesc(&mode, texture));
        CHECK(cudaGetTextureObjectResourceDesc(&again, texture));
        printf("[type %d, same %d, filter %d, read %d, address %d] ", again.resType,
               again.res.linear.devPtr == resource.res.linear.devPtr, mode.filterMode, mode.readMode,
               mode.addressMode[0]);
        CHECK(cudaDestroyTextureObject(texture));
    }
    return status;
}

__global__ void read_view(cudaTextureObject_t texture, float4 *result) {
    *result = tex2DLayeredLod<float4>(texture, 0.3f, 0.6f, 1, 1);
}

// A view of some levels and layers, in which words are read as four bytes.
static void view() {
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    cudaChannelFormatDesc words = channels(1, 32, U);
    CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &words, SIZE(8, 8, 4), 4, cudaArrayLayered));
    for (int i = 0; i < 4; i++) {
        cudaArray_t level;
        CHECK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
        fill_array(level);
    }
    cudaTextureDesc mode = {};
    mode.normalizedCoords = 1;
    mode.maxMipmapLevelClamp = 9;
    cudaResourceViewDesc view = {cudaResViewFormatUnsignedChar4, 8, 8, 4, 1, 3, 1, 2}, again = {};
    cudaTextureObject_t texture = 0;
    TRY(cudaCreateTextureObject(&texture, &resource, &mode, &view));
    TRY(cudaGetTextureObjectResourceViewDesc(&again, texture));
    uint4 texel = {};
    if (texture)
        read_view<<<1, 1>>>(texture, (float4 *)memory);
    TRY(cudaMemcpy(&texel, memory, sizeof texel, OUT));
    printf("format %d from level %u: %u %u %u %u\n", again.format, again.firstMipmapLevel, texel.x, texel.y,
           texel.z, texel.w);
    TRY(cudaDestroyTextureObject(texture));
    view.format = cudaResViewFormatFloat2;
    TRY(cudaCreateTextureObject(&texture, &resource, &mode, &view));
    CHECK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

static void objects() {
    cudaArray_t of_floats = random_array(floats, SIZE(4, 4, 0), 0),
                of_bytes = random_array(bytes, SIZE(4, 4, 0), 0);
    TRY(create(array_resource(of_floats), 1, 0, 2));
    TRY(create(array_resource(of_floats), 0, 1));
    TRY(create(array_resource(of_floats), 2));
    TRY(create(array_resource(of_floats), 0, 0, 7));
    TRY(create(array_resource(of_bytes), 1, 0));
    TRY(create(array_resource(of_bytes), 1, 1));
    TRY(create(array_resource(NULL)));
    TRY(create(linear(memory + 512, floats, 64)));
    TRY(create(linear(memory + 256, floats, 64)));
    TRY(create(linear(NULL, floats, 64)));
    TRY(create(linear(memory, floats, 1ull << 33)));
    TRY(create(linear(memory, channels(3, 32, F), 96)));
    TRY(create(pitched(memory, 8, 4, 32), 1));
    TRY(create(pitched(memory, 8, 4, 48)));
    TRY(create(pitched(memory + 32, 8, 4, 32)));
    TRY(create(pitched(memory, 8, 65001, 32)));
    cudaResourceDesc resource = array_resource(of_floats), flat = linear(memory, floats, 64);
    cudaTextureDesc mode = {};
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    TRY(cudaCreateTextureObject(NULL, &resource, &mode, NULL));
    TRY(cudaCreateTextureObject(&texture, NULL, &mode, NULL));
    TRY(cudaDestroyTextureObject(0));
    TRY(cudaGetTextureObjectResourceDesc(&resource, 0));
    resource = array_resource(of_floats);
    TRY(cudaCreateSurfaceObject(&surface, &flat));
    TRY(cudaCreateSurfaceObject(&surface, &resource));
    TRY(cudaGetSurfaceObjectResourceDesc(&flat, surface));
    printf("same array: %d\n", flat.res.array.array == of_floats);
    TRY(cudaDestroySurfaceObject(surface));
    cudaChannelFormatDesc format;
    size_t width;
    TRY(cudaGetChannelDesc(&format, of_bytes));
    TRY(cudaDeviceGetTexture1DLinearMaxWidth(&width, &floats, 0));
    printf("%d bits, %zu texels\n", format.x, width);
    CHECK(cudaFreeArray(of_floats));
    CHECK(cudaFreeArray(of_bytes));
}

int main() {
    for (char &byte : host)
        byte = (char)random_bits();
    CHECK(cudaMalloc(&memory, sizeof host));
    CHECK(cudaMemcpy(memory, host, sizeof host, IN));
    allocations();
    copies();
    objects();
    view();
    CHECK(cudaFree(memory));
}
