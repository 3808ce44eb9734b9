struct Node {
    Node *next;
    int value;
};

struct Padded {
    char tag;
    int value;
};

__device__ int counter = 5;
__device__ int *to_counter = &counter;
__constant__ int primes[3] = {2, 3, 5};
__constant__ const int *to_prime = &primes[2];

__global__ void keep(int **table, int *a) {
    table[0] = a;
}
__global__ void poke(int **table, long index) {
    table[0][index] = 42;
}
__global__ void poke_near(int **table, int index) {
    table[0][index] = 42;
}
__global__ void poke_far(int *a, int *b, long index) {
    a[index] = 1;
}
__global__ void peek(int **table, int *out) {
    out[0] = table[0][0];
}
__global__ void halo(const int *in, int *out) {
    int i = threadIdx.x;
    out[i] = in[i - 1] + in[i + 1];
}
__global__ void shift(int *from, int *to) {
    to[threadIdx.x] = from[threadIdx.x] + 1;
}
__global__ void spread(int **table) {
    table[blockIdx.x * blockDim.x + threadIdx.x][1] = 1;
}
__global__ void collide(int **table, int *a) {
    (blockIdx.x ? table[0] : a)[0] = blockIdx.x + 1;
}
__global__ void collide_afar(int **table) {
    table[blockIdx.x % 2][0] = blockIdx.x;
}
__global__ void keep_counter(int **table) {
    table[0] = &counter;
}
__global__ void keep_text(const char **table) {
    table[0] = "kept";
}
__global__ void print_text(const char **table) {
    printf("%s %s\n", table[0], "here");
}
__global__ void follow_variables(int *out) {
    out[0] = ++*to_counter + *to_prime;
    out[1] = to_counter == &counter;
}
__global__ void bump_next(const Node *head) {
    head->next->value++;
}
__global__ void pack(Padded **table) {
    Padded p;
    p.tag = 1;
    p.value = 2;
    table[0][threadIdx.x] = p;
}

__global__ void walk(Node *head, int *sum) {
    for (Node *node = head; node; node = node->next)
        *sum += node->value++;
}

__global__ void straddle(int *data, long first, int *sum) {
    data[first + threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    atomicAdd(sum, data[first + (threadIdx.x ^ 32)]);
}

__global__ void smear(int *data, long at) {
    data[at] = threadIdx.x;
}
__global__ void least(int *data) {
    atomicMin(&data[threadIdx.x], (int)blockIdx.x + 3);
}
