#include "host/launch/data/difference.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "host/launch/data/members.h"
#include "host/launch/data/scalar.h"

bool tolerance_parse(const char *text, Tolerance *tolerance, Error *error) {
    *tolerance = (Tolerance){0};
    for (const char *next = text;; next++) {
        char *end = NULL;
        double amount = strtod(next, &end);
        bool is_sound = end != next && amount >= 0 && isfinite(amount);
        next = end + strspn(end, " ");
        if (is_sound && strncasecmp(next, "ulp", 3) == 0) {
            tolerance->ulps = (uint64_t)MIN(amount, 0x1p63);
            next += strspn(next, "ulpsULPS ");
        } else if (*next == '%') {
            tolerance->relative = amount / 100;
            next += 1 + strspn(next + 1, " ");
        } else {
            // "0,001" is a decimal comma, not two terms.
            is_sound &= tolerance->absolute == 0 && !(amount == 0 && *next == ',');
            tolerance->absolute = amount;
        }
        if (!is_sound || (*next && *next != ','))
            return error_set(
                error, "'%s' is no tolerance; write 1e-5, 0.1%% or 4ulp, or one of each with commas", text);
        if (!*next)
            return true;
    }
}

void tolerance_format(Text *text, Tolerance tolerance) {
    size_t start = text->length;
    if (tolerance.absolute > 0)
        text_format(text, "%g", tolerance.absolute);
    if (tolerance.relative > 0)
        text_format(text, "%s%g%%", text->length > start ? " or " : "", 100 * tolerance.relative);
    if (tolerance.ulps || text->length == start)
        text_format(text, "%s%" PRIu64 " ulp", text->length > start ? " or " : "", tolerance.ulps);
}

static bool is_near(long double value, long double expected, Tolerance tolerance) {
    long double distance = fabsl(value - expected);
    return isfinite(distance) &&
           (distance <= tolerance.absolute || distance <= tolerance.relative * fabsl(expected));
}

// Gaps are in units of their type's precision.
static void note_gap(Difference *difference, IsaField type, const uint8_t *value, const uint8_t *wanted) {
    double expected = (double)scalar_load(type, wanted),
           gap = fabs((double)scalar_load(type, value) - expected);
    bool is_comparable = type.kind == ISA_FLOAT && type.size_bytes >= sizeof(float) && isfinite(gap);
    gap = is_comparable ? gap / (type.size_bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON) : INFINITY;
    difference->worst_gap = fmax(difference->worst_gap, gap);
    difference->greatest = is_comparable ? fmax(difference->greatest, fabs(expected)) : difference->greatest;
}

// A sum that cancels keeps the error of its terms, so gaps are held against the greatest value and not their
// own.
bool difference_is_rounding(const Difference *difference) {
    enum { ROUNDINGS = 64 };
    return difference->count && difference->worst_gap <= ROUNDINGS * difference->greatest;
}

Difference array_compare(const Array *array, const uint8_t *expected, Tolerance tolerance) {
    Difference difference = {.scalar_count = array_scalar_count(array)};
    if (memcmp(array->bytes, expected, array->size_bytes) == 0)
        return difference;
    for (uint64_t index = 0; index < difference.scalar_count; index++) {
        IsaField type;
        const uint8_t *value = array_scalar(array, index, &type), *wanted = expected + (value - array->bytes);
        if (memcmp(value, wanted, type.size_bytes) == 0)
            continue;
        if (scalar_is_float(type)) {
            uint64_t ulps = scalar_ulp_distance(type, value, wanted);
            if (ulps > difference.worst_ulps) {
                difference.worst_ulps = ulps;
                difference.worst_index = index;
            }
            if (ulps <= tolerance.ulps ||
                is_near(scalar_load(type, value), scalar_load(type, wanted), tolerance))
                continue;
        }
        note_gap(&difference, type, value, wanted);
        if (difference.count < DIFFERENCE_MAX_LISTED)
            difference.listed[difference.count] = index;
        difference.count++;
    }
    return difference;
}

void difference_format(Text *text, const Difference *difference, const char *name, const Array *array,
                       const uint8_t *expected) {
    text_format(text, "%" PRIu64 " of %" PRIu64 " values differ%s", difference->count,
                difference->scalar_count, difference->count == 1 ? "s" : "");
    for (uint64_t i = 0; i < MIN(difference->count, DIFFERENCE_MAX_LISTED); i++) {
        text_format(text, "%s ", i ? ";" : ":");
        array_format_place(text, name, array, difference->listed[i]);
        text_format(text, " is ");
        array_format_scalar(text, array, array->bytes, difference->listed[i], 0);
        text_format(text, ", not ");
        array_format_scalar(text, array, expected, difference->listed[i], 0);
    }
}
