// y[i] = a * x[i] + y[i], for every i below n.
__global__ void scale_add(const float *x, float *y, float a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
