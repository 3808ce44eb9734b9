// The forms of PTX's texture and surface instructions that CUDA's functions do not reach.
#include "arrays.cuh"

enum { LANES = 128 };

struct Objects {
    cudaTextureObject_t line, plane, volume, layers, mipmap, integers;
    cudaSurfaceObject_t surface, solid;
};

#define RESULTS "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w)
#define OPERANDS(object) "l"(o.object), "f"(x), "f"(y), "r"(i), "r"(j)
#define FORM(object, text) asm volatile(text:RESULTS : OPERANDS(object))
// clang-format off
#define FORMS(X) \
    X(plane, "tex.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%7, %8}];") \
    X(volume, "tex.3d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%7, %8, %7, %7}];") \
    X(layers, "tex.a2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%8, %7, %8, %8}];") \
    X(mipmap, "tex.level.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%7, %8}], 1;") \
    X(mipmap, "tex.base.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];") \
    X(integers, "tex.2d.v4.s32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];") \
    X(line, "tex.1d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5}], {%7};") \
    X(plane, "tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {%7, %8};") \
    X(plane, "tex.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%7, %8}], {1, -1};") \
    X(volume, "tex.3d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %5, %5}], {%7, %8, %8, %8};") \
    X(mipmap, "tex.level.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}], 0f3f800000, {%7, %8};") \
    X(plane, "tex.2d.v2.f16x2.f32 {%0, %1}, [%4, {%5, %6}]; mov.b32 %2, 0; mov.b32 %3, 0;") \
    X(plane, "{ .reg .f16 h<4>; tex.2d.v4.f16.f32 {h0, h1, h2, h3}, [%4, {%5, %6}]; mov.b32 %0, {h0, h1}; " \
             "mov.b32 %1, {h2, h3}; mov.b32 %2, 0; mov.b32 %3, 0; }") \
    X(plane, "{ .reg .pred p; tex.2d.v4.f32.f32 {%0, %1, %2, %3}|p, [%4, {%5, %6}]; selp.b32 %3, 7, 9, p; }") \
    X(plane, "tld4.g.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];") \
    X(plane, "tld4.a.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {%7, %8};") \
    X(layers, "tld4.b.a2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%8, %5, %6, %6}];") \
    X(integers, "tld4.r.2d.v4.s32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];") \
    X(volume, "txq.width.b32 %0, [%4]; txq.height.b32 %1, [%4]; txq.depth.b32 %2, [%4]; mov.b32 %3, 0;") \
    X(mipmap, "txq.level.width.b32 %0, [%4], 1; txq.level.height.b32 %1, [%4], 2; " \
              "mov.b32 %2, 0; mov.b32 %3, 0;") \
    X(solid, "suq.width.b32 %0, [%4]; suq.height.b32 %1, [%4]; suq.depth.b32 %2, [%4]; mov.b32 %3, 0;") \
    X(surface, "{ .reg .b32 x; shl.b32 x, %7, 4; suld.b.2d.cg.v4.b32.zero {%0, %1, %2, %3}, [%4, {x, %8}]; }") \
    X(solid, "{ .reg .b32 x; .reg .b64 w<2>; shl.b32 x, %7, 4; suld.b.3d.v2.b64.clamp {w0, w1}, [%4, {x, %8, %7, %7}]; " \
             "mov.b64 {%0, %1}, w0; mov.b64 {%2, %3}, w1; }")
// clang-format on

__global__ void each_form(Objects o, uint4 *results) {
    int i = threadIdx.x % 8 - 1, j = threadIdx.x / 8 % 6 - 1;
    float x = (threadIdx.x * 37 % 128) / 16.0f - 1, y = (threadIdx.x * 11 % 128) / 32.0f;
    uint4 r, *next = results + threadIdx.x;
#define X(object, text) \
    FORM(object, text); \
    *next = r;          \
    next += LANES;
    FORMS(X)
#undef X
}

