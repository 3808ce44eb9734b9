struct View {
    int count;
    float *data;
};

__global__ void twice(View view) {
    if (threadIdx.x < view.count)
        view.data[threadIdx.x] *= 2;
}
