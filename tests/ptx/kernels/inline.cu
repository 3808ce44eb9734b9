// Inline PTX. Each kernel runs as one block of 64 threads, and leaves in `wrong` the line of a check that
// failed. With nvcc this is a program that does the same on a GPU.
#define CHECK(condition) \
    if (!(condition))    \
    *wrong = __LINE__

__global__ void constraints(int *wrong) {
    unsigned short h = threadIdx.x;
    long long l = -1ll - threadIdx.x;
    float f;
    double d;
    asm("add.u16 %0, %0, %1;" : "+h"(h) : "h"((unsigned short)0xfff0));
    asm("shl.b64 %0, %0, %1;" : "+l"(l) : "n"(33));
    asm("fma.rn.f32 %0, %1, %1, 0f3F000000;" : "=f"(f) : "f"((float)threadIdx.x));
    asm("cvt.f64.f32 %0, %1;" : "=d"(d) : "f"(f));
    CHECK(h == (unsigned short)(threadIdx.x - 16));
    CHECK(l == (-1ll - threadIdx.x) * (1ll << 33));
    CHECK(d == threadIdx.x * threadIdx.x + 0.5);
}

__global__ void special_registers(int *wrong) {
    unsigned lane, below, x;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%lanemask_lt; mov.u32 %1, %tid.x;" : "=r"(below), "=r"(x));
    CHECK(lane == threadIdx.x % 32 && below == (1u << lane) - 1 && x == threadIdx.x);
}

__device__ int sum_below(int n) {
    int sum;
    asm("{\n\t.reg .pred %%p1;\n\t.reg .s32 %%r<2>;\n\tmov.s32 %0, 0; mov.s32 %%r1, 0;\n"
        "again:\n\tsetp.ge.s32 %%p1, %%r1, %1;\n\t@%%p1 bra done;\n"
        "add.s32 %0, %0, %%r1; add.s32 %%r1, %%r1, 1; bra again; // a comment\n"
        "done:\n}"
        : "=&r"(sum)
        : "r"(n));
    return sum;
}

__global__ void blocks_and_labels(int *wrong) {
    int n = threadIdx.x, chosen = 5;
    CHECK(sum_below(n) == n * (n - 1) / 2 && sum_below(4) == 6);
    asm volatile("{ .reg .pred odd;");
    asm volatile("setp.ne.u32 odd, %0, 0;" ::"r"(n & 1));
    asm volatile("@!odd mov.u32 %0, 9; }" : "+r"(chosen));
    CHECK(chosen == (n & 1 ? 5 : 9));
}

__global__ void carry_chain(int *wrong) {
    unsigned x[4] = {0xffffffe0u + threadIdx.x / 2, ~0u, ~0u, 7}, y = threadIdx.x;
    bool carries = x[0] + y < y;
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(x[0]) : "r"(y));
#pragma unroll
    for (int i = 1; i < 3; i++)
        asm volatile("addc.cc.u32 %0, %0, 0;" : "+r"(x[i]));
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(x[3]));
    CHECK(x[1] == (carries ? 0 : ~0u) && x[2] == x[1] && x[3] == 7 + carries);
}

__device__ float4 quads[64];

__global__ void vectors(int *wrong) {
    float x = threadIdx.x;
    float4 q;
    unsigned low, high;
    asm volatile("st.global.cs.v4.f32 [%0], {%1, %2, %1, %3};" ::"l"(quads + threadIdx.x), "f"(x), "f"(-x),
                 "f"(2.f)
                 : "memory");
    asm volatile("ld.global.L1::no_allocate.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(q.x), "=f"(q.y), "=f"(q.z), "=f"(q.w)
                 : "l"(quads + threadIdx.x)
                 : "memory");
    asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(1.0));
    CHECK(q.x == x && q.y == -x && q.z == x && q.w == 2 && low == 0 && high == 0x3ff00000);
}

__device__ unsigned shared_address(const void *pointer) {
    unsigned address;
    asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }"
        : "=r"(address)
        : "l"(pointer));
    return address;
}

template <int offset> __device__ int load_shared(unsigned address) {
    int value;
    asm volatile("ld.shared.s32 %0, [%1+%2];" : "=r"(value) : "r"(address), "n"(offset) : "memory");
    return value;
}

__global__ void shared_addresses(int *wrong) {
    __shared__ __align__(256) int first[64], second[64];
    __shared__ unsigned addresses[64];
    __shared__ int *pointers[64];
    int i = threadIdx.x;
    asm volatile("st.shared.s32 [%0], %1;" ::"r"(shared_address(first) + 4 * i), "r"(i) : "memory");
    second[i] = -i;
    pointers[i] = i & 1 ? &first[i] : &second[i];
    addresses[i] = shared_address(pointers[i]);
    asm volatile("bar.sync 0;" ::: "memory");
    int next = i ^ 1, wanted = next & 1 ? next : -next;
    CHECK(load_shared<8>(shared_address(second)) == -2 &&
          load_shared<-4>(shared_address(first + i + 1)) == i);
    CHECK(load_shared<0>(shared_address(first + i) ^ 4) == next);
    CHECK(load_shared<0>(addresses[next]) == wanted &&
          load_shared<0>(shared_address(pointers[next])) == wanted);
    int *back;
    asm("cvta.shared.u64 %0, %1;" : "=l"(back) : "l"((size_t)addresses[next]));
    CHECK(back == pointers[next]);
}

__global__ void warps(int *wrong) {
    int value = threadIdx.x, lane = threadIdx.x % 32;
    for (int step = 1; step < 32; step *= 2)
        asm volatile(
            "{ .reg .s32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0, -1; @p add.s32 %0, %0, r; }"
            : "+r"(value)
            : "r"(step));
    CHECK(value == (lane + 1) * (2 * (int)threadIdx.x - lane) / 2);
    if (lane & 1)
        value = __shfl_xor_sync(~0u, lane, 1);
    else
        asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1;" : "=r"(value) : "r"(lane));
    CHECK(value == (lane ^ 1));
}

#ifdef __NVCC__
#include <cstdio>

int main() {
    int *wrong;
    cudaMallocManaged(&wrong, sizeof *wrong);
    for (auto kernel :
         {constraints, special_registers, blocks_and_labels, carry_chain, vectors, shared_addresses, warps}) {
        *wrong = 0;
        kernel<<<1, 64>>>(wrong);
        int status = cudaDeviceSynchronize();
        printf("status %d, line %d\n", status, *wrong);
    }
}
#endif
