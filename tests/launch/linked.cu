struct Node {
    int value;
    float weight;
    Node *next;
};
struct Scene {
    int n;
    float *pixels;
};
struct Point {
    float x, y;
};
struct Camera {
    Point at;
    unsigned char zoom;
    short history[2];
};
struct Graph {
    struct Edge {
        int to;
        double length;
    } * edges;
};

__constant__ Scene scene;
__device__ int counts[4];

__global__ void halo(const int *in, int *out) {
    int i = threadIdx.x;
    out[i] = in[i - 1] + in[i + 1];
}

__global__ void walk(Node *head, int *sum) {
    for (Node *node = head; node; node = node->next)
        *sum += node->value;
}

__global__ void chain(Node *nodes) {
    nodes[threadIdx.x].next = threadIdx.x + 1 < blockDim.x ? nodes + threadIdx.x + 1 : nullptr;
}

__global__ void paint() {
    if (threadIdx.x < scene.n)
        scene.pixels[threadIdx.x] = 1;
}

__global__ void paint_given(Scene given, float colour) {
    if (threadIdx.x < given.n)
        given.pixels[threadIdx.x] = colour;
}

__global__ void look(Camera camera, float *out) {
    out[0] = camera.at.x, out[1] = camera.at.y, out[2] = camera.zoom, out[3] = camera.history[1];
}

__global__ void shift(Point *points) {
    points[threadIdx.x].x += 1;
}

__global__ void scatter(int **table) {
    *table[threadIdx.x] += 10 + threadIdx.x;
}

__global__ void keep(int **table, int *a) {
    table[0] = a + 1;
}

__global__ void count(int **table, int *out) {
    *table[0] += 5;
    *out = counts[2];
}

__global__ void first_edge(Graph *graph, double *out) {
    *out = graph->edges[1].length;
}
