#include <algorithm>
#include <cassert>
#include <chrono>
#include <iostream>
#include <limits>
#include <memory>
#include <random>
#include <vector>

#include "check.cuh"

using namespace std;

__constant__ float weights[3] = {1, 2, 4};
__device__ int2 origin = {3, 4};
__device__ const char *const names[] = {"zero", "one"};

KERNEL(variables) {
    const int squares[] = {0, 1, 4, 9, 16};
    static const short steps[] = {5, 6, 7};
    CHECK(weights[one] == 2 && __ldg(&origin.y) == 4 && squares[2 + one] == 9 && steps[one] == 6);
    CHECK(names[one][2] == 'e' && "text"[one] == 'e');
}

KERNEL(vectors) {
    __shared__ float4 cells[64];
    int rank = threadIdx.y * 32 + threadIdx.x;
    cells[rank] = make_float4(rank, 1, 2, 3);
    float4 copy = cells[rank];
    CHECK(copy.x == rank && reinterpret_cast<float *>(cells)[4 * rank + 3] == 3 &&
          make_uchar3(1, 2, one).z == 1);
    CHECK(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(short2) == 4 && alignof(double2) == 16);
}

template <class Number> struct Complex {
    Number real, imaginary;
    __host__ __device__ Complex(Number real = 0, Number imaginary = 0) : real(real), imaginary(imaginary) {
    }
    __device__ Complex operator*(const Complex &other) const {
        return {real * other.real - imaginary * other.imaginary,
                real * other.imaginary + imaginary * other.real};
    }
};

template <int count, class Function> __device__ __noinline__ void repeat(Function function) {
#pragma unroll
    for (int i = 0; i < count; i++)
        function(i);
}

template <class Number, int power>
__global__ void __launch_bounds__(64) templates(Verdict *verdict, int one) {
    Complex<Number> product(1), unit[2] = {{0, Number(one)}};
    repeat<power>([&](int) { product = product * unit[0]; });
    CHECK(product.real == (power % 4 ? -1 : 1) && unit[one].real == 0);
    int values[4] = {};
    for (int &value : values)
        value += one;
    CHECK(values[3] == 1 && std::min(one, 4) == 1 && numeric_limits<Number>::max() > 1000);
    assert(one == 1);
}

typedef int (*Operation)(int, int);
static __device__ int add(int x, int y) {
    return x + y;
}
static __device__ int multiply(int x, int y) {
    return x * y;
}
static __device__ int twice(Operation operation, int x) {
    return operation(operation(x, x), x);
}
__device__ Operation operations[] = {add, multiply};

KERNEL(function_pointers) {
    bool is_odd = threadIdx.x % 2;
    CHECK(twice(is_odd ? add : multiply, 3 * one) == (is_odd ? 9 : 27));
    CHECK(operations[is_odd](5, 4 * one) == (is_odd ? 20 : 9) && operations[one] == multiply);
}

KERNEL(function_pointers_of_other_kinds) {
    Operation lambda = [](int x, int y) { return x - y; };
    void *untyped = (void *)multiply;
    Operation chosen = one ? lambda : add;
    CHECK(chosen(5, 3) == 2 && ((Operation)untyped)(5, 3) == 15 && add != chosen);
}

struct Dial {
    int value;
    __device__ int plain() {
        return value;
    }
    __device__ int doubled() {
        return 2 * value;
    }
    __device__ virtual int fixed() {
        return 5;
    }
};

KERNEL(pointers_to_members) {
    Dial dial;
    int Dial::*value = &Dial::value;
    int (Dial::*direct)() = one ? &Dial::doubled : &Dial::plain, (Dial::*dispatched)() = &Dial::fixed;
    dial.*value = 4;
    CHECK((dial.*direct)() == 8 && (dial.*dispatched)() == 5);
}

struct Figure {
    __device__ virtual ~Figure() {
    }
    __device__ virtual int area() const = 0;
    __device__ virtual void grow() {
    }
};
struct Square : Figure {
    int side = 2;
    __device__ int area() const override {
        return side * side;
    }
    __device__ void grow() override {
        side++;
    }
};
struct Doubled : Figure {
    Figure *part;
    __device__ int area() const override {
        return 2 * part->area();
    }
};

KERNEL(virtual_functions) {
    Square square;
    Doubled doubled;
    doubled.part = &square;
    Figure *figures[] = {&square, &doubled}, *figure = figures[threadIdx.x % 2];
    figure->grow();
    CHECK(figure->area() == (threadIdx.x % 2 ? 8 : 9));
}

int main() {
    vector<float> samples(16);
    mt19937 random(chrono::steady_clock::now().time_since_epoch().count());
    generate(samples.begin(), samples.end(), [&] { return sqrt(float(random() % 100)) + pow(2, 3); });
    dim3 blockDim(16, 16), gridDim(max(1, int(ceil(samples.size() / 16.0))));
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    cout << properties.name << ", warps of " << properties.warpSize << ", " << blockDim.x * gridDim.x << endl;
    return RUN(function_pointers) | RUN(virtual_functions) | RUN(variables) | RUN(vectors) |
           RUN((templates<float, 2>)) | RUN((templates<int, 4>));
}
