// On a page that the guard has closed, a system call does not fault but fails. So this library stands in
// front of the C library's functions for input and output. Where one is given managed or pinned memory, that
// is checked as the host's use of it, and the guard is lifted meanwhile.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "host/api/cuda/bugs/bugs.h"
#include "host/device/guard.h"
#include "sim/memory/addresses.h"

static unsigned probe_count; // of the calls that were given its address

static bool begin(const void *bytes, size_t size_bytes, bool is_write) {
    if (bytes == &probe_count)
        probe_count++;
    if (size_bytes && cuda_is_device_address(bytes) && cuda_has_started())
        cuda_report_device_pointer(bytes, is_write);
    if ((uintptr_t)bytes < MEMORY_HOST_ZONE.begin || (uintptr_t)bytes >= MEMORY_HOST_ZONE.end ||
        !cuda_has_started())
        return false;
    cuda_check_host_use(bytes, size_bytes, is_write);
    device_guard_lift(cuda_context.device);
    return true;
}

static unsigned begin_each(const struct iovec *parts, int count, bool is_write) {
    unsigned lift_count = 0;
    for (int i = 0; parts && i < count; i++)
        lift_count += begin(parts[i].iov_base, parts[i].iov_len, is_write);
    return lift_count;
}

static void end(unsigned lift_count) {
    int programs_errno = errno;
    while (lift_count--)
        device_guard_resume(cuda_context.device);
    errno = programs_errno;
}

// How much a read will write is not known beforehand, so only its first byte is checked.
// clang-format off
#define SYSTEM_CALLS(X) \
    X(ssize_t, read, (int file, void *to, size_t size), (file, to, size), begin(to, !!size, true)) \
    X(ssize_t, pread, (int file, void *to, size_t size, off_t at), (file, to, size, at), begin(to, !!size, true)) \
    X(ssize_t, pread64, (int file, void *to, size_t size, off64_t at), (file, to, size, at), begin(to, !!size, true)) \
    X(ssize_t, recv, (int file, void *to, size_t size, int flags), (file, to, size, flags), begin(to, !!size, true)) \
    X(size_t, fread, (void *to, size_t size, size_t count, FILE *file), (to, size, count, file), begin(to, size && count, true)) \
    X(ssize_t, readv, (int file, const struct iovec *parts, int count), (file, parts, count), begin_each(parts, count, true)) \
    X(ssize_t, write, (int file, const void *from, size_t size), (file, from, size), begin(from, size, false)) \
    X(ssize_t, pwrite, (int file, const void *from, size_t size, off_t at), (file, from, size, at), begin(from, size, false)) \
    X(ssize_t, pwrite64, (int file, const void *from, size_t size, off64_t at), (file, from, size, at), begin(from, size, false)) \
    X(ssize_t, send, (int file, const void *from, size_t size, int flags), (file, from, size, flags), begin(from, size, false)) \
    X(size_t, fwrite, (const void *from, size_t size, size_t count, FILE *file), (from, size, count, file), begin(from, size * count, false)) \
    X(ssize_t, writev, (int file, const struct iovec *parts, int count), (file, parts, count), begin_each(parts, count, false))

// Other libraries' constructors may call these before ours would have run, so each finds its successor itself.
#define DEFINE(Result, name, parameters, arguments, beginning) \
    __attribute__((visibility("default"))) Result name parameters { \
        static _Atomic(__typeof__(name) *) next; \
        if (!next) \
            next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name); \
        unsigned lift_count = beginning; \
        Result result = next arguments; \
        end(lift_count); \
        return result; \
    }
// clang-format on

SYSTEM_CALLS(DEFINE) // NOLINT(readability-inconsistent-declaration-parameter-name)

// This library comes after the C library if dlopen has loaded it, and a sanitizer may stand in front of both.
// So two empty calls are made as the program would make them.
bool cuda_sees_system_calls(void) {
    void *program = dlopen(NULL, RTLD_LAZY);
    __typeof__(read) *programs_read = program ? (__typeof__(read) *)dlsym(program, "read") : NULL;
    __typeof__(fread) *programs_fread = program ? (__typeof__(fread) *)dlsym(program, "fread") : NULL;
    if (!programs_read || !programs_fread)
        return false;
    int programs_errno = errno;
    programs_read(-1, &probe_count, 0);
    programs_fread(&probe_count, 1, 0, stdin);
    errno = programs_errno;
    return probe_count == 2;
}
