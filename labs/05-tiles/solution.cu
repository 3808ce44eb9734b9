#define TILE 16

// c = a * b, for n x n matrices, in blocks of TILE x TILE. n need not be a multiple of TILE.
__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, column = blockIdx.x * blockDim.x + threadIdx.x;
    int y = threadIdx.y, row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        // Threads outside c stay, to load their share and to reach the barriers.
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads(); // the tiles are full
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads(); // nobody reads them any more
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}
