// cuRAND's numbers, in its order. On a GPU each thread has a subsequence, and the threads take turns: draw i
// comes from subsequence i modulo their count. A draw uses as many words as its numbers need.
#include "host/api/cuda/libraries/rand/generator.h"

#include <math.h>
#include <stdlib.h>

#include "host/api/cuda/libraries/rand/sobol.h"

static bool is_normal(const Request *request) {
    return request->distribution == DRAW_NORMAL || request->distribution == DRAW_LOG_NORMAL;
}

size_t generator_draw_size(const Generator *generator, const Request *request) {
    if (generator->kind >= GENERATOR_SOBOL_32)
        return generator->dimension_count;
    return is_normal(request) && generator->kind != GENERATOR_PHILOX ? 2 : 1;
}

// Above 0, and up to 1.
static float uniform_float(uint32_t word) {
    return (float)word * 0x1p-32F + 0x1p-33F;
}

static double uniform_double(const uint32_t words[2]) {
    return (double)(words[0] ^ (uint64_t)words[1] << 21) * 0x1p-53 + 0x1p-54;
}

// Box and Muller's method turns two uniform numbers into two normal ones.
static void make_normal(double pair[2]) {
    double radius = sqrt(-2 * log(pair[0])), angle = 2 * M_PI * pair[1];
    pair[0] = radius * sin(angle), pair[1] = radius * cos(angle);
}

// The normal number that has this much probability below it, which is at most a half. Newton's method on the
// logarithm, which is concave, converges from any start.
static double normal_quantile(double probability) {
    double x = -sqrt(-2 * log(2 * probability)), change = 1;
    for (int step = 0; step < 20 && fabs(change) > 1e-9; step++) {
        double below = erfc(-x * M_SQRT1_2) / 2;
        x -= change = log(below / probability) * below * sqrt(2 * M_PI) * exp(x * x / 2);
    }
    return x;
}

// Gives out the probability from the likeliest count outwards, until the uniform number is reached.
static uint32_t poisson(double uniform, double mean) {
    uint32_t up = (uint32_t)mean, down = up;
    int sign;
    double of_up = exp(up * log(mean) - mean - lgamma_r(up + 1.0, &sign)), of_down = of_up;
    while ((uniform -= of_up) > 0 && of_up > 1e-18) {
        if (down && (uniform -= of_down *= down-- / mean) <= 0)
            return down;
        of_up *= mean / ++up;
    }
    return up;
}

// `value` is a word, a uniform number or a standard normal one, as the distribution needs.
static void put(const Request *request, void *numbers, size_t index, double value) {
    if (is_normal(request))
        value = request->mean + request->deviation * value;
    if (request->distribution == DRAW_LOG_NORMAL)
        value = exp(value);
    if (request->distribution == DRAW_BITS || request->distribution == DRAW_POISSON)
        ((uint32_t *)numbers)[index] =
            request->distribution == DRAW_BITS ? (uint32_t)value : poisson(value, request->mean);
    else if (request->is_wide)
        ((double *)numbers)[index] = value;
    else
        ((float *)numbers)[index] = (float)value;
}

static double from_words(const Request *request, const uint32_t *words) {
    return request->distribution == DRAW_BITS ? words[0]
           : request->is_wide                 ? uniform_double(words)
                                              : uniform_float(words[0]);
}

static double next_value(Generator *generator, const Request *request, uint32_t subsequence) {
    if (generator->kind == GENERATOR_MRG) {
        double number = mrg_next((Mrg *)generator->states + subsequence);
        return request->distribution == DRAW_BITS ? number * 1.000000048662 : number * 2.3283065498378288e-10;
    }
    uint32_t words[2] = {0};
    for (int i = 0; i <= request->is_wide; i++)
        words[i] = xorwow_next((Xorwow *)generator->states + subsequence);
    return from_words(request, words);
}

