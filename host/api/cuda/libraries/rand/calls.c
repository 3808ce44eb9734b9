// cuRAND's calls. Numbers are drawn by the call itself, so their order is that of the calls, and the stream
// then writes them.
#include <stdlib.h>
#include <string.h>

#include "host/api/cuda/libraries/rand/generator.h"
#include "host/api/cuda/libraries/rand/sobol.h"

#define CHECK_GENERATOR(call_name)                                \
    if (!library_has(generator))                                  \
    return library_fail(CURAND_STATUS_NOT_INITIALIZED, call_name, \
                        "the generator has not been created, or has been destroyed")

static bool is_quasi(const Generator *generator) {
    return generator->kind >= GENERATOR_SOBOL_32;
}

static bool is_twister(const Generator *generator) {
    return generator->type == CURAND_RNG_PSEUDO_MTGP32 || generator->type == CURAND_RNG_PSEUDO_MT19937;
}

static curandStatus_t create(const char *call_name, curandGenerator_t *made, curandRngType_t type,
                             bool is_on_host) {
    GeneratorKind kind;
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW: kind = GENERATOR_XORWOW; break;
    case CURAND_RNG_PSEUDO_MRG32K3A: kind = GENERATOR_MRG; break;
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: kind = GENERATOR_PHILOX; break;
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32: kind = GENERATOR_SOBOL_32; break;
    case CURAND_RNG_QUASI_SOBOL64:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: kind = GENERATOR_SOBOL_64; break;
    default: return library_fail(CURAND_STATUS_TYPE_ERROR, call_name, "%d is no type of generator", type);
    }
    if (!made)
        return library_fail(CURAND_STATUS_NOT_INITIALIZED, call_name, "the place for the generator is NULL");
    Generator *generator = *made = library_create(sizeof *generator);
    if (!generator)
        return CURAND_STATUS_ALLOCATION_FAILED;
    *generator = (Generator){generator->object,
                             type,
                             kind,
                             is_on_host,
                             .dimension_count = 1,
                             .is_scrambled = type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 ||
                                             type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64};
    if (is_twister(generator) || generator->is_scrambled)
        library_note(call_name,
                     "this generator's numbers have the right distribution here, but are not those of a GPU");
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *made, curandRngType_t type) {
    return create(__func__, made, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *made, curandRngType_t type) {
    return create(__func__, made, type, true);
}

static curandStatus_t forget_states(Generator *generator) {
    free(generator->states);
    generator->states = NULL;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    CHECK_GENERATOR(__func__);
    forget_states(generator);
    library_destroy(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    CHECK_GENERATOR(__func__);
    generator->object.stream = stream;
    return CURAND_STATUS_SUCCESS;
}

// The position stays, so the same seed does not give the same numbers again. A twister has no position to
// set, and starts anew.
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
    CHECK_GENERATOR(__func__);
    if (is_quasi(generator))
        return library_fail(CURAND_STATUS_TYPE_ERROR, __func__, "a quasi-random generator has no seed");
    generator->seed = seed;
    generator->position = is_twister(generator) ? 0 : generator->position;
    return forget_states(generator);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    CHECK_GENERATOR(__func__);
    if (is_twister(generator))
        return library_fail(CURAND_STATUS_TYPE_ERROR, __func__, "a Mersenne twister has no offset");
    generator->position = offset;
    return forget_states(generator);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
    CHECK_GENERATOR(__func__);
    if (is_quasi(generator)
            ? ordering != CURAND_ORDERING_QUASI_DEFAULT
            : ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC)
        return library_fail(CURAND_STATUS_OUT_OF_RANGE, __func__, "this generator has no ordering %d",
                            ordering);
    if (ordering == CURAND_ORDERING_PSEUDO_SEEDED || ordering == CURAND_ORDERING_PSEUDO_DYNAMIC)
        library_note(__func__, "this ordering gives the default one's numbers here, and others on a GPU");
    generator->has_legacy_order = ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    return forget_states(generator);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned count) {
    CHECK_GENERATOR(__func__);
    if (!is_quasi(generator))
        return library_fail(CURAND_STATUS_TYPE_ERROR, __func__,
                            "a pseudo-random generator has no dimensions");
    if (count < 1 || count > SOBOL_DIMENSIONS)
        return library_fail(CURAND_STATUS_OUT_OF_RANGE, __func__, "there may be 1 to %d dimensions",
                            SOBOL_DIMENSIONS);
    if (count > SOBOL_PUBLISHED_DIMENSIONS)
        library_note(__func__,
                     "dimensions after the 53rd are Sobol sequences here too, but not those of a GPU");
    generator->dimension_count = count;
    return CURAND_STATUS_SUCCESS;
}

// States are made when they are first needed.
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    CHECK_GENERATOR(__func__);
    return CURAND_STATUS_SUCCESS;
}

typedef struct {
    size_t size_bytes;
    char bytes[];
} Numbers;

static bool write_numbers(const void *arguments, void *const *bytes) {
    const Numbers *numbers = arguments;
    memcpy(bytes[0], numbers->bytes, numbers->size_bytes);
    return true;
}

