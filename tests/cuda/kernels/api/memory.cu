// Atomics, cache hints and address spaces.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "digest.cuh"

typedef unsigned short Short;

__device__ uint4 cells[THREADS];
__device__ int fixed[2] = {3, 4};
__constant__ int constant = 5;

static __device__ Bits bits_of(__half number) {
    return bits_of(float(number));
}
static __device__ Bits bits_of(__nv_bfloat16 number) {
    return bits_of(float(number));
}
static __device__ Bits bits_of(__half2 pair) {
    return bits_of(float2{pair.x, pair.y});
}
static __device__ Bits bits_of(__nv_bfloat162 pair) {
    return bits_of(float2{pair.x, pair.y});
}

// An atomic sum of floats in global memory flushes subnormal numbers to zero, which simt does not.
static __device__ float normal(float x) {
    return fabsf(x) < 1e-25f ? 0 : x;
}

template <class Value> static __device__ Value *cell(Value first) {
    return &(*reinterpret_cast<Value *>(cells + thread()) = first);
}

// What the atomic returns, and what it leaves.
#define UPDATED(function, first, ...)                       \
    [&] {                                                   \
        auto *address = cell(first);                        \
        Bits old = bits_of(function(address, __VA_ARGS__)); \
        return mix(old) ^ bits_of(*address);                \
    }()
#define MOVED(store, load, value)            \
    [&] {                                    \
        auto *address = cell(value);         \
        memset(address, 0, sizeof *address); \
        store(address, value);               \
        __threadfence();                     \
        return load(address);                \
    }()

