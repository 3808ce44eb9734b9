#define TILE 32

// Turns rows into columns, in blocks of TILE x TILE. Both sizes are multiples of TILE.
__global__ void transpose(const float *in, float *out, int width, int height) {
    __shared__ float tile[TILE][TILE + 1]; // each row starts one bank further on
    int x = threadIdx.x, left = blockIdx.x * TILE;
    int y = threadIdx.y, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * width + left + x];
    __syncthreads();
    out[(left + y) * height + top + x] = tile[x][y];
}
