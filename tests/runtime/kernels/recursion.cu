// Recursive device functions. A kernel without a parameter `fault` sets out[thread] to 1 if its recursion
// gave what a loop gives.
#include <stdio.h>

__device__ int thread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ long long fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ bool is_odd(unsigned n);
__device__ bool is_even(unsigned n) {
    return n == 0 || is_odd(n - 1);
}
__device__ bool is_odd(unsigned n) {
    return n != 0 && is_even(n - 1);
}

__device__ int sum_to(int n) {
    return n ? n + sum_to(n - 1) : 0;
}

// The last two go deeper than 1 KiB of frames could, but a GPU's compiler may make loops of them.
extern "C" __global__ void numbers(int *out) {
    int t = thread();
    long long a = 0, b = 1;
    for (int i = 0; i < t % 13; i++) {
        b += a;
        a = b - a;
    }
    out[t] = fibonacci(t % 13) == a && is_even(t + 600) == (t % 2 == 0) &&
             sum_to(t + 500) == (t + 500) * (t + 501) / 2;
}

__device__ void quicksort(int *values, int first, int last) {
    if (first >= last)
        return;
    int pivot = values[last], below = first;
    for (int i = first; i <= last; i++) {
        if (values[i] <= pivot) {
            int held = values[i];
            values[i] = values[below];
            values[below++] = held;
        }
    }
    quicksort(values, first, below - 2);
    quicksort(values, below, last);
}

// Each call has an array, which deeper calls fill.
__device__ void merge_sort(int *into, const int *from, int count) {
    if (count == 1) {
        *into = *from;
        return;
    }
    int halves[16], middle = count / 2;
    merge_sort(halves, from, middle);
    merge_sort(halves + middle, from + middle, count - middle);
    for (int i = 0, left = 0, right = middle; i < count; i++)
        into[i] =
            halves[right == count || (left < middle && halves[left] < halves[right]) ? left++ : right++];
}

extern "C" __global__ void sorts(int *out) {
    int t = thread(), quick[16], merged[16], is_right = 1;
    for (int i = 0; i < 16; i++)
        quick[i] = (i * (2 * t + 1) + t) % 16;
    merge_sort(merged, quick, 16);
    quicksort(quick, 0, 15);
    for (int i = 0; i < 16; i++)
        is_right &= quick[i] == i && merged[i] == i;
    out[t] = is_right;
}

struct Link {
    const Link *outer;
    int value;
};

// The deepest call reads a variable of every call around it, from a depth that differs between lanes.
__device__ int sum_of_chain(const Link *outer, int depth, int start) {
    Link own = {outer, depth};
    if (depth)
        return sum_of_chain(&own, depth - 1, start) * 2 - own.value;
    for (; start--; outer = outer->outer) {
    }
    return outer->value;
}

struct Ray {
    float weights[3];
    double length;
    char bounces;
};

__device__ float3 color(Ray ray) {
    if (!ray.bounces--)
        return {ray.weights[0], ray.weights[1], (float)ray.length};
    float tint = ray.weights[ray.bounces % 3] += 1;
    ray.length *= 2;
    float3 behind = color(ray);
    return {behind.x + tint, behind.y * 0.5f, behind.z + (float)ray.length};
}

extern "C" __global__ void frames(int *out) {
    int t = thread(), depth = 5 + t % 7, chain = 1 + t % 5;
    for (int i = 1; i <= depth; i++)
        chain = chain * 2 - i;
    float weights[3] = {1, 2, 3}, tints = 0, scale = 1, length = 1, lengths = 0;
    for (int i = depth; i--; scale *= 0.5f) {
        tints += weights[i % 3] += 1;
        lengths += length *= 2;
    }
    float3 seen = color({{1, 2, 3}, 1, (char)depth});
    out[t] = sum_of_chain(nullptr, depth, t % 5) == chain && seen.x == weights[0] + tints &&
             seen.y == weights[1] * scale && seen.z == length + lengths;
}

struct Node {
    __device__ virtual int value() const = 0;
};
struct Leaf : Node {
    int number;
    __device__ int value() const override {
        return number;
    }
};
struct Difference : Node {
    const Node *left, *right;
    __device__ int value() const override {
        return left->value() - right->value();
    }
};
struct Double : Node {
    const Node *only;
    __device__ int value() const override {
        return 2 * only->value();
    }
};

__device__ int on_even(int n);
__device__ int on_odd(int n);
__device__ int (*steps[2])(int) = {on_even, on_odd};
__device__ int on_even(int n) {
    return 1 + steps[n / 2 % 2](n / 2);
}
__device__ int on_odd(int n) {
    return n == 1 ? 0 : 1 + steps[0](3 * n + 1);
}