KERNEL(atomics) {
    INTEGERS;
    FLOATS;
    DOUBLES;
    SAME(0x7de25a04, UPDATED(atomicAdd, i, j));
    SAME(0x7de25a04, UPDATED(atomicAdd_block, i, j));
    SAME(0x7de25a04, UPDATED(atomicAdd_system, i, j));
    SAME(0x7de25a04, UPDATED(atomicAdd, u, v));
    SAME(0x7de25a04, UPDATED(atomicAdd_block, u, v));
    SAME(0x7de25a04, UPDATED(atomicAdd_system, u, v));
    SAME(0xf9104dc6, UPDATED(atomicAdd, ul, vl));
    SAME(0xf9104dc6, UPDATED(atomicAdd_block, ul, vl));
    SAME(0xf9104dc6, UPDATED(atomicAdd_system, ul, vl));
    SAME(0xfb843c0d, UPDATED(atomicAdd, normal(x), normal(y)));
    SAME(0xfb843c0d, UPDATED(atomicAdd_block, normal(x), normal(y)));
    SAME(0xfb843c0d, UPDATED(atomicAdd_system, normal(x), normal(y)));
    SAME(0xd4225a9a, UPDATED(atomicAdd, dx, dy));
    SAME(0xd4225a9a, UPDATED(atomicAdd_block, dx, dy));
    SAME(0xd4225a9a, UPDATED(atomicAdd_system, dx, dy));
    SAME(0xbd214746, UPDATED(atomicSub, i, j));
    SAME(0xbd214746, UPDATED(atomicSub_block, i, j));
    SAME(0xbd214746, UPDATED(atomicSub_system, i, j));
    SAME(0xbd214746, UPDATED(atomicSub, u, v));
    SAME(0xbd214746, UPDATED(atomicSub_block, u, v));
    SAME(0xbd214746, UPDATED(atomicSub_system, u, v));
    SAME(0xe168e5e1, UPDATED(atomicExch, i, j));
    SAME(0xe168e5e1, UPDATED(atomicExch_block, i, j));
    SAME(0xe168e5e1, UPDATED(atomicExch_system, i, j));
    SAME(0xe168e5e1, UPDATED(atomicExch, u, v));
    SAME(0xe168e5e1, UPDATED(atomicExch_block, u, v));
    SAME(0xe168e5e1, UPDATED(atomicExch_system, u, v));
    SAME(0x6774e50f, UPDATED(atomicExch, ul, vl));
    SAME(0x6774e50f, UPDATED(atomicExch_block, ul, vl));
    SAME(0x6774e50f, UPDATED(atomicExch_system, ul, vl));
    SAME(0x77376f60, UPDATED(atomicExch, x, y));
    SAME(0x77376f60, UPDATED(atomicExch_block, x, y));
    SAME(0x77376f60, UPDATED(atomicExch_system, x, y));
    SAME(0x7d72262e, UPDATED(atomicMin, i, j));
    SAME(0x7d72262e, UPDATED(atomicMin_block, i, j));
    SAME(0x7d72262e, UPDATED(atomicMin_system, i, j));
    SAME(0x6eb8daa7, UPDATED(atomicMin, u, v));
    SAME(0x6eb8daa7, UPDATED(atomicMin_block, u, v));
    SAME(0x6eb8daa7, UPDATED(atomicMin_system, u, v));
    SAME(0x8a9b8e28, UPDATED(atomicMin, l, m));
    SAME(0x8a9b8e28, UPDATED(atomicMin_block, l, m));
    SAME(0x8a9b8e28, UPDATED(atomicMin_system, l, m));
    SAME(0x9cd5c0a6, UPDATED(atomicMin, ul, vl));
    SAME(0x9cd5c0a6, UPDATED(atomicMin_block, ul, vl));
    SAME(0x9cd5c0a6, UPDATED(atomicMin_system, ul, vl));
    SAME(0x8f5fd30d, UPDATED(atomicMax, i, j));
    SAME(0x8f5fd30d, UPDATED(atomicMax_block, i, j));
    SAME(0x8f5fd30d, UPDATED(atomicMax_system, i, j));
    SAME(0x9e191e94, UPDATED(atomicMax, u, v));
    SAME(0x9e191e94, UPDATED(atomicMax_block, u, v));
    SAME(0x9e191e94, UPDATED(atomicMax_system, u, v));
    SAME(0x132959a1, UPDATED(atomicMax, l, m));
    SAME(0x132959a1, UPDATED(atomicMax_block, l, m));
    SAME(0x132959a1, UPDATED(atomicMax_system, l, m));
    SAME(0x00ef2723, UPDATED(atomicMax, ul, vl));
    SAME(0x00ef2723, UPDATED(atomicMax_block, ul, vl));
    SAME(0x00ef2723, UPDATED(atomicMax_system, ul, vl));
    SAME(0x0c167e1f, UPDATED(atomicAnd, i, j));
    SAME(0x0c167e1f, UPDATED(atomicAnd_block, i, j));
    SAME(0x0c167e1f, UPDATED(atomicAnd_system, i, j));
    SAME(0x0c167e1f, UPDATED(atomicAnd, u, v));
    SAME(0x0c167e1f, UPDATED(atomicAnd_block, u, v));
    SAME(0x0c167e1f, UPDATED(atomicAnd_system, u, v));
    SAME(0xe4dfd489, UPDATED(atomicAnd, l, m));
    SAME(0xe4dfd489, UPDATED(atomicAnd_block, l, m));
    SAME(0xe4dfd489, UPDATED(atomicAnd_system, l, m));
    SAME(0xe4dfd489, UPDATED(atomicAnd, ul, vl));
    SAME(0xe4dfd489, UPDATED(atomicAnd_block, ul, vl));
    SAME(0xe4dfd489, UPDATED(atomicAnd_system, ul, vl));
    SAME(0x67bfcf4f, UPDATED(atomicOr, i, j));
    SAME(0x67bfcf4f, UPDATED(atomicOr_block, i, j));
    SAME(0x67bfcf4f, UPDATED(atomicOr_system, i, j));
    SAME(0x67bfcf4f, UPDATED(atomicOr, u, v));
    SAME(0x67bfcf4f, UPDATED(atomicOr_block, u, v));
    SAME(0x67bfcf4f, UPDATED(atomicOr_system, u, v));
    SAME(0xd9b2471d, UPDATED(atomicOr, l, m));
    SAME(0xd9b2471d, UPDATED(atomicOr_block, l, m));
    SAME(0xd9b2471d, UPDATED(atomicOr_system, l, m));
    SAME(0xd9b2471d, UPDATED(atomicOr, ul, vl));
    SAME(0xd9b2471d, UPDATED(atomicOr_block, ul, vl));
    SAME(0xd9b2471d, UPDATED(atomicOr_system, ul, vl));
    SAME(0xe6aa272e, UPDATED(atomicXor, i, j));
    SAME(0xe6aa272e, UPDATED(atomicXor_block, i, j));
    SAME(0xe6aa272e, UPDATED(atomicXor_system, i, j));
    SAME(0xe6aa272e, UPDATED(atomicXor, u, v));
    SAME(0xe6aa272e, UPDATED(atomicXor_block, u, v));
    SAME(0xe6aa272e, UPDATED(atomicXor_system, u, v));
    SAME(0x9eb8d3c6, UPDATED(atomicXor, l, m));
    SAME(0x9eb8d3c6, UPDATED(atomicXor_block, l, m));
    SAME(0x9eb8d3c6, UPDATED(atomicXor_system, l, m));
    SAME(0x9eb8d3c6, UPDATED(atomicXor, ul, vl));
    SAME(0x9eb8d3c6, UPDATED(atomicXor_block, ul, vl));
    SAME(0x9eb8d3c6, UPDATED(atomicXor_system, ul, vl));
    SAME(0xf9608365, UPDATED(atomicInc, u % 5, v % 5));
    SAME(0xf9608365, UPDATED(atomicInc_block, u % 5, v % 5));
    SAME(0xf9608365, UPDATED(atomicInc_system, u % 5, v % 5));
    SAME(0xf3b93087, UPDATED(atomicDec, u % 5, v % 5));
    SAME(0xf3b93087, UPDATED(atomicDec_block, u % 5, v % 5));
    SAME(0xf3b93087, UPDATED(atomicDec_system, u % 5, v % 5));
    SAME(0xda85fe90, UPDATED(atomicInc, u, v));
    SAME(0x8edac043, UPDATED(atomicDec, u, v));
    SAME(0x4c0046c2, UPDATED(atomicCAS, i % 2, j % 2, k));
    SAME(0x4c0046c2, UPDATED(atomicCAS_block, i % 2, j % 2, k));
    SAME(0x4c0046c2, UPDATED(atomicCAS_system, i % 2, j % 2, k));
    SAME(0x83899287, UPDATED(atomicCAS, u % 2, v % 2, w));
    SAME(0x83899287, UPDATED(atomicCAS_block, u % 2, v % 2, w));
    SAME(0x83899287, UPDATED(atomicCAS_system, u % 2, v % 2, w));
    SAME(0xb53adb39, UPDATED(atomicCAS, ul % 2, vl % 2, ul));
    SAME(0xb53adb39, UPDATED(atomicCAS_block, ul % 2, vl % 2, ul));
    SAME(0xb53adb39, UPDATED(atomicCAS_system, ul % 2, vl % 2, ul));
    SAME(0xfea6ba63, UPDATED(atomicCAS, Short(u % 2), Short(v % 2), Short(w)));
}

