// A launch that is repeated gives what it would if it were simulated anew, whatever changes in between.
#include <cstdio>

enum { count = 1 << 16 };
__constant__ int scale = 1;

__global__ void apply(const int *in, int *out, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[2 * i] = in[i] * scale + offset;
    if (i == 0)
        printf("%d", out[0]);
}

__global__ void increment(int *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

static int read(const int *place) {
    int value;
    cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

int main() {
    int *in, *out, offset = 0, two = 2;
    cudaMalloc(&in, count * sizeof(int)), cudaMalloc(&out, 2 * count * sizeof(int));
    cudaMemset(in, 0, count * sizeof(int)), cudaMemset(out, 0, 2 * count * sizeof(int));
    auto repeat = [&] {
        for (int i = 0; i < 5; i++)
            apply<<<count / 256, 256>>>(in, out, offset);
        printf(" %d %d\n", read(out + 1), read(out + 2 * count - 2));
    };
    repeat();
    for (int i = 0; i < 5; i++)
        increment<<<count / 256, 256>>>(in);
    repeat();
    cudaMemcpyToSymbol(scale, &two, sizeof two);
    repeat();
    cudaMemcpy(out + 1, &two, sizeof two, cudaMemcpyHostToDevice);
    repeat();
    offset = 1;
    repeat();
    for (int i = 0; i < 6; i++) {
        cudaMemset(in, 0, count * sizeof(int));
        increment<<<count / 256, 256>>>(in);
        printf("%d", read(in + count - 1));
    }
    puts("");
    cudaFree(in), cudaFree(out);
}
