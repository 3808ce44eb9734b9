// The generator's state, shared by its expressions and its statements.
#pragma once

#include "tests/property/generator.h"
#include "tests/support/test.h"

// An integer type's unsigned twin follows it.
typedef enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, SCALAR_COUNT } Scalar;

typedef struct {
    Scalar scalar;
    unsigned width; // 1 for a scalar
} Type;

// Something to read and assign. Its text is a pattern, so it may hold an index that differs at each use.
typedef struct {
    const char *pattern;
    Type type;
} Place;

typedef struct {
    uint64_t random_state;
    bool has_gotos, is_opencl_2, has_open_results;
    RandomKernel kernel;
    uint32_t depth;      // of braces
    uint32_t name_count; // for labels and loop counters
    Scalar record[3];    // the types of the fields of struct Record
    unsigned function_count;

    // Of the function that is being written.
    LIST(Place) places;
    LIST(const char *) counters; // of the loops around
    bool is_kernel;
} Writer;

static inline uint64_t random_bits(Writer *writer) {
    return hash_mix(++writer->random_state, 0);
}

static inline unsigned random_below(Writer *writer, size_t limit) {
    return (unsigned)(random_bits(writer) % limit);
}

#define RANDOM_OF(writer, array) ((array)[random_below(writer, COUNT_OF(array))])

const char *type_name(Type type);
const Place *random_place(Writer *writer);

// Fills in a pattern's marks, nesting expressions at most `depth` deep:
//   $a an expression of the type   $N its name              $T a conversion to it
//   $s one of its elements' type   $W a conversion to an unsigned type in which it cannot overflow
//   $i a uint                      $u a uint that is the same in a whole work-group
//   $c a condition                 $k a small constant
//   $x an integer expression of this width    $f a floating-point one
const char *expand(Writer *writer, const char *pattern, Type type, unsigned depth);

// Adds a line. Braces at its ends indent what lies between.
__attribute__((format(printf, 2, 3))) void write_line(Writer *writer, const char *format, ...);
// Makes the lines from `first` on removable as one.
void end_statement(Writer *writer, uint32_t first);

typedef struct {
    bool is_uniform; // every work-item of the group gets here together, so a barrier may stand here
    bool can_break, can_continue, can_return;
    unsigned nesting_left;
} Flow;

void write_statements(Writer *writer, Flow flow, unsigned count);