static curandStatus_t generate(const char *call_name, Generator *generator, void *out, size_t count,
                               Request request) {
    CHECK_GENERATOR(call_name);
    if (request.distribution == DRAW_BITS && request.is_wide != (generator->kind == GENERATOR_SOBOL_64))
        return library_fail(CURAND_STATUS_TYPE_ERROR, call_name, "this generator gives words of %d bits",
                            request.is_wide ? 32 : 64);
    if (request.distribution == DRAW_POISSON && !(request.mean > 0 && request.mean <= 400000))
        return library_fail(CURAND_STATUS_OUT_OF_RANGE, call_name,
                            "the mean must be above 0, and at most 400,000");
    size_t draw_size = generator_draw_size(generator, &request),
           size_bytes = count * (request.is_wide ? 8 : 4);
    if (count % draw_size)
        return library_fail(CURAND_STATUS_LENGTH_NOT_MULTIPLE, call_name,
                            "%zu numbers are asked for, but they come %zu at a time", count, draw_size);
    if (!count)
        return CURAND_STATUS_SUCCESS;
    if (generator->is_on_host)
        return generator_fill(generator, &request, out, count) ? CURAND_STATUS_SUCCESS
                                                               : CURAND_STATUS_ALLOCATION_FAILED;

    Numbers *numbers = count >> 48 ? NULL : malloc(sizeof *numbers + size_bytes);
    curandStatus_t status = CURAND_STATUS_ALLOCATION_FAILED;
    if (numbers && generator_fill(generator, &request, numbers->bytes, count)) {
        numbers->size_bytes = size_bytes;
        SimtCudaWork work = {.name = call_name,
                             &(SimtCudaRange){"output", out, {size_bytes, 1, 1}, .is_written = true},
                             1,
                             library_estimate_us((double)size_bytes, 0, LIBRARY_FLOAT),
                             write_numbers,
                             numbers,
                             sizeof *numbers + size_bytes};
        status = simt_cuda_submit_work(&work, generator->object.stream) ? CURAND_STATUS_LAUNCH_FAILURE
                                                                        : CURAND_STATUS_SUCCESS;
    }
    free(numbers);
    return status;
}

// clang-format off
#define GENERATE(...) { return generate(__func__, generator, out, count, (Request){.distribution = __VA_ARGS__}); }
curandStatus_t curandGenerate(__SIMT_GENERATE(unsigned)) GENERATE(DRAW_BITS, false)
curandStatus_t curandGenerateLongLong(__SIMT_GENERATE(unsigned long long)) GENERATE(DRAW_BITS, true)
curandStatus_t curandGenerateUniform(__SIMT_GENERATE(float)) GENERATE(DRAW_UNIFORM, false)
curandStatus_t curandGenerateUniformDouble(__SIMT_GENERATE(double)) GENERATE(DRAW_UNIFORM, true)
curandStatus_t curandGenerateNormal(__SIMT_GENERATE(float), float mean, float deviation) GENERATE(DRAW_NORMAL, false, mean, deviation)
curandStatus_t curandGenerateNormalDouble(__SIMT_GENERATE(double), double mean, double deviation) GENERATE(DRAW_NORMAL, true, mean, deviation)
curandStatus_t curandGenerateLogNormal(__SIMT_GENERATE(float), float mean, float deviation) GENERATE(DRAW_LOG_NORMAL, false, mean, deviation)
curandStatus_t curandGenerateLogNormalDouble(__SIMT_GENERATE(double), double mean, double deviation) GENERATE(DRAW_LOG_NORMAL, true, mean, deviation)
curandStatus_t curandGeneratePoisson(__SIMT_GENERATE(unsigned), double mean) GENERATE(DRAW_POISSON, false, mean)

#define SOBOL_TABLES(bits, Word) \
    curandStatus_t curandGetDirectionVectors##bits(curandDirectionVectors##bits##_t **vectors, curandDirectionVectorSet_t set) { \
        if (!vectors || (set != CURAND_DIRECTION_VECTORS_##bits##_JOEKUO6 && set != CURAND_SCRAMBLED_DIRECTION_VECTORS_##bits##_JOEKUO6)) \
            return library_fail(CURAND_STATUS_OUT_OF_RANGE, __func__, "that is no set of vectors of " #bits " bits"); \
        *vectors = sobol_tables()->vectors_##bits; \
        return CURAND_STATUS_SUCCESS; \
    } \
    curandStatus_t curandGetScrambleConstants##bits(Word **constants) { \
        *constants = sobol_tables()->constants_##bits; \
        return CURAND_STATUS_SUCCESS; \
    }
SOBOL_TABLES(32, unsigned)
SOBOL_TABLES(64, unsigned long long)
    // clang-format on

    curandStatus_t curandCreatePoissonDistribution(double mean, curandDiscreteDistribution_t *made) {
    return (void)mean, (void)made, library_lacks(CURAND_STATUS_INTERNAL_ERROR, __func__);
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution) {
    return (void)distribution, library_lacks(CURAND_STATUS_INTERNAL_ERROR, __func__);
}

curandStatus_t curandGetVersion(int *version) {
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int *value) {
    return library_version_part(CURAND_VERSION, property, value) ? CURAND_STATUS_SUCCESS
                                                                 : CURAND_STATUS_OUT_OF_RANGE;
}
