#include "common.cuh"

#include <cublasLt.h>
#include <cublas_v2.h>

static cublasHandle_t h;
static const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
enum { m = 8, n = 12, k = 16, ld = 20, room = ld * ld };

static Number element(const Numbers &matrix, size_t first, cublasOperation_t op, int row, int column) {
    Number x = matrix[first + (op == N ? row + column * ld : column + row * ld)];
    return op == C ? conj(x) : x;
}

// What a batch of products leaves in C. A's members are `a_step` apart.
static Numbers product(cublasOperation_t op_a, cublasOperation_t op_b, Number alpha, const Numbers &a,
                       const Numbers &b, Number beta, Numbers c, int a_step = room) {
    for (size_t member = 0; member < c.size() / room; member++)
        for (int i = 0; i < m; i++)
            for (int j = 0; j < n; j++) {
                Number &sum = c[member * room + i + j * ld] *= beta;
                for (int l = 0; l < k; l++)
                    sum += alpha * element(a, member * a_step, op_a, i, l) *
                           element(b, member * room, op_b, l, j);
            }
    return c;
}

template <class Type, class Call>
void gemm(const char *name, Call call, cublasOperation_t op_a, cublasOperation_t op_b) {
    Array<Type> a(room), b(room), c(room);
    Type alpha = narrow<Type>({2, 1}), beta = narrow<Type>({-1, 1});
    c.expect(name, call(h, op_a, op_b, m, n, k, &alpha, a, ld, b, ld, &beta, c, ld),
             product(op_a, op_b, widen(alpha), a.first, b.first, widen(beta), c.first));
}

template <class In, class Out, class Scale, class Compute>
void gemm_ex(const char *name, cudaDataType in, cudaDataType out, Compute compute) {
    Array<In> a(room), b(room);
    Array<Out> c(room);
    Scale alpha = narrow<Scale>(1), beta = narrow<Scale>(2);
    c.expect(name,
             cublasGemmEx(h, T, N, m, n, k, &alpha, a, in, ld, b, in, ld, &beta, c, out, ld, compute,
                          CUBLAS_GEMM_DEFAULT),
             product(T, N, 1, a.first, b.first, 2, c.first));
}

static void batches() {
    Array<float> a(3 * room), b(3 * room), c(3 * room), d(3 * room);
    float one = 1, zero = 0;
    c.expect("strided, with one A",
             cublasSgemmStridedBatched(h, N, T, m, n, k, &one, a, ld, 0, b, ld, room, &one, c, ld, room, 3),
             product(N, T, 1, a.first, b.first, 1, c.first, 0));
    float *members[9], **list;
    for (int i = 0; i < 3; i++)
        members[2 - i] = a + i * room, members[5 - i] = b + i * room, members[8 - i] = d + i * room;
    cudaMalloc(&list, sizeof members);
    cudaMemcpy(list, members, sizeof members, cudaMemcpyHostToDevice);
    d.expect("listed",
             cublasSgemmBatched(h, N, N, m, n, k, &one, list, ld, list + 3, ld, &zero, list + 6, ld, 3),
             product(N, N, 1, a.first, b.first, 0, d.first));
    cudaFree(list);
}

static void other_products() {
    Array<float> a(room), x(40), y(40), b(room), fresh(m * n, false);
    float alpha = 2, beta = 3, zero = 0;
    Numbers wanted = y.first;
    for (int j = 0; j < n; j++) {
        wanted[2 * j] *= beta;
        for (int i = 0; i < m; i++)
            wanted[2 * j] += 2.0 * a(i + j * ld) * x(3 * (m - 1 - i));
    }
    y.expect("gemv with steps", cublasSgemv(h, T, m, n, &alpha, a, ld, x, -3, &beta, y, 2), wanted);

    wanted.assign(m * n, 0);
    for (int i = 0; i < m * n; i++)
        wanted[i] = 2.0 * a(i / m + i % m * ld);
    fresh.expect("geam transposes", cublasSgeam(h, T, N, m, n, &alpha, a, ld, &zero, nullptr, m, fresh, m),
                 wanted);

    wanted = b.first;
    for (int i = 0; i < m * n; i++)
        wanted[i % m + i / m * ld] += 2.0 * x(i % m) * a(i / m * 2);
    b.expect("ger", cublasSger(h, m, n, &alpha, x, 1, a, 2, b, ld), wanted);
}

static void vectors() {
    Array<float> x(30), y(30), z(30, false), result(1, false);
    Array<cuDoubleComplex> p(10), q(10);
    float sum, norm, dot, two = 2, zero = 0, one = 1;
    int most, least;
    cuDoubleComplex plain, conjugated;
    cublasSasum(h, 10, x, 3, &sum), cublasSnrm2(h, 30, x, 1, &norm), cublasSdot(h, 10, x, 2, y, -1, &dot);
    cublasIsamax(h, 30, x, 1, &most), cublasIsamin(h, 30, x, 1, &least);
    cublasZdotu(h, 10, p, 1, q, 1, &plain), cublasZdotc(h, 10, p, 1, q, 1, &conjugated);
    printf("asum %g, nrm2 %.4f, dot %g, amax %d, amin %d, dotu %g %g, dotc %g %g\n", sum, norm, dot, most,
           least, plain.x, plain.y, conjugated.x, conjugated.y);
    cublasSdot(h, 0, x, 1, y, 1, &dot), cublasIsamax(h, 5, x, -1, &most), cublasIzamax(h, 10, p, 1, &least);
    printf("empty: dot %g, amax %d; complex amax %d\n", dot, most, least);

    Numbers wanted(30);
    for (int i = 0; i < 30; i++)
        wanted[i] = -2.0 * (x(i) + 2.0 * y(29 - i));
    cublasScopy(h, 30, x, 1, z, 1), cublasSaxpy(h, 30, &two, y, -1, z, 1), cublasSscal(h, 30, &two, z, 1);
    cublasSswap(h, 30, z, 1, x, 1);
    y.expect("copy, axpy, scal, swap and rot", cublasSrot(h, 30, x, 1, y, 1, &zero, &one), wanted);

    Number squares = 0;
    for (Number value : wanted)
        squares += value * value;
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    result.expect("a result on the device", cublasSdot(h, 30, y, 1, y, 1, result), {squares});
    for (Number &value : wanted)
        value *= squares;
    y.expect("a scale on the device", cublasSscal(h, 30, result, y, 1), wanted);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);

    float host[6] = {1, 2, 3, 4, 5, 6}, back[4];
    cublasSetMatrix(2, 2, sizeof(float), host, 3, z, 4),
        cublasSetVector(2, sizeof(float), host + 2, 3, z + 2, 4);
    cublasGetVector(4, sizeof(float), z, 2, back, 1);
    printf("copies: %g %g %g %g\n", back[0], back[1], back[2], back[3]);
}

