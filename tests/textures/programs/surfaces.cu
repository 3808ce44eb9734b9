// Reads and writes of surfaces, which are suld.b and sust.b in PTX, in every shape, size and boundary mode.
#include "arrays.cuh"

enum { LANES = 64 };
enum Shape { ONE, TWO, THREE, LAYERED_ONE, LAYERED_TWO, CUBE, LAYERED_CUBE, SHAPE_COUNT };

template <typename T, cudaSurfaceBoundaryMode MODE>
__device__ T load(Shape shape, cudaSurfaceObject_t s, int3 at) {
    switch (shape) {
    case ONE: return surf1Dread<T>(s, at.x, MODE);
    case TWO: return surf2Dread<T>(s, at.x, at.y, MODE);
    case THREE: return surf3Dread<T>(s, at.x, at.y, at.z, MODE);
    case LAYERED_ONE: return surf1DLayeredread<T>(s, at.x, at.z, MODE);
    case LAYERED_TWO: return surf2DLayeredread<T>(s, at.x, at.y, at.z, MODE);
    case CUBE: return surfCubemapread<T>(s, at.x, at.y, at.z, MODE);
    default: return surfCubemapLayeredread<T>(s, at.x, at.y, at.z, MODE);
    }
}

template <typename T, cudaSurfaceBoundaryMode MODE>
__device__ void store(Shape shape, cudaSurfaceObject_t s, int3 at, T value) {
    switch (shape) {
    case ONE: return surf1Dwrite(value, s, at.x, MODE);
    case TWO: return surf2Dwrite(value, s, at.x, at.y, MODE);
    case THREE: return surf3Dwrite(value, s, at.x, at.y, at.z, MODE);
    case LAYERED_ONE: return surf1DLayeredwrite(value, s, at.x, at.z, MODE);
    case LAYERED_TWO: return surf2DLayeredwrite(value, s, at.x, at.y, at.z, MODE);
    case CUBE: return surfCubemapwrite(value, s, at.x, at.y, at.z, MODE);
    default: return surfCubemapLayeredwrite(value, s, at.x, at.y, at.z, MODE);
    }
}

struct Pair {
    cudaSurfaceObject_t from, to;
};

// One thread does it all, since clamped writes land on each other.
template <typename T, cudaSurfaceBoundaryMode MODE>
__global__ void move(Shape shape, Pair pair, const int3 *places, T *seen) {
    for (int i = 0; i < LANES; i++) {
        seen[i] = load<T, MODE>(shape, pair.from, places[i]);
        store<T, MODE>(shape, pair.to, places[LANES - 1 - i], seen[i]);
    }
}

static const struct {
    const char *name;
    size_t height, depth;
    unsigned flags;
} shapes[] = {{"1d"},
              {"2d", 3},
              {"3d", 3, 4},
              {"layered 1d", 0, 4, cudaArrayLayered},
              {"layered 2d", 3, 4, cudaArrayLayered},
              {"cube", 8, 6, cudaArrayCubemap},
              {"layered cube", 8, 12, cudaArrayCubemap | cudaArrayLayered}};

static int random_index(size_t size, int margin) {
    return (int)(random_bits() % ((size ? size : 1) + 2 * margin)) - margin;
}

template <typename T, cudaSurfaceBoundaryMode MODE>
static void run(const char *name, cudaChannelFormatDesc format) {
    int3 *places;
    T *seen, results[LANES];
    CHECK(cudaMalloc(&places, LANES * sizeof *places));
    CHECK(cudaMalloc(&seen, sizeof results));
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        random_state = digest(name, strlen(name)) + shape;
        cudaExtent extent = make_cudaExtent(8, shapes[shape].height, shapes[shape].depth);
        cudaArray_t arrays[2];
        cudaSurfaceObject_t surfaces[2];
        for (int i = 0; i < 2; i++) {
            arrays[i] = random_array(format, extent, shapes[shape].flags | cudaArraySurfaceLoadStore);
            cudaResourceDesc resource = array_resource(arrays[i]);
            CHECK(cudaCreateSurfaceObject(&surfaces[i], &resource));
        }
        int3 at[LANES];
        int margin = MODE == cudaBoundaryModeTrap ? 0 : 1;
        for (int3 &place : at) {
            place.x = random_index(extent.width * texel_bytes(format) / sizeof(T), margin) * (int)sizeof(T);
            place.y = random_index(extent.height, margin);
            place.z = random_index(extent.depth, margin);
        }
        CHECK(cudaMemcpy(places, at, sizeof at, cudaMemcpyHostToDevice));
        move<T, MODE><<<1, 1>>>((Shape)shape, Pair{surfaces[0], surfaces[1]}, places, seen);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(results, seen, sizeof results, cudaMemcpyDeviceToHost));
        printf("%s, %s: read %08x, left %08x\n", name, shapes[shape].name, digest(results, sizeof results),
               digest_of_array(arrays[1]));
        for (int i = 0; i < 2; i++) {
            CHECK(cudaDestroySurfaceObject(surfaces[i]));
            CHECK(cudaFreeArray(arrays[i]));
        }
    }
    CHECK(cudaFree(places));
    CHECK(cudaFree(seen));
}

#define RUN(T, mode, texel) \
    run<T, cudaBoundaryMode##mode>(#T " of " #texel ", " #mode, cudaCreateChannelDesc<texel>())

int main() {
    RUN(float, Trap, float);
    RUN(uchar4, Clamp, uchar4);
    RUN(float4, Zero, float4);
    RUN(short2, Zero, short2);
    RUN(signed char, Clamp, signed char);
    RUN(ushort4, Trap, ushort4);
    RUN(unsigned short, Zero, int2);
    RUN(longlong2, Clamp, int);
}
