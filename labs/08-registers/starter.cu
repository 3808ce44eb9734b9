#define SAMPLES 48

// The variance of each of n sensors' samples. Sample k of sensor i is samples[k * n + i].
__global__ void variance(const float *samples, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float kept[SAMPLES]; // TODO: these do not fit in 32 registers
    float sum = 0, squares = 0;
#pragma unroll
    for (int k = 0; k < SAMPLES; k++) {
        kept[k] = samples[k * n + i];
        sum += kept[k];
    }
    float mean = sum / SAMPLES;
#pragma unroll
    for (int k = 0; k < SAMPLES; k++)
        squares += (kept[k] - mean) * (kept[k] - mean);
    out[i] = squares / SAMPLES;
}
