#define TILE 16

// c = a * b, for n x n matrices, in blocks of TILE x TILE. n need not be a multiple of TILE.
__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, column = blockIdx.x * blockDim.x + threadIdx.x;
    int y = threadIdx.y, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;
    // TODO: make the threads wait for each other, and then mend the edges
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
    }
    c[row * n + column] = sum;
}