__global__ void reduce(cudaSurfaceObject_t counts) {
    int x = threadIdx.x % 4 * 4, value = threadIdx.x * 0x3779b1 - 99;
    asm volatile("sured.b.add.2d.u32.trap [%0, {%1, 0}], %2;" ::"l"(counts), "r"(x), "r"(value));
    asm volatile("sured.b.min.2d.s32.clamp [%0, {%1, 1}], %2;" ::"l"(counts), "r"(x), "r"(value));
    asm volatile("sured.b.max.2d.u32.zero [%0, {%1, 2}], %2;" ::"l"(counts), "r"(x), "r"(value));
    asm volatile("sured.b.and.2d.b32.trap [%0, {%1, 3}], %2;" ::"l"(counts), "r"(x), "r"(value | 0xffff00));
    asm volatile("sured.b.or.2d.b32.trap [%0, {%1, 4}], %2;" ::"l"(counts), "r"(x), "r"(value & 0xf0f0));
}

static cudaTextureObject_t texture_of(cudaResourceDesc resource, bool is_linear) {
    cudaTextureDesc mode = {};
    for (cudaTextureAddressMode &address : mode.addressMode)
        address = cudaAddressModeClamp;
    mode.filterMode = is_linear ? cudaFilterModeLinear : cudaFilterModePoint;
    mode.normalizedCoords = resource.resType == cudaResourceTypeMipmappedArray;
    mode.maxMipmapLevelClamp = 9;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &mode, NULL));
    return texture;
}

static cudaSurfaceObject_t surface_of(cudaArray_t array) {
    cudaResourceDesc resource = array_resource(array);
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

int main() {
    cudaChannelFormatDesc floats = cudaCreateChannelDesc<float4>();
    cudaArray_t arrays[] = {
        random_array(floats, make_cudaExtent(5, 0, 0), 0),
        random_array(floats, make_cudaExtent(5, 3, 0), cudaArraySurfaceLoadStore),
        random_array(floats, make_cudaExtent(5, 3, 4), cudaArraySurfaceLoadStore),
        random_array(floats, make_cudaExtent(5, 3, 2), cudaArrayLayered),
        random_array(cudaCreateChannelDesc<short2>(), make_cudaExtent(5, 3, 0), 0),
        random_array(cudaCreateChannelDesc<unsigned>(), make_cudaExtent(4, 5, 0), cudaArraySurfaceLoadStore)};
    cudaResourceDesc mipmap = {cudaResourceTypeMipmappedArray};
    CHECK(cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &floats, make_cudaExtent(10, 8, 0), 3));
    for (int i = 0; i < 3; i++) {
        cudaArray_t level;
        CHECK(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, i));
        fill_array(level);
    }
    Objects objects = {texture_of(array_resource(arrays[0]), true),
                       texture_of(array_resource(arrays[1]), true),
                       texture_of(array_resource(arrays[2]), true),
                       texture_of(array_resource(arrays[3]), true),
                       texture_of(mipmap, true),
                       texture_of(array_resource(arrays[4]), false),
                       surface_of(arrays[1]),
                       surface_of(arrays[2])};
    static const char *const forms[] = {
#define X(object, text) text,
        FORMS(X)
#undef X
    };
    static uint4 results[sizeof forms / sizeof *forms][LANES];
    uint4 *on_device;
    CHECK(cudaMalloc(&on_device, sizeof results));
    each_form<<<1, LANES>>>(objects, on_device);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(results, on_device, sizeof results, cudaMemcpyDeviceToHost));
#ifdef DUMP
    fwrite(results, 1, sizeof results, stderr);
#endif
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        printf("%08x %.80s\n", digest(results[i], sizeof results[i]), forms[i]);
    reduce<<<2, LANES>>>(surface_of(arrays[5]));
    printf("%08x sured\n", digest_of_array(arrays[5]));
    for (cudaArray_t array : arrays)
        CHECK(cudaFreeArray(array));
    CHECK(cudaFreeMipmappedArray(mipmap.res.mipmap.mipmap));
    CHECK(cudaFree(on_device));
}