// An offset counts draws of one word.
static bool start(Generator *generator, uint32_t count) {
    bool is_mrg = generator->kind == GENERATOR_MRG;
    if (!(generator->states = calloc(count, is_mrg ? sizeof(Mrg) : sizeof(Xorwow))))
        return false;
    if (is_mrg)
        mrg_start(generator->states, count, generator->seed, generator->position / count);
    else
        xorwow_start(generator->states, count, generator->seed, generator->position / count);
    for (uint32_t i = 0; i < generator->position % count; i++)
        next_value(generator, &(Request){.distribution = DRAW_BITS}, i);
    return true;
}

static bool fill_from_states(Generator *generator, const Request *request, void *numbers, size_t count) {
    uint32_t subsequence_count =
        generator->kind == GENERATOR_MRG && !generator->has_legacy_order ? 81920 : 4096;
    if (!generator->states && !start(generator, subsequence_count))
        return false;
    for (size_t done = 0, size = generator_draw_size(generator, request); done < count;
         generator->position++) {
        double values[2] = {0};
        for (size_t i = 0; i < size; i++)
            values[i] = next_value(generator, request, generator->position % subsequence_count);
        if (is_normal(request))
            make_normal(values);
        for (size_t i = 0; i < size; i++)
            put(request, numbers, done++, values[i]);
    }
    return true;
}

// Its position counts numbers, and each thread gives four in its turn.
static void fill_from_philox(Generator *generator, const Request *request, void *numbers, size_t count) {
    enum { SUBSEQUENCE_COUNT = 65536, TURN = 4 };
    size_t words_each = request->is_wide ? 2 : 1;
    for (size_t done = 0; done < count;) {
        uint64_t turn = generator->position / TURN;
        uint32_t words[2 * TURN];
        double values[TURN];
        for (size_t i = 0; i < words_each; i++)
            philox_block(generator->seed, turn % SUBSEQUENCE_COUNT, turn / SUBSEQUENCE_COUNT * words_each + i,
                         words + TURN * i);
        for (size_t i = 0; i < TURN; i++)
            values[i] = from_words(request, words + i * words_each);
        for (size_t i = 0; is_normal(request) && i < TURN; i += 2)
            make_normal(values + i);
        for (uint64_t i = generator->position % TURN; i < TURN && done < count; i++, generator->position++)
            put(request, numbers, done++, values[i]);
    }
}

// A point stands for the middle of its interval, which has at most 53 bits.
static double from_point(const Request *request, uint64_t point, int bits) {
    if (request->distribution == DRAW_BITS)
        return (double)(point >> 32);
    double unit = ldexp(1, -bits);
    if (is_normal(request)) {
        bool is_upper = point >> 63;
        double below = normal_quantile(((double)((is_upper ? ~point : point) >> (64 - bits)) + 0.5) * unit);
        return is_upper ? -below : below;
    }
    if (!request->is_wide)
        return uniform_float(point >> 32);
    return ((double)(point >> (64 - bits)) + (bits == 32 ? 1 : 0.5)) * unit;
}

// All the points of one dimension come before those of the next.
static void fill_from_sobol(Generator *generator, const Request *request, void *numbers, size_t count) {
    const SobolTables *tables = sobol_tables();
    bool is_64 = generator->kind == GENERATOR_SOBOL_64;
    size_t point_count = count / generator->dimension_count;
    for (size_t done = 0; done < count; done++) {
        size_t dimension = done / point_count;
        uint64_t index = (generator->position + done % point_count) & (is_64 ? UINT64_MAX : UINT32_MAX);
        uint64_t point = sobol_point(tables->vectors_64[dimension], index) ^
                         (generator->is_scrambled ? tables->constants_64[dimension] : 0);
        if (request->distribution == DRAW_BITS && is_64)
            ((uint64_t *)numbers)[done] = point;
        else
            put(request, numbers, done, from_point(request, point, is_64 && request->is_wide ? 53 : 32));
    }
    generator->position += point_count;
}

bool generator_fill(Generator *generator, const Request *request, void *numbers, size_t count) {
    if (generator->kind >= GENERATOR_SOBOL_32)
        fill_from_sobol(generator, request, numbers, count);
    else if (generator->kind == GENERATOR_PHILOX)
        fill_from_philox(generator, request, numbers, count);
    else
        return fill_from_states(generator, request, numbers, count);
    return true;
}
