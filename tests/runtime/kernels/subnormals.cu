// in[0] is subnormal, and in[1] is 1. Each result is 1 where a subnormal number was kept.
__global__ void arithmetic(const float *in, int *out) {
    float tiny = in[0], one = in[1], known = 1e-40f, small = one * 1e-30f;
    float results[] = {tiny + tiny,           tiny - 0 * one,      tiny * one,      small * 1e-10f,
                       fmaf(tiny, one, tiny), small / 1e10f,       tiny * 1e30f,    known * 1,
                       sqrtf(tiny),           fmaxf(tiny, -one),   expf(-95 * one), float(one * 1e-40),
                       ceilf(tiny),           __fmul_rz(tiny, one)};
    for (float result : results)
        *out++ = __float_as_int(result) != 0;
    *out++ = tiny > 0;
    *out++ = known > 0;
    *out++ = __double_as_longlong(tiny) != 0;
    *out++ = __double_as_longlong(known) != 0;
}

// Moves, doubles and the program's own PTX keep them whatever the options.
__global__ void unaffected(const float *in, int *out) {
    float sum;
    asm("add.f32 %0, %1, %1;" : "=f"(sum) : "f"(in[0]));
    out[0] = __float_as_int(sum) != 0;
    out[1] = __float_as_int(in[1] > 0 ? in[0] : 0) != 0;
    out[2] = double(in[1]) * 1e-310 > 0;
}

__global__ void sums(const float *in, float *total, int *out) {
    __shared__ float shared_total;
    shared_total = 0;
    atomicAdd(&shared_total, in[0]);
    atomicAdd(total, in[0]);
    out[0] = __float_as_int(shared_total) != 0;
    out[1] = __float_as_int(*total) != 0;
}
