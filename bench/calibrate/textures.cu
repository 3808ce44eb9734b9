// Times the texture unit, for the profile's settings and the figures in docs/textures.md.
//
//     nvcc -arch=sm_90 textures.cu -o textures && ./textures unit    # cycles, on a GPU
//     ./textures                                                     # whole kernels, on a GPU or from
//     simt-cc
#include <cstdio>
#include <cstring>
#include <initializer_list>

enum { SIDE = 2048 };

typedef cudaTextureObject_t Texture;

// Each of these reads one texel, in its own way. Integers come as the bits of x and y.
struct Sample {
    static const bool takes_integers = false;
    __device__ float operator()(Texture t, float x, float y) {
        return tex2D<float>(t, x, y);
    }
};

struct Fetch {
    static const bool takes_integers = true;
    __device__ float operator()(Texture t, float x, float) {
        return tex1Dfetch<float>(t, __float_as_int(x));
    }
};

template <class Read> __global__ void latency(Texture t, float *out) {
    float x = 0;
    for (int round = 0; round < 2; round++) {
        long long start = clock64();
        for (int i = 0; i < 256; i++)
            x = Read()(t, Read::takes_integers ? x : x + 0.3f, 0.3f);
        out[1] = x;
        out[0] = (clock64() - start) / 256.0f;
    }
}

// Cycles for each warp's read, where lanes lie `step` texels apart.
template <class Read> __global__ void rate(Texture t, float *out, int2 step) {
    float x = threadIdx.x % 32 * step.x + 0.75f, y = threadIdx.x % 32 * step.y + 0.75f, sum = 0;
    __syncthreads();
    long long start = clock64();
#pragma unroll 1
    for (int i = 0; i < 64; i++) {
        for (int j = i % 2; j < i % 2 + 8; j++)
            sum += Read()(t, Read::takes_integers ? __int_as_float((int)x + 32 * j) : x + 8 * j, y);
    }
    out[1 + threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        out[0] = (clock64() - start) / 512.0f / 32;
}

__global__ void copy(Texture t, float *out, int n, int way) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = x + 0.75f, v = y + 0.75f;
    out[y * n + x] = way == 1   ? tex2D<float>(t, v, u)
                     : way == 2 ? tex2D<float>(t, (u - n / 2) * 0.866f - (v - n / 2) * 0.5f + n / 2,
                                               (u - n / 2) * 0.5f + (v - n / 2) * 0.866f + n / 2)
                                : tex2D<float>(t, u, v);
}

__global__ void box(Texture t, float *out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int j = -2; j <= 2; j++) {
        for (int i = -2; i <= 2; i++)
            sum += tex2D<float>(t, x + i + 0.75f, y + j + 0.75f);
    }
    out[y * n + x] = sum;
}

__global__ void clear(cudaSurfaceObject_t surface, int way) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    surf2Dwrite(0.0f, surface, (way ? y : x) * 4, way ? x : y);
}

static float *out;

static Texture texture_of(cudaResourceDesc resource, bool is_linear) {
    cudaTextureDesc mode = {{cudaAddressModeClamp, cudaAddressModeClamp}, (cudaTextureFilterMode)is_linear};
    Texture texture;
    cudaCreateTextureObject(&texture, &resource, &mode, NULL);
    return texture;
}

static float result() {
    float value;
    cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

template <class Read> static void time_unit(const char *name, Texture t) {
    latency<Read><<<1, 1>>>(t, out);
    printf("%s: latency %.1f; rates", name, result());
    for (int2 step : {int2{1, 0}, int2{2, 0}, int2{4, 0}, int2{8, 0}, int2{0, 1}, int2{0, 4}}) {
        for (int i = 0; i < 2; i++)
            rate<Read><<<1, 1024>>>(t, out, step);
        printf(" %.1f", result());
    }
    printf("\n");
}

// After one launch to warm L2.
template <class Launch> static void time_launches(const char *name, int count, Launch launch) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    launch();
    cudaEventRecord(start);
    for (int i = 0; i < count; i++)
        launch();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float ms;
    cudaEventElapsedTime(&ms, start, end);
    printf(" %s %.1f", name, 1000 * ms / count);
}

static void time_kernels(cudaResourceDesc resource, dim3 block, int count) {
    bool is_array = resource.resType == cudaResourceTypeArray;
    Texture t = texture_of(resource, false);
    dim3 grid(SIDE / block.x, SIDE / block.y);
    printf("%s, blocks of %u x %u, in us:", is_array ? "array" : "pitched", block.x, block.y);
    for (int way = 0; way < 3; way++)
        time_launches(way == 1 ? "transpose"
                      : way    ? "rotate"
                               : "copy",
                      count, [&] { copy<<<grid, block>>>(t, out, SIDE, way); });
    time_launches("box", count, [&] { box<<<grid, block>>>(t, out, SIDE); });
    cudaSurfaceObject_t surface;
    for (int way = 0; is_array && way < 2 && !cudaCreateSurfaceObject(&surface, &resource); way++)
        time_launches(way ? "clear_columns" : "clear", count, [&] { clear<<<grid, block>>>(surface, way); });
    printf("\n");
}

int main(int argc, char **) {
    size_t row_bytes = SIDE * sizeof(float);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc array = {cudaResourceTypeArray}, pitched = {cudaResourceTypePitch2D},
                     linear = {cudaResourceTypeLinear};
    float *zeros;
    cudaMalloc(&out, SIDE * row_bytes);
    cudaMalloc(&zeros, SIDE * row_bytes);
    cudaMemset(zeros, 0, SIDE * row_bytes);
    cudaMallocArray(&array.res.array.array, &format, SIDE, SIDE, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(array.res.array.array, 0, 0, zeros, row_bytes, row_bytes, SIDE,
                        cudaMemcpyDeviceToDevice);
    pitched.res.pitch2D = {zeros, format, SIDE, SIDE, row_bytes};
    linear.res.linear = {zeros, format, SIDE * row_bytes};
    if (argc > 1) {
        time_unit<Fetch>("fetch", texture_of(linear, false));
        time_unit<Sample>("point", texture_of(array, false));
        time_unit<Sample>("linear", texture_of(array, true));
    }
    // Simulated times repeat, so one launch tells as much as ten.
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    int count = strstr(device.name, "simt") ? 1 : 10;
    for (int i = 0; argc == 1 && i < 4; i++)
        time_kernels(i < 2 ? array : pitched, i % 2 ? dim3(256) : dim3(16, 16), count);
    return cudaDeviceReset();
}
