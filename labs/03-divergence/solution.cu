// Stirs element i for 1, 2, 4 or 8 times `rounds`, by i % 4.
// There are as many threads as elements, in blocks of 128.
__global__ void stir(const unsigned *in, unsigned *out, int rounds) {
    int t = threadIdx.x, first = blockIdx.x * 128;
    int i = first + t % 32 * 4 + t / 32; // warp w takes the elements with i % 4 == w
    unsigned value = in[i];
    int count = rounds << (i % 4);
    for (int k = 0; k < count; k++)
        value = (value ^ (value >> 15)) * 2654435761u + 1;
    out[i] = value;
}
