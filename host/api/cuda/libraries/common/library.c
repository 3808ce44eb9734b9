#include "host/api/cuda/libraries/common/library.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

int library_fail(int status, const char *call_name, const char *format, ...) {
    char line[400];
    int used = snprintf(line, sizeof line, "%s: ", call_name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - (size_t)used, format, arguments);
    va_end(arguments);
    simt_cuda_note_failed_call(call_name, format, line);
    return status;
}

int library_lacks(int status, const char *call_name) {
    return library_fail(status, call_name, "simt does not have this call");
}

void library_note(const char *call_name, const char *text) {
    static _Atomic(const char *) last_text;
    if (atomic_exchange(&last_text, text) != text)
        fprintf(stderr, "simt: note: %s: %s\n", call_name, text);
}

static pthread_mutex_t objects_lock = PTHREAD_MUTEX_INITIALIZER;
static LibraryObject *objects;
static int last_number;

void *library_create(size_t size_bytes) {
    LibraryObject *object = calloc(1, size_bytes);
    if (!object)
        return NULL;
    pthread_mutex_lock(&objects_lock);
    *object = (LibraryObject){.next = objects, .number = ++last_number};
    objects = object;
    pthread_mutex_unlock(&objects_lock);
    return object;
}

void library_destroy(void *object) {
    pthread_mutex_lock(&objects_lock);
    LibraryObject **link = &objects;
    while (*link != object)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_mutex_unlock(&objects_lock);
    free(object);
}

static LibraryObject *find(const void *address, int number) {
    pthread_mutex_lock(&objects_lock);
    LibraryObject *object = objects;
    while (object && object != address && object->number != number)
        object = object->next;
    pthread_mutex_unlock(&objects_lock);
    return object;
}

bool library_has(const void *object) {
    return find(object, 0);
}

void *library_find(int number) {
    return find(NULL, number);
}

bool library_version_part(int version, libraryPropertyType part, int *value) {
    const int parts[] = {version / 1000, version / 100 % 10, version % 100};
    if (!value || (unsigned)part > PATCH_LEVEL)
        return false;
    *value = parts[part];
    return true;
}

// A multiply-add is two operations, and one matrix instruction on halves, 16 x 8 x 16, is 128 for each lane.
static double operations_per_cycle(const Gpu *gpu, LibraryArithmetic arithmetic) {
    double on_halves = gpu->matrix_units ? 128 * gpu->costs[ISA_CLASS_MATRIX].lanes_per_cycle : 0;
    double on_floats = 2 * gpu->costs[ISA_CLASS_FLOAT].lanes_per_cycle;
    switch (arithmetic) {
    case LIBRARY_DOUBLE: return 2 * gpu->costs[ISA_CLASS_DOUBLE].lanes_per_cycle;
    case LIBRARY_TF32: return fmax(on_floats, on_halves / 2);
    case LIBRARY_16_BITS: return fmax(on_floats, on_halves);
    case LIBRARY_8_BITS: return fmax(on_floats, on_halves * 2);
    default: return on_floats;
    }
}

double library_estimate_us(double traffic_bytes, double operations, LibraryArithmetic arithmetic) {
    const double share_of_peak = 0.8;
    const Gpu *gpu = simt_cuda_gpu();
    if (!gpu)
        return 0;
    double per_us =
        operations_per_cycle(gpu, arithmetic) * gpu->schedulers * gpu->compute_units * gpu->clock_mhz;
    return gpu->launch_us +
           fmax(traffic_bytes / (gpu->dram_read_gb_per_s * 1e3), operations / per_us) / share_of_peak;
}
