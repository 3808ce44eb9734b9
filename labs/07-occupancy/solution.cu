#define BLOCK 64

// Thread i starts at node i and follows `steps` links, at most 127.
// It reports the greatest distance between one node and the next.
__global__ void longest_jump(const int *next, int *out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int node = i, longest = 0;
    for (int k = 0; k < steps; k++) {
        int following = next[node];
        longest = max(longest, (int)abs(following - node));
        node = following;
    }
    out[i] = longest;
}
