// Stirs element i for 1, 2, 4 or 8 times `rounds`, by i % 4.
// There are as many threads as elements, in blocks of 128.
__global__ void stir(const unsigned *in, unsigned *out, int rounds) {
    int t = threadIdx.x, first = blockIdx.x * 128;
    int i = first + t; // TODO: share out the elements so that a warp's lanes finish together
    unsigned value = in[i];
    int count = rounds << (i % 4);
    for (int k = 0; k < count; k++)
        value = (value ^ (value >> 15)) * 2654435761u + 1;
    out[i] = value;
}
