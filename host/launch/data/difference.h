// How two arrays of one type differ.
#pragma once

#include "host/launch/data/array.h"

enum { DIFFERENCE_MAX_LISTED = 4 };

// Two floats agree when any one of these allows it, and any two NaNs agree. Integers must be equal.
// A zeroed Tolerance asks for equal values.
typedef struct {
    double absolute;
    double relative; // to the expected value
    uint64_t ulps;
} Tolerance;

typedef struct {
    uint64_t scalar_count, count;           // compared, and outside the tolerance
    uint64_t listed[DIFFERENCE_MAX_LISTED]; // the first of those, as indices of scalars
    uint64_t worst_ulps, worst_index;       // among all floats, within the tolerance or not
    double worst_gap, greatest; // of the values outside it: the widest gap, and the greatest expected
} Difference;

// Terms with commas between: "1e-5" (absolute), "0.1%" (relative), "4ulp".
bool tolerance_parse(const char *text, Tolerance *tolerance, Error *error);
void tolerance_format(Text *text, Tolerance tolerance);

// `expected` holds array->size_bytes bytes, laid out like the array's.
Difference array_compare(const Array *array, const uint8_t *expected, Tolerance tolerance);
// Whether only floats differ, and by no more than rounding in another way could explain.
bool difference_is_rounding(const Difference *difference);
// Appends "2 of 64 values differ: y[3] is 1, not 2; y[9] is 0, not 5".
void difference_format(Text *text, const Difference *difference, const char *name, const Array *array,
                       const uint8_t *expected);
