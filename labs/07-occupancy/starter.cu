#define BLOCK 64

// Thread i starts at node i and follows `steps` links, at most 127.
// It reports the greatest distance between one node and the next.
__global__ void longest_jump(const int *next, int *out, int steps) {
    __shared__ int path[128][BLOCK]; // TODO: this leaves room for very few blocks
    int i = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.x;
    path[0][t] = i;
    for (int k = 0; k < steps; k++)
        path[k + 1][t] = next[path[k][t]];
    int longest = 0;
    for (int k = 0; k < steps; k++)
        longest = max(longest, (int)abs(path[k + 1][t] - path[k][t]));
    out[i] = longest;
}
