#include "frontend/source/cuda_headers.h"

#include <string.h>

#include "base/bits.h"
#include "base/embed.h"
#include "frontend/source/cuda_clang.h"

// clang-format off
#define HEADERS(X) \
    X(simt) X(simt_atomics) X(simt_host) X(simt_intrinsics) X(simt_library) X(simt_math) X(simt_refused) \
    X(simt_simd) X(simt_special) X(simt_threads) X(simt_vectors) X(atomic) X(bf16) X(complex) X(constants) \
    X(fp16) X(group_algorithms) X(groups) X(hip) X(int128) X(libraries) X(mma) X(random) X(random_jumps) \
    X(fp8) X(narrow_functions) X(narrow_types) X(samples) X(stand_in) X(thrust) X(torch) \
    X(barrier) X(copies) X(group_copies) X(pipeline)

#define X(name) EMBED_TEXT(cuda_header_##name, "frontend/source/cuda/" #name ".cuh");
HEADERS(X)
#undef X

// Ours under their own names, and then the toolkits'. Most of those are empty, since simt.cuh comes first.
static const SourceHeader headers[] = {
#define X(name) {"simt/" #name ".cuh", cuda_header_##name},
    HEADERS(X)
#undef X
    {"cuda.h", ""}, {"cuda_runtime.h", ""}, {"cuda_runtime_api.h", ""}, {"cuda_profiler_api.h", ""},
    {"device_launch_parameters.h", ""}, {"device_functions.h", ""}, {"device_atomic_functions.h", ""},
    {"driver_types.h", ""}, {"driver_functions.h", ""}, {"builtin_types.h", ""}, {"math_functions.h", ""},
    {"vector_types.h", ""}, {"vector_functions.h", ""},
    {"math_constants.h", "#include <simt/constants.cuh>"},
    {"cuda_fp16.h", "#include <simt/fp16.cuh>"},
    {"cuda_bf16.h", "#include <simt/bf16.cuh>"},
    {"cuda_fp8.h", "#include <simt/fp8.cuh>"},
    {"cuda/atomic", "#include <simt/atomic.cuh>"},
    {"cuda/barrier", "#include <simt/barrier.cuh>"},
    {"cuda/pipeline", "#include <simt/pipeline.cuh>"},
    {"cuda_pipeline.h", "#include <simt/copies.cuh>"},
    {"cuda_pipeline_primitives.h", "#include <simt/copies.cuh>"},
    {"mma.h", "#include <simt/mma.cuh>"},
    {"cooperative_groups.h", "#include <simt/groups.cuh>"},
    {"cooperative_groups/reduce.h", "#include <simt/groups.cuh>"},
    {"cooperative_groups/scan.h", "#include <simt/groups.cuh>"},
    {"cooperative_groups/memcpy_async.h", "#include <simt/group_copies.cuh>"},
    {"cublas_v2.h", "#include <simt/libraries.cuh>"},
    {"curand.h", "#include <simt/libraries.cuh>"},
    {"curand_kernel.h", "#include <simt/random.cuh>"},
    {"cuComplex.h", "#include <simt/complex.cuh>"},
    {"nvToolsExt.h", "#include <simt/libraries.cuh>"},
    {"nvtx3/nvToolsExt.h", "#include <simt/libraries.cuh>"},
    {"omp.h", "#include <simt/libraries.cuh>"},
    {"helper_cuda.h", "#include <simt/samples.cuh>"},
    {"helper_functions.h", "#include <simt/samples.cuh>"},
    {"helper_timer.h", "#include <simt/samples.cuh>"},
#define THRUST(name) {"thrust/" #name ".h", "#include <simt/thrust.cuh>"},
    THRUST(copy) THRUST(count) THRUST(device_ptr) THRUST(device_vector) THRUST(equal) THRUST(execution_policy)
    THRUST(extrema) THRUST(fill) THRUST(for_each) THRUST(functional) THRUST(gather) THRUST(generate)
    THRUST(host_vector) THRUST(inner_product) THRUST(iterator/constant_iterator)
    THRUST(iterator/counting_iterator) THRUST(reduce) THRUST(remove) THRUST(scan) THRUST(scatter)
    THRUST(sequence) THRUST(sort) THRUST(transform) THRUST(transform_reduce) THRUST(unique)
#undef THRUST
    {"hip/hip_runtime.h", "#include <simt/hip.cuh>"},
    {"hip/hip_runtime_api.h", ""},
    {"hip/hip_vector_types.h", "#include <simt/hip.cuh>"},
    {"hip/hip_fp16.h", "#include <simt/fp16.cuh>"},
    {"hip/hip_cooperative_groups.h", "#include <simt/groups.cuh>"},
};
// clang-format on

void cuda_add_headers(Recipe *recipe, bool are_empty) {
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        recipe_add_file(recipe, arena_format(&recipe->arena, CUDA_HEADERS_FOLDER "/%s", headers[i].name),
                        headers[i].text, are_empty ? 0 : strlen(headers[i].text));
}
