#include "common.cuh"

#include <curand.h>
#include <curand_kernel.h>
#include <nvtx3/nvToolsExt.h>

// Enough that every subsequence has a second turn.
enum { count = 3 * 90000 };

template <class T, class Call> std::vector<T> draw(size_t size, Call call) {
    Array<T> out(size, false);
    std::vector<T> numbers(size);
    if (int status = call(out.device, size))
        printf("status %d\n", status);
    cudaMemcpy(numbers.data(), out, size * sizeof(T), cudaMemcpyDeviceToHost);
    return numbers;
}
#define DRAW(T, call, size, ...) \
    draw<T>(size, [&](T *out, size_t n) { return call(g, out, n, ##__VA_ARGS__); })

template <class T> void show_bits(const char *name, const std::vector<T> &numbers) {
    unsigned digest = 0;
    for (size_t i = 0; i < numbers.size() * sizeof(T); i++)
        digest = digest * 31 + ((const unsigned char *)numbers.data())[i];
    printf(" %s %08x", name, digest);
}

// Normal numbers pass through functions whose last bits differ.
template <class T> void show_roughly(const char *name, const std::vector<T> &numbers) {
    printf(" %s %.3f %.3f", name, numbers[1], numbers.back());
}

static void sequence(const char *name, curandRngType_t type) {
    curandGenerator_t g;
    curandCreateGenerator(&g, type);
    if (type < CURAND_RNG_QUASI_DEFAULT)
        curandSetPseudoRandomGeneratorSeed(g, 0x123456789abc);
    else
        curandSetQuasiRandomGeneratorDimensions(g, 50);
    printf("%s:", name);
    if (type == CURAND_RNG_QUASI_SOBOL64)
        show_bits("bits", DRAW(unsigned long long, curandGenerateLongLong, count));
    else
        show_bits("bits", DRAW(unsigned, curandGenerate, count));
    show_bits("uniform", DRAW(float, curandGenerateUniform, 5000));
    curandSetGeneratorOffset(g, 1000003);
    show_bits("at an offset", DRAW(float, curandGenerateUniform, 5000));
    curandSetGeneratorOffset(g, 0);
    show_bits("double", DRAW(double, curandGenerateUniformDouble, 10000));
    curandSetGeneratorOffset(g, 0);
    show_roughly("normal", DRAW(float, curandGenerateNormal, 10000, 1, 2));
    curandSetGeneratorOffset(g, 0);
    show_roughly("log-normal", DRAW(double, curandGenerateLogNormalDouble, 10000, 0, 0.5));
    puts("");
    curandDestroyGenerator(g);
}

template <class T>
void moments(const char *name, const std::vector<T> &numbers, double mean, double variance) {
    double sum = 0, squares = 0;
    for (T x : numbers)
        sum += x - mean, squares += (x - mean) * (x - mean);
    bool is_right = fabs(sum / numbers.size()) < 0.03 * sqrt(variance) &&
                    fabs(squares / numbers.size() / variance - 1) < 0.05;
    printf("%s: %s\n", name, is_right ? "as it should be" : "wrong");
}

static void distributions() {
    curandGenerator_t g;
    curandCreateGenerator(&g, CURAND_RNG_PSEUDO_MTGP32);
    moments("a twister", DRAW(float, curandGenerateUniform, 20000), 0.5, 1 / 12.0);
    moments("Poisson of 0.7", DRAW(unsigned, curandGeneratePoisson, 20000, 0.7), 0.7, 0.7);
    moments("Poisson of 900", DRAW(unsigned, curandGeneratePoisson, 20000, 900), 900, 900);
    curandDestroyGenerator(g);
    curandCreateGenerator(&g, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
    curandSetQuasiRandomGeneratorDimensions(g, 200);
    moments("scrambled Sobol", DRAW(double, curandGenerateNormalDouble, 200 * 128, 3, 2), 3, 4);
    curandDestroyGenerator(g);
}

template <class State> __device__ void use(State *state, double *out) {
    out[0] = curand(state), out[1] = curand_uniform(state), out[2] = curand_uniform_double(state);
    out[3] = curand_normal(state), out[4] = curand_normal_double(state);
}

__global__ void in_kernels(unsigned *vectors_32, unsigned long long *vectors_64, double *out) {
    curandStateMRG32k3a mrg;
    curandStateSobol32 sobol_32;
    curandStateScrambledSobol64 sobol_64;
    curand_init(77, 5, 1001, &mrg), use(&mrg, out);
    curand_init(vectors_32, 1001, &sobol_32), use(&sobol_32, out + 5);
    curand_init(vectors_64, 0x123456789abcdefull, 1001, &sobol_64), use(&sobol_64, out + 10);
}

static void kernels() {
    curandDirectionVectors32_t *all_32;
    curandDirectionVectors64_t *all_64;
    curandGetDirectionVectors32(&all_32, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    curandGetDirectionVectors64(&all_64, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    Array<unsigned> vectors_32(32, false);
    Array<unsigned long long> vectors_64(64, false);
    cudaMemcpy(vectors_32, all_32[52], sizeof *all_32, cudaMemcpyHostToDevice);
    cudaMemcpy(vectors_64, all_64[7], sizeof *all_64, cudaMemcpyHostToDevice);
    auto x = draw<double>(
        15, [&](double *out, size_t) { return in_kernels<<<1, 1>>>(vectors_32, vectors_64, out), 0; });
    for (int i = 0; i < 15; i += 5)
        printf("in a kernel: %.0f %.7f %.14f %.3f %.9f\n", x[i], x[i + 1], x[i + 2], x[i + 3], x[i + 4]);
}

int main() {
    nvtxRangePushA("sequences");
    sequence("XORWOW", CURAND_RNG_PSEUDO_DEFAULT);
    sequence("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A);
    sequence("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10);
    sequence("Sobol32", CURAND_RNG_QUASI_SOBOL32);
    sequence("Sobol64", CURAND_RNG_QUASI_SOBOL64);
    nvtxRangePop();
    distributions();
    kernels();

    curandGenerator_t g;
    float numbers[3];
    curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_XORWOW);
    SHOW("an odd count of normal numbers", curandGenerateNormal(g, numbers, 3, 0, 1));
    SHOW("dimensions", curandSetQuasiRandomGeneratorDimensions(g, 2));
    curandGenerateUniform(g, numbers, 3);
    printf("on the host: %.7f %.7f\n", numbers[0], numbers[2]);
    curandDestroyGenerator(g);
}
