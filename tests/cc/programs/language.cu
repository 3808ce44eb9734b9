// What the host and the device must agree on: the names of kernels, the bytes of arguments, and variables.
// It prints each check that fails, and is a program for nvcc --extended-lambda too.
#include <stdio.h>

#define CHECK(condition) (void)((condition) || printf("line %d: %s\n", __LINE__, #condition))

__device__ long result;

static long fetch() {
    long value = -1;
    CHECK(cudaGetLastError() == cudaSuccess);
    CHECK(cudaMemcpyFromSymbol(&value, result, sizeof value) == cudaSuccess);
    return value;
}

// Kernels

static __global__ void in_this_file(int x) {
    result = x;
}
namespace {
struct Hidden {
    int x;
};
__global__ void unnamed(Hidden hidden) {
    result = hidden.x;
}
} // namespace
namespace outer {
template <class Number, int factor> __global__ void scaled(Number x) {
    result = x * factor;
}
} // namespace outer
extern "C" __global__ void plain_c() {
    result = 5;
}
__global__ void overloaded(int) {
    result = 6;
}
__global__ void overloaded(float) {
    result = 7;
}
template <class Function> __global__ void apply(Function function) {
    result = function(10);
}
template <class... Numbers> __global__ void count(Numbers...) {
    result = sizeof...(Numbers);
}
__global__ void architecture() {
#ifdef __CUDA_ARCH__
    result = __CUDA_ARCH__;
#endif
}

// It launches before main.
static const long early = (in_this_file<<<1, 1>>>(99), fetch());

template <class Number> void add_in_template(Number more) {
    apply<<<1, 1>>>([=] __device__(int x) { return x + more; });
}

void check_kernels() {
    CHECK(early == 99);
    CHECK((unnamed<<<1, 1>>>({2}), fetch() == 2));
    CHECK((outer::scaled<short, 3><<<1, 1>>>(4), fetch() == 12));
    CHECK((plain_c<<<1, 1>>>(), fetch() == 5));
    CHECK((overloaded<<<1, 1>>>(1.f), fetch() == 7));
    CHECK((count<<<1, 1>>>('a', 2., 3), fetch() == 3));
    CHECK((architecture<<<1, 1>>>(), fetch() == 860));
    int offset = 1;
    auto on_host = [&] { return offset; };
    apply<<<1, 1>>>([=] __device__(int x) { return x + offset; });
    CHECK(fetch() == 10 + on_host());
    apply<<<1, 1>>>([] __host__ __device__(int x) { return 2 * x; });
    CHECK(fetch() == 20);
    CHECK((add_in_template(3L), fetch() == 13));
    void (*pointer)(int) = overloaded;
    CHECK((pointer<<<1, 1>>>(0), fetch() == 6));
    void *arguments[] = {&offset};
    CHECK((cudaLaunchKernel((void *)in_this_file, 1, 1, arguments, 0, 0), fetch() == 1));
}

// Arguments

struct Empty {};
struct Padded {
    char a;
    double b;
    bool c;
};
struct Referring : Empty {
    Empty nothing;
    const int &value;
    short extra;
};
struct Rows {
    int *rows[2];
    Padded tail;
};
union Either {
    struct {
        char tag;
        int *pointer;
    } tagged;
    unsigned char bytes[16];
};
struct Fields {
    unsigned low : 3, high : 20;
    int *unused;
};
struct alignas(64) Large {
    int values[500];
};
struct Copied {
    int x;
    __host__ __device__ Copied(int x) : x(x) {
    }
    __host__ __device__ Copied(const Copied &other) : x(other.x) {
    }
};
enum class Small : char { seven = 7 };