KERNEL(atomics_on_vectors) {
    INTEGERS;
    FLOATS;
    const float2 x2 = {normal(x), normal(y)}, y2 = {normal(y), normal(z)};
    const float4 x4 = {x2.x, x2.y, 1, 2}, y4 = {y2.x, 3, y2.y, x2.x};
    SAME(0x6c96762c, UPDATED(atomicAdd, as<__half>(u), as<__half>(v)));
    SAME(0x55024904, UPDATED(atomicAdd, as<__half2>(u), as<__half2>(v)));
    SAME(0x9f010ff4, UPDATED(atomicAdd, as<__nv_bfloat16>(u), as<__nv_bfloat16>(v)));
    SAME(0x9ec17ded, UPDATED(atomicAdd, as<__nv_bfloat162>(u), as<__nv_bfloat162>(v)));
    SAME(0x4b06a2c6, UPDATED(atomicAdd, x2, y2));
    SAME(0x4b06a2c6, UPDATED(atomicAdd_block, x2, y2));
    SAME(0x4b06a2c6, UPDATED(atomicAdd_system, x2, y2));
    SAME(0x4b622c1a, UPDATED(atomicAdd, x4, y4));
    SAME(0x4b622c1a, UPDATED(atomicAdd_block, x4, y4));
    SAME(0x4b622c1a, UPDATED(atomicAdd_system, x4, y4));
}

