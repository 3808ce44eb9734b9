// Host code and kernels get the same bits from half precision, bfloat16 and floats of eight bits. A C++
// compiler builds this too, and then prints the same digest with no device.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <stdio.h>
#include <string.h>

enum { CASES = 4096, RESULTS = 24 };

template <class Value> __host__ __device__ unsigned bits_of(Value value) {
    unsigned bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// Every sign and exponent comes up, with ties among the fractions.
__host__ __device__ void compute(unsigned index, unsigned *out) {
    unsigned random = index * 2654435761u,
             bits = index << 20 | (index % 3 ? random >> 12 : random >> 20 << 12);
    float x;
    memcpy(&x, &bits, sizeof x);
    x = x == x ? x : 1.5f;
    long long integer = (long long)((unsigned long long)random << 32 | 1) >> index % 60;
    __half a = x, b = __ushort_as_half(random >> 16 & 0xfbff);
    __nv_bfloat16 c = x, d = __ushort_as_bfloat16(random >> 16 & 0xff7f);
    unsigned results[RESULTS] = {bits_of(a),
                                 bits_of(c),
                                 bits_of(__float2half_rz(x)),
                                 bits_of(__float2half_ru(x)),
                                 bits_of(__float2bfloat16_rd(x)),
                                 bits_of(__double2half(x * 1.0000001)),
                                 bits_of(__ll2bfloat16_rn(integer)),
                                 bits_of(__half(int(integer))),
                                 bits_of(__half2float(b)),
                                 bits_of(float(d)),
                                 bits_of(__half2int_rz(b)),
                                 bits_of(__bfloat162ushort_rz(d)),
                                 bits_of(a + b),
                                 bits_of(b * b),
                                 bits_of(c - d),
                                 bits_of(__hmax(a, b)),
                                 bits_of(__hmin(c, d)),
                                 a < b,
                                 bits_of(__hmul2(__half2(b, b), __floats2half2_rn(0.3f, -7))),
                                 bits_of((signed char)b),
                                 bits_of(__nv_fp8_e4m3(x)),
                                 bits_of(__nv_fp8_e5m2(double(x))),
                                 bits_of(float(__nv_fp8_e4m3(b))),
                                 bits_of(__nv_fp8_e4m3(int(integer)))};
    memcpy(out + index * RESULTS, results, sizeof results);
}

#ifdef __CUDACC__
__global__ void compute_all(unsigned *out) {
    compute(blockIdx.x * blockDim.x + threadIdx.x, out);
}
#endif

int main() {
    static unsigned ours[CASES * RESULTS], theirs[CASES * RESULTS];
    unsigned digest = 0, wrong = 0;
    for (unsigned index = 0; index < CASES; index++)
        compute(index, ours);
#ifdef __CUDACC__
    unsigned *out;
    cudaMalloc(&out, sizeof theirs);
    compute_all<<<CASES / 256, 256>>>(out);
    cudaMemcpy(theirs, out, sizeof theirs, cudaMemcpyDeviceToHost);
    cudaFree(out);
#else
    memcpy(theirs, ours, sizeof ours);
#endif
    for (unsigned i = 0; i < CASES * RESULTS; i++) {
        digest = digest * 31 + theirs[i];
        if (ours[i] != theirs[i] && wrong++ < 10)
            printf("case %u, result %u: %x on the host, %x on the device\n", i / RESULTS, i % RESULTS,
                   ours[i], theirs[i]);
    }
    printf("digest %x\n", digest);
    return wrong != 0;
}
