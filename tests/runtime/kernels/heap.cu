// Kernels that use the heap. The faulty ones take the number that makes them so, or leaves them right.
__global__ void own_blocks(int *out) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, count = 1 + id % 7, sum = 0;
    int *numbers = (int *)malloc(count * sizeof(int));
    for (int i = 0; i < count; i++)
        numbers[i] = id + i;
    for (int i = 0; i < count; i++)
        sum += numbers[i];
    free(numbers);
    out[id] = sum == count * id + count * (count - 1) / 2;
}

__global__ void addresses(unsigned long long *out) {
    for (int i = 0; i < blockIdx.x % 3; i++)
        free(malloc(100));
    out[blockIdx.x * blockDim.x + threadIdx.x] = (unsigned long long)malloc(24);
}

// Takes blocks of 1 MiB until there is no more, and one after freeing one.
__global__ void exhaust(int *out) {
    char *last = nullptr;
    for (char *block; (block = new char[1 << 20]); out[0]++)
        last = block;
    delete[] last;
    out[1] = malloc(1 << 20) != nullptr;
    out[2] = malloc(-1) == nullptr;
    free(nullptr);
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {
    }
    Shape *next;
};
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {
    }
    __device__ int area() const override {
        return side * side;
    }
};
__device__ int strips_destroyed;
struct Strip : Shape {
    int *length;
    __device__ Strip(int length) : length(new int(length)) {
    }
    __device__ int area() const override {
        return *length;
    }
    __device__ ~Strip() {
        delete length;
        atomicAdd(&strips_destroyed, 1);
    }
};

// With a heap of 16 bytes, and a count whose size in bytes wraps round to 4.
__global__ void failed_new(int *out, size_t count) {
    out[0] = new Square(2) == nullptr;
    out[1] = new int[count] == nullptr;
    out[2] = new int[5]() == nullptr;
}

struct alignas(64) Counted {
    int *count;
    __device__ ~Counted() {
        ++*count;
    }
};

// Such an array has its length before it.
__global__ void destructors(int *out, int count) {
    Counted *array = new Counted[count];
    for (int i = 0; i < count; i++)
        array[i].count = out;
    out[1] = (size_t)array % 64;
    delete[] array;
}

__global__ void make_shapes(Shape **shapes) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    shapes[id] = id % 2 ? (Shape *)new Square(id) : new Strip(id);
}

__global__ void measure_shapes(Shape **shapes, int *out) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    out[id] = shapes[id]->area(); // measure
}

__global__ void delete_shapes(Shape **shapes) {
    delete shapes[blockIdx.x * blockDim.x + threadIdx.x];
}

__global__ void count_destroyed(int *out) {
    *out = strips_destroyed;
}

__global__ void overrun(int *out, int index) {
    int *numbers = new int[4]();
    out[threadIdx.x] = numbers[index]; // overrun
}

__global__ void late_use(int *out, int is_late) {
    int *number = new int(5);
    if (is_late)
        delete number;          // early delete
    out[threadIdx.x] = *number; // late use
}

__global__ void free_twice(int *, int times) {
    void *block = malloc(8);
    for (int i = 0; i < times; i++)
        free(block); // free twice
}

__global__ void free_within(int *, int offset) {
    free((char *)malloc(8) + offset); // free within
}

__global__ void free_buffer(int *out, int is_buffer) {
    free(is_buffer ? out : malloc(4)); // free buffer
}

__global__ void unset(int *out, int index) {
    int *numbers = new int[2];
    numbers[0] = 1;
    out[threadIdx.x] = numbers[index]; // unset
}

__global__ void shared_block(int *out, int waits) {
    __shared__ int *numbers;
    if (threadIdx.x == 0)
        numbers = new int[blockDim.x]();
    __syncthreads();
    numbers[threadIdx.x] = threadIdx.x;
    if (waits)
        __syncthreads();
    out[threadIdx.x] = numbers[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0)
        delete[] numbers;
}