KERNEL(cache_hints) {
    INTEGERS;
    FLOATS;
    DOUBLES;
    SAME(0x3482eee5, MOVED(__stcg, __ldcg, char(i)));
    SAME(0x04822aeb, MOVED(__stcg, __ldcg, short(i)));
    SAME(0x4c211a91, MOVED(__stcg, __ldcg, i));
    SAME(0x4c211a91, MOVED(__stcg, __ldcg, u));
    SAME(0xcc17ae7a, MOVED(__stcg, __ldcg, l));
    SAME(0xcc17ae7a, MOVED(__stcg, __ldcg, ul));
    SAME(0xbeedecbf, MOVED(__stcg, __ldcg, x));
    SAME(0x8f27b2f9, MOVED(__stcg, __ldcg, dx));
    SAME(0x04822aeb, MOVED(__stcg, __ldcg, as<char2>(u)));
    SAME(0x4c211a91, MOVED(__stcg, __ldcg, as<uchar4>(u)));
    SAME(0xcc17ae7a, MOVED(__stcg, __ldcg, as<short4>(ul)));
    SAME(0xcc17ae7a, MOVED(__stcg, __ldcg, as<int2>(ul)));
    SAME(0xb5798766, MOVED(__stcg, __ldcg, make_uint4(u, v, w, 1)));
    SAME(0xce068ba5, MOVED(__stcg, __ldcg, make_float2(x, y)));
    SAME(0x2f821d6b, MOVED(__stcg, __ldcg, make_float4(x, y, z, 1)));
    SAME(0x6774e50f, MOVED(__stcg, __ldcg, make_longlong2(l, m)));
    SAME(0x957b2284, MOVED(__stcg, __ldcg, as<__half>(u)));
    SAME(0x918bfd22, MOVED(__stcg, __ldcg, as<__half2>(u)));
    SAME(0x8ece3ed0, MOVED(__stcg, __ldcg, as<__nv_bfloat16>(u)));
    SAME(0xdb0279b0, MOVED(__stcg, __ldcg, as<__nv_bfloat162>(u)));
    SAME(0x4c211a91, MOVED(__stwb, __ldca, u));
    SAME(0x2f821d6b, MOVED(__stwb, __ldca, make_float4(x, y, z, 1)));
    SAME(0x918bfd22, MOVED(__stwb, __ldca, as<__half2>(u)));
    SAME(0x4c211a91, MOVED(__stcs, __ldcs, u));
    SAME(0x2f821d6b, MOVED(__stcs, __ldcs, make_float4(x, y, z, 1)));
    SAME(0x918bfd22, MOVED(__stcs, __ldcs, as<__half2>(u)));
    SAME(0x4c211a91, MOVED(__stwt, __ldlu, u));
    SAME(0x2f821d6b, MOVED(__stwt, __ldlu, make_float4(x, y, z, 1)));
    SAME(0x918bfd22, MOVED(__stwt, __ldlu, as<__half2>(u)));
    SAME(0x4c211a91, MOVED(__stwt, __ldcv, u));
    SAME(0x2f821d6b, MOVED(__stwt, __ldcv, make_float4(x, y, z, 1)));
    SAME(0x918bfd22, MOVED(__stwt, __ldcv, as<__half2>(u)));
    SAME(0xccf11216, __ldg(&fixed[u % 2]));
}

KERNEL(address_spaces) {
    INTEGERS;
    __shared__ int shared[BLOCK_THREADS];
    int local = i;
    shared[threadIdx.x] = j;
    const int *places[] = {fixed, shared + threadIdx.x, &constant, &local};
    SAME(0x28a84c72, __isGlobal(places[u % 4]));
    SAME(0x593d9237, __isShared(places[u % 4]));
    SAME(0x9daac96f, __isConstant(places[u % 4]));
    SAME(0x5b936173, __isLocal(places[u % 4]));
    SAME(0x54f363bd, *(int *)__cvta_global_to_generic(__cvta_generic_to_global(places[0])));
    SAME(0x6ff60fd6, *(int *)__cvta_shared_to_generic(__cvta_generic_to_shared(places[1])));
    SAME(0xa7a4ae93, *(int *)__cvta_constant_to_generic(__cvta_generic_to_constant(places[2])));
    SAME(0x4c211a91, *(int *)__cvta_local_to_generic(__cvta_generic_to_local(places[3])));
    SAME(0x6ff60fd6,
         *(int *)__cvta_shared_to_generic(unsigned(__cvta_generic_to_shared(shared)) + 4 * threadIdx.x));
    SAME(0x927aa2ab, __cvta_generic_to_shared(shared + 5) - __cvta_generic_to_shared(shared));
}

int main() {
    return run(atomics) | run(atomics_on_vectors) | run(cache_hints) | run(address_spaces);
}
