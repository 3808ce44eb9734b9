#define SAMPLES 48

// The variance of each of n sensors' samples. Sample k of sensor i is samples[k * n + i].
__global__ void variance(const float *samples, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0, squares = 0;
#pragma unroll 16
    for (int k = 0; k < SAMPLES; k++) {
        float sample = samples[k * n + i];
        sum += sample;
        squares += sample * sample;
    }
    float mean = sum / SAMPLES;
    out[i] = squares / SAMPLES - mean * mean;
}