extern "C" __global__ void pointers(int *out) {
    int t = thread(), expected = t, count = 0;
    Leaf leaf;
    Difference differences[6];
    Double doubles[6];
    leaf.number = t;
    const Node *top = &leaf;
    for (int i = 0; i < 6; i++) {
        differences[i].left = &leaf;
        differences[i].right = doubles[i].only = top;
        top = t >> i & 1 ? (const Node *)&differences[i] : &doubles[i];
        expected = t >> i & 1 ? t - expected : 2 * expected;
    }
    for (int n = t + 1; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    out[t] = top->value() == expected && steps[(t + 1) % 2](t + 1) == count;
}

// Barriers on the way down and on the way up.
__device__ void scan(int *cells, int count) {
    if (count == 1)
        return;
    int t = threadIdx.x, *sums = cells + count;
    if (t < count / 2)
        sums[t] = cells[2 * t] + cells[2 * t + 1];
    __syncthreads();
    scan(sums, count / 2);
    if (t < count && t)
        cells[t] = t % 2 ? sums[t / 2] : sums[t / 2 - 1] + cells[t];
    __syncthreads();
}

// Lanes part for deeper calls, and must be together again for each shuffle.
__device__ int warp_sum(int value, int distance) {
    if (!distance)
        return value;
    int detour = threadIdx.x & distance ? fibonacci(distance / 2 + 1) : 0;
    int rest = warp_sum(value, distance / 2);
    return rest + __shfl_xor_sync(~0u, rest, distance) + (detour < 0);
}

extern "C" __global__ void together(int *out) {
    __shared__ int cells[128];
    int t = threadIdx.x;
    cells[t] = t;
    __syncthreads();
    scan(cells, 64);
    out[thread()] = cells[t] == t * (t + 1) / 2 && warp_sum(t % 32, 16) == 496;
}

// Not every GPU promises this, but ours does: the lanes of one call meet again within it.
__device__ bool meets(int depth, int own_depth) {
    unsigned before = __activemask();
    bool below = depth == own_depth || meets(depth + 1, own_depth);
    return (__activemask() == before) & below;
}

extern "C" __global__ void reconverges(int *out) {
    out[thread()] = meets(0, threadIdx.x);
}

__device__ void count_down(int n) {
    char name[] = "n";
    name[0] += n;
    if (n)
        count_down(n - 1);
    printf("%s=%d ", name, n);
}

extern "C" __global__ void prints(int *out) {
    count_down(*out = 3);
}

__device__ float nest(int n) {
    return n ? sqrtf(nest(n - 1) + 2) : 0; // deep call
}

extern "C" __global__ void overflow(int *out, int fault) {
    out[thread()] = nest(fault);
}

__device__ int hoard(int n, int at) {
    int table[64];
    for (int i = 0; i < 64; i++)
        table[i] = i + n;
    return n ? table[hoard(n - 1, at) % 64] : at; // large frame
}

extern "C" __global__ void large_frames(int *out, int fault) {
    out[thread()] = hoard(fault, thread());
}

__device__ int search(int n) {
    return n == -1 ? 0 : search(n + 2); // endless
}

extern "C" __global__ void endless(int *out, int fault) {
    out[thread()] = search(fault);
}

__device__ int poke(int *outer, int depth, int index) {
    int own[4] = {};
    if (depth)
        return poke(own, depth - 1, index) + own[3];
    return outer[index] = 1; // overrun
}

extern "C" __global__ void overrun(int *out, int fault) {
    out[thread()] = poke(out, 4, fault);
}

// What an earlier call at the same depth set does not count.
__device__ int pick(int depth, int index, bool sets_all) {
    int own[4], scalar;
    for (int i = 0; i < 3 + sets_all; i++)
        own[i] = i;
    if (sets_all || depth || index != 5)
        scalar = 1;
    if (depth)
        return pick(depth - 1, 0, true) + pick(depth - 1, index, false);
    return own[index % 4] + scalar;
}

extern "C" __global__ void unset(int *out, int fault) {
    out[thread()] = pick(3, fault, false);
}

__device__ int *leak(int depth, int *outer, int fault) {
    int own = depth, *given = fault ? &own : outer;
    if (!depth)
        return given;
    own = *leak(depth - 1, &own, fault); // late use
    return outer;
}

extern "C" __global__ void late_use(int *out, int fault) {
    leak(2, out, fault);
}

extern "C" __global__ void long_run(int *out, int fault) {
    do
        *out = fibonacci(fault ? 6 : 23);
    while (fault);
}
