// Adds up the digits of each number, written in `base`, which is a power of two from 2 to 256.
__global__ void digit_sum(const unsigned *in, unsigned *out, unsigned base) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = 0;
    for (unsigned rest = in[i]; rest > 0; rest /= base) // TODO: the recording shows what this costs
        sum += rest % base;
    out[i] = sum;
}