__global__ void scalars(bool a, char b, Empty, short c, double d, Small e, float4 f, decltype(nullptr),
                        char3 g) {
    result = a + b + c + d + int(e) + f.w + g.z;
}
__global__ void structs(Padded padded, Referring referring, Rows rows, Fields fields) {
    result = padded.a + padded.b + padded.c + referring.value + referring.extra + *rows.rows[1] +
             rows.tail.b + fields.low + fields.high;
}
__global__ void in_union(Either either) {
    result = 0;
    for (unsigned char byte : either.bytes)
        result += byte;
}
__global__ void large(char, const __grid_constant__ Large large, Copied copied) {
    result = large.values[499] + copied.x;
}
__global__ void by_reference(const int &x) {
    result = x;
}

void check_arguments() {
    int *numbers, given[] = {1000, 20000};
    cudaMalloc(&numbers, sizeof given);
    cudaMemcpy(numbers, given, sizeof given, cudaMemcpyHostToDevice);
    scalars<<<1, 1>>>(true, -2, {}, 30, 400, Small::seven, {0, 0, 0, 5000}, nullptr, {0, 0, 9});
    CHECK(fetch() == 5445);
    structs<<<1, 1>>>({1, 2, true}, {{}, {}, *numbers, 30}, {{nullptr, numbers + 1}, {0, 400, false}},
                      {5, 300000, nullptr});
    CHECK(fetch() == 321439);
    Either either;
    for (int i = 0; i < 16; i++)
        either.bytes[i] = i + 1;
    CHECK((in_union<<<1, 1>>>(either), fetch() == 136));
    Large many = {};
    many.values[499] = 40;
    CHECK((large<<<1, 1>>>('x', many, 2), fetch() == 42));
    CHECK((by_reference<<<1, 1>>>(numbers[1]), fetch() == 20000));
    cudaFree(numbers);
}

// Variables

__constant__ int table[3] = {1, 2, 3};
static __constant__ float in_file;
static __device__ int counter = 4;
namespace first {
__device__ int twin = 10;
}
namespace second {
__device__ int twin = 20;
}
__device__ int *pointing = &second::twin;
__constant__ const int fixed = 8;
namespace {
__device__ int nameless = 3;
}
__device__ char never_used[5] = "text";
template <class Number> __device__ Number of_type = 6;
__managed__ int shared_count = 7;
static __device__ __managed__ double shared_row[4];

__global__ void use_variables() {
    result = table[0] + table[2] + in_file + counter++ + first::twin + *pointing + of_type<short> + nameless;
    shared_row[3] = shared_count++;
}

template <class Value> Value value_of(const Value &symbol) {
    Value value = 0;
    CHECK(cudaMemcpyFromSymbol(&value, symbol, sizeof value) == cudaSuccess);
    return value;
}

void check_variables() {
    int hundred = 100;
    float thousand = 1000;
    char text[5] = "";
    cudaMemcpyToSymbol(table, &hundred, sizeof hundred, 2 * sizeof(int));
    cudaMemcpyToSymbol(in_file, &thousand, sizeof thousand);
    cudaMemcpyToSymbol(second::twin, &hundred, sizeof hundred);
    cudaMemcpyToSymbol(nameless, &hundred, sizeof hundred);
    CHECK(shared_count == 7);
    shared_count = 70;
    CHECK((use_variables<<<1, 1>>>(), fetch() == 1321));
    CHECK(shared_count == 71 && shared_row[3] == 70);
    CHECK(value_of(counter) == 5 && value_of(first::twin) == 10 && value_of(fixed) == 8 &&
          value_of(of_type<short>) == 6);
    CHECK(cudaMemcpyFromSymbol(text, never_used, sizeof text) == cudaSuccess && text[3] == 't');
    cudaDeviceReset();
    CHECK(value_of(counter) == 4 && shared_count == 7);
}

int main() {
#ifdef __CUDA_ARCH__
    CHECK(!"the host's pass has no architecture");
#endif
    int narrowed[] = {1.0 * max(1, 2)}; // an error in clang, and a warning in nvcc
    CHECK(*narrowed == 2 && rsqrtf(4) == 0.5f);
    check_kernels();
    check_arguments();
    check_variables();
    puts("done");
}