static void light(const char *name, cublasLtEpilogue_t epilogue) {
    Array<float> a(room), b(room), c(room), d(room), bias(m);
    cublasLtMatmulDesc_t descriptor;
    cublasLtMatrixLayoutOpaque_t layouts[3];
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t best;
    cublasLtMatmulDescCreate(&descriptor, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatmulDescSetAttribute(descriptor, CUBLASLT_MATMUL_DESC_TRANSA, &T, sizeof T);
    cublasLtMatmulDescSetAttribute(descriptor, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
    if (epilogue & CUBLASLT_EPILOGUE_BIAS)
        cublasLtMatmulDescSetAttribute(descriptor, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.device,
                                       sizeof bias.device);
    cublasLtMatrixLayoutInit(&layouts[0], CUDA_R_32F, k, m, ld);
    cublasLtMatrixLayoutInit(&layouts[1], CUDA_R_32F, k, n, ld);
    cublasLtMatrixLayoutInit(&layouts[2], CUDA_R_32F, m, n, ld);
    cublasLtMatmulPreferenceCreate(&preference);
    int found = 0;
    cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t(h), descriptor, layouts, layouts + 1, layouts + 2,
                                   layouts + 2, preference, 1, &best, &found);

    float alpha = 0.125, beta = 1;
    Numbers sums = product(T, N, alpha, a.first, b.first, beta, c.first), wanted = d.first;
    for (int i = 0; i < m * n; i++) {
        double x =
            real(sums[i % m + i / m * ld]) + (epilogue & CUBLASLT_EPILOGUE_BIAS ? real(bias(i % m)) : 0);
        wanted[i % m + i / m * ld] = epilogue & CUBLASLT_EPILOGUE_RELU   ? fmax(x, 0)
                                     : epilogue & CUBLASLT_EPILOGUE_GELU ? x * erfc(-x / sqrt(2)) / 2
                                                                         : x;
    }
    d.expect(name,
             !found + cublasLtMatmul(cublasLtHandle_t(h), descriptor, &alpha, a, layouts, b, layouts + 1,
                                     &beta, c, layouts + 2, d, layouts + 2, &best.algo, nullptr, 0, 0),
             wanted, 2e-3);
    cublasLtMatmulPreferenceDestroy(preference), cublasLtMatmulDescDestroy(descriptor);
}

static void mistakes() {
    Array<float> a(room);
    float one = 1;
    SHOW("no handle", cublasSscal(nullptr, 4, &one, a, 1));
    SHOW("a negative size", cublasSgemm(h, N, N, -1, n, k, &one, a, ld, a, ld, &one, a, ld));
    SHOW("a short leading dimension", cublasSgemm(h, T, N, m, n, k, &one, a, m, a, ld, &one, a, ld));
    SHOW("no rows", cublasSgemm(h, N, N, 0, n, k, &one, nullptr, ld, nullptr, ld, &one, nullptr, ld));
    SHOW("no increment", cublasSgemv(h, N, m, n, &one, a, ld, a, 0, &one, a, 1));
    SHOW("unlike types", cublasGemmEx(h, N, N, m, n, k, &one, a, CUDA_R_16F, ld, a, CUDA_R_32F, ld, &one, a,
                                      CUDA_R_32F, ld, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    puts(cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE));
}

int main() {
    cublasCreate(&h);
    gemm<float>("Sgemm", cublasSgemm, N, N);
    gemm<double>("Dgemm", cublasDgemm_v2, T, N);
    gemm<cuComplex>("Cgemm", cublasCgemm, C, T);
    gemm<cuDoubleComplex>("Zgemm", cublasZgemm, N, C);
    gemm<__half>("Hgemm", cublasHgemm, N, T);
    gemm_ex<__half, float, float>("halves to floats", CUDA_R_16F, CUDA_R_32F, CUDA_R_32F);
    gemm_ex<__half, __half, __half>("halves", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    gemm_ex<__nv_bfloat16, __nv_bfloat16, float>("bfloats", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
    gemm_ex<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    gemm_ex<signed char, int, int>("bytes", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    batches();
    other_products();
    vectors();
    light("Lt", CUBLASLT_EPILOGUE_DEFAULT);
    light("Lt with a bias and ReLU", CUBLASLT_EPILOGUE_RELU_BIAS);
    light("Lt with GELU", CUBLASLT_EPILOGUE_GELU);
    mistakes();
    cublasDestroy(h);
}
