// What cuBLAS, cuFFT and cuRAND share. Each is a shared object with its own copy of this. They allocate with
// malloc and return a status when it fails, since nothing above them catches an unwind.
#pragma once

#include <library_types.h>

#include "host/api/cuda/work.h"

// Prints why a call fails, and returns the status.
__attribute__((format(printf, 3, 4))) int library_fail(int status, const char *call_name, const char *format,
                                                       ...);
int library_lacks(int status, const char *call_name);
// Tells of a call that succeeds, but not as it would on a GPU.
void library_note(const char *call_name, const char *text);

// The objects behind a program's handles, so that one which was never made or has been destroyed is an error.
// They begin with this.
typedef struct LibraryObject {
    struct LibraryObject *next;
    int number; // from 1, and never used twice
    cudaStream_t stream;
} LibraryObject;

// Zeroed; NULL if memory has run out.
void *library_create(size_t size_bytes);
void library_destroy(void *object);
bool library_has(const void *object);
// NULL if none has that number.
void *library_find(int number);

// A part of a version, which is written as major * 1000 + minor * 100 + patch.
bool library_version_part(int version, libraryPropertyType part, int *value);

typedef enum {
    LIBRARY_FLOAT,
    LIBRARY_DOUBLE,
    LIBRARY_TF32,
    LIBRARY_16_BITS,
    LIBRARY_8_BITS
} LibraryArithmetic;

// What a well-tuned kernel would take on the simulated GPU.
double library_estimate_us(double traffic_bytes, double operations, LibraryArithmetic arithmetic);
