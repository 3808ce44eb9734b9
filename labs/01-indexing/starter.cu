// y[i] = a * x[i] + y[i], for every i below n.
__global__ void scale_add(const float *x, float *y, float a, int n) {
    int i = threadIdx.x; // TODO: find this thread's own element
    y[i] = a * x[i] + y[i];
}
