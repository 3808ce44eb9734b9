// Variables that launches hand on to each other, with names and strings that look like LLVM's own words.
__device__ int count = 3, values[8] = {1, 2, 3};
__device__ int *cursor = values + 2;
__device__ const char *text = "a addrspace(4) spir_func PU3AS4 ; @count";
static __device__ float größe = 0.5f;
__constant__ int scale;
namespace other {
__device__ int count = 100;
}

__device__ __noinline__ int get_group_id(unsigned axis) {
    static int calls;
    return axis + ++calls;
}

// Were `count` not reset before each round on the device, this would soon write far out of bounds.
__global__ void PU3AS4_produce(int *out) {
    extern __shared__ int spare[];
    spare[0] = count += 1 << 28;
    out[count - (1 << 28) - 3] = spare[0];
    *cursor++ += 10 * scale;
    other::count += get_group_id(0);
    größe *= 3;
}

__global__ void consume(int *out) {
    int sum = 0;
    for (const char *letter = text; *letter; letter++)
        sum += *letter;
    out[1] = count, out[2] = values[2], out[3] = cursor - values, out[4] = other::count;
    out[5] = get_group_id(0), out[6] = größe * 2, out[7] = sum, out[8] = scale;
}
