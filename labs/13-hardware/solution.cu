// Adds up the digits of each number, written in `base`, which is a power of two from 2 to 256.
__global__ void digit_sum(const unsigned *in, unsigned *out, unsigned base) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = 0, bits = 31 - __clz(base);
    for (unsigned rest = in[i]; rest > 0; rest >>= bits)
        sum += rest & (base - 1);
    out[i] = sum;
}
