// Each bug that the first argument names is on the line that ends with that word.
#include <cstring>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

int main(int, char **arguments) {
    auto is = [&](const char *name) { return !strcmp(arguments[1], name); };
    float *a, *c, *fresh, on_host[64] = {}, one = 1, zero = 0, sum;
    cudaMalloc(&a, sizeof on_host), cudaMalloc(&c, sizeof on_host), cudaMalloc(&fresh, sizeof on_host);
    cudaMemset(a, 0, sizeof on_host);
    cublasHandle_t h;
    curandGenerator_t g;
    cufftHandle plan;
    cudaStream_t stream;
    cublasCreate(&h), curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT),
        cufftPlan1d(&plan, 32, CUFFT_C2C, 1);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    const cublasOperation_t N = CUBLAS_OP_N;

    cublasSgemm(h, N, N, 8, 8, 8, &one, a, 8, a, 8, is("unset") ? &one : &zero, c, 8); // unset
    cublasSasum(h, 64, is("host") ? on_host : c, 1, &sum);                             // host
    curandGenerateUniform(g, fresh, 64 + is("overrun"));                               // overrun
    cufftSetStream(plan, is("race") ? stream : 0);
    cufftExecC2C(plan, (cufftComplex *)fresh, (cufftComplex *)c, CUFFT_FORWARD); // race
    if (is("lacking"))
        return cublasStrsv(h, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_UNIT, 8, a, 8, c, 1);

    cudaDeviceSynchronize();
    cublasDestroy(h), curandDestroyGenerator(g), cufftDestroy(plan), cudaStreamDestroy(stream);
    cudaFree(a), cudaFree(c), cudaFree(fresh);
}
