// What the programs here share. Each prints the same when nvcc builds it for a real GPU.
#pragma once

#include <complex>
#include <cstdio>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>

typedef std::complex<double> Number;
typedef std::vector<Number> Numbers;

template <class T> Number widen(T x) {
    return double(x);
}
inline Number widen(__half x) {
    return __half2float(x);
}
inline Number widen(__nv_bfloat16 x) {
    return __bfloat162float(x);
}
inline Number widen(cuComplex x) {
    return {x.x, x.y};
}
inline Number widen(cuDoubleComplex x) {
    return {x.x, x.y};
}
template <class T> T narrow(Number x) {
    return T(float(x.real()));
}
template <> inline cuComplex narrow(Number x) {
    return {float(x.real()), float(x.imag())};
}
template <> inline cuDoubleComplex narrow(Number x) {
    return {x.real(), x.imag()};
}

// Small whole numbers on the device, so that sums of their products are exact in every type.
template <class T> struct Array {
    T *device;
    Numbers first;

    explicit Array(size_t count, bool is_set = true) : first(count) {
        static unsigned seed = 1;
        std::vector<T> values(count);
        for (size_t i = 0; i < count; i++) {
            seed = seed * 1103515245 + 12345;
            first[i] = widen(values[i] = narrow<T>({(seed >> 16) % 9 - 4.0, (seed >> 24) % 5 - 2.0}));
        }
        cudaMalloc(&device, count * sizeof(T));
        if (is_set)
            cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    Array(const Array &) = delete;
    ~Array() {
        cudaFree(device);
    }
    operator T *() const {
        return device;
    }
    Number operator()(size_t i) const {
        return first[i];
    }

    void expect(const char *name, int status, const Numbers &wanted, double tolerance = 0) const {
        std::vector<T> values(first.size());
        cudaMemcpy(values.data(), device, values.size() * sizeof(T), cudaMemcpyDeviceToHost);
        size_t wrong = 0;
        for (size_t i = 0; i < wanted.size(); i++)
            wrong += !(abs(widen(values[i]) - wanted[i]) <= tolerance);
        printf("%s: status %d, %zu wrong\n", name, status, wrong);
    }
};

#define SHOW(name, call) printf("%s: status %d\n", name, int(call))
