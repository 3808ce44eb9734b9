// Launches whose data holds pointers: in a struct that is passed by value, and in device memory. With an
// argument, the last launch overruns its buffer.
#include <stdio.h>

struct Row {
    int length;
    float *values;
};
struct Scale {
    char unused;
    float factor;
};

__global__ void fill(Row row, Scale scale) {
    row.values[threadIdx.x] = threadIdx.x * scale.factor + BIAS;
}

__global__ void sum(const Row *rows, float *total) {
    float sum = 0;
    for (int i = 0; i < rows->length; i++)
        sum += rows->values[i]; // quoted
    *total = sum;
}

int main(int count, char **) {
    Row row = {8}, *rows;
    float *total, result = 0;
    cudaMalloc(&row.values, row.length * sizeof(float));
    cudaMalloc(&rows, sizeof row);
    cudaMalloc(&total, sizeof *total);
    for (int i = 1; i <= 3; i++)
        fill<<<1, row.length>>>(row, {0, 0.5f * i});
    row.length += count - 1;
    cudaMemcpy(rows, &row, sizeof row, cudaMemcpyHostToDevice);
    sum<<<1, 1>>>(rows, total);
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
    printf("%g\n", result);
    cudaFree(row.values), cudaFree(rows), cudaFree(total);
}
