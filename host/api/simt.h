// simt: runs GPU kernels on the CPU, finds their bugs and predicts their time. See simt(3).
//
// Any thread may call any function, and several may share a handle, as long as none uses it after another has
// released it. No function ends the process, prints, or changes its signals, locale or environment.
#ifndef SIMT_H
#define SIMT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SIMT_API __attribute__((visibility("default")))

typedef struct simt_context simt_context;
typedef struct simt_module simt_module;
typedef struct simt_kernel simt_kernel;
typedef struct simt_stream simt_stream;
typedef struct simt_launch simt_launch;
typedef struct simt_event simt_event;

// ---- Errors

// A bug in a kernel is no error of a call: it is a finding of its launch.
typedef enum {
    SIMT_OK = 0,
    SIMT_ERROR_INVALID = 1,       // an argument, a setting or a file's contents are wrong
    SIMT_ERROR_SYSTEM = 2,        // the operating system refused, or a compiler is missing
    SIMT_ERROR_COMPILE = 3,       // the message is the compiler's
    SIMT_ERROR_LIMIT = 4,         // of the simulated GPU, or of simt
    SIMT_ERROR_OUT_OF_MEMORY = 5, // the host's or the simulated GPU's
    SIMT_ERROR_TIMEOUT = 6,       // the work goes on, and can be waited for again
    SIMT_ERROR_CANCELLED = 7,
} simt_status;

// Why this thread's last failed call failed. The text lasts until its next one.
SIMT_API const char *simt_error_message(void);
// "SIMT_ERROR_LIMIT".
SIMT_API const char *simt_status_name(simt_status status);
// The library's, such as "0.1.0".
SIMT_API const char *simt_version(void);

// ---- Contexts: a simulated GPU each

// `gpu` is a built-in profile's name or a profile's path, or NULL for h100. `settings` is NULL, or a list
// that ends in NULL, of simt-run's options without their dashes: "no-timing", "set=warp_size=64", "seed=7".
SIMT_API simt_status simt_context_create(const char *gpu, const char *const *settings,
                                         simt_context **context);
// Cancels its work, and releases its memory and every handle that came from it.
SIMT_API void simt_context_destroy(simt_context *context);

// ---- Memory

// A pointer as kernels see it. Add bytes to it to point within an allocation; 0 is the null pointer.
typedef uint64_t simt_address;

enum {
    SIMT_READ_ONLY = 1, // nothing writes it: a kernel's write is a finding
    SIMT_SHARED = 2, // the host polls or signals a running kernel through it, so one that waits has not hung
};

// The memory starts unset: to use a value that nothing has written is a finding. Findings quote the name,
// which may be NULL.
SIMT_API simt_status simt_allocate(simt_context *context, uint64_t size_bytes, const char *name,
                                   simt_address *address);
// Lets kernels work in the caller's own memory, which must stay until simt_free has returned.
SIMT_API simt_status simt_wrap(simt_context *context, void *memory, uint64_t size_bytes, unsigned flags,
                               const char *name, simt_address *address);
// Ends an allocation or a wrapping, once all work that was enqueued before has ended.
SIMT_API simt_status simt_free(simt_context *context, simt_address address);

// These take their turn in the stream, and return when they are done. One that races with a launch in another
// stream is done all the same, and gives SIMT_ERROR_INVALID.
SIMT_API simt_status simt_write(simt_stream *stream, simt_address to, const void *from, uint64_t size_bytes);
SIMT_API simt_status simt_read(simt_stream *stream, void *to, simt_address from, uint64_t size_bytes);
SIMT_API simt_status simt_copy(simt_stream *stream, simt_address to, simt_address from, uint64_t size_bytes);
SIMT_API simt_status simt_fill(simt_stream *stream, simt_address to, uint8_t byte, uint64_t size_bytes);

// ---- Modules and kernels

// The path's ending gives the language. `settings` is as above, from "define=TILE=16", "include=FOLDER",
// "build-options=TEXT" and "constant=NAME=VALUE".
SIMT_API simt_status simt_module_load(simt_context *context, const char *path, const char *const *settings,
                                      simt_module **module);
// The same from text or SPIR-V in memory. `name`, such as "cell.cu", stands for the path.
SIMT_API simt_status simt_module_compile(simt_context *context, const char *name, const void *source,
                                         size_t size_bytes, const char *const *settings,
                                         simt_module **module);
// Its kernels and variables go with it, once no launch of them is left.
SIMT_API void simt_module_release(simt_module *module);
// The compiler's warnings.
SIMT_API const char *simt_module_log(const simt_module *module);
// NULL past the last. Templates are not listed.
SIMT_API const char *simt_module_kernel_name(const simt_module *module, size_t index);
// By its name in the source, as in "product<32>", or its symbol. NULL names a module's only kernel.
SIMT_API simt_status simt_module_kernel(simt_module *module, const char *name, simt_kernel **kernel);
// A __device__, __constant__ or program-scope variable that one of the kernels uses. `size_bytes` may be
// NULL.
SIMT_API simt_status simt_module_variable(simt_module *module, const char *name, simt_address *address,
                                          uint64_t *size_bytes);

typedef enum {
    SIMT_PARAMETER_VALUE = 0,
    SIMT_PARAMETER_BUFFER = 1,
    SIMT_PARAMETER_LOCAL = 2,
    SIMT_PARAMETER_IMAGE = 3,
    SIMT_PARAMETER_SAMPLER = 4,
} simt_parameter_kind;

typedef enum {
    SIMT_SCALAR_INTEGER = 0, // whose signedness the module does not record
    SIMT_SCALAR_SIGNED = 1,
    SIMT_SCALAR_UNSIGNED = 2,
    SIMT_SCALAR_FLOAT = 3,
    SIMT_SCALAR_BOOL = 4,
    SIMT_SCALAR_POINTER = 5,
    SIMT_SCALAR_BFLOAT16 = 6,
} simt_scalar_kind;

// One scalar of a type.
typedef struct {
    const char *name; // "position.x"; empty where the type is no struct
    simt_scalar_kind kind;
    uint32_t offset_bytes, size_bytes;
} simt_field;

// The library owns the structs that it returns, and may add members at their ends.
typedef struct {
    const char *name;
    simt_parameter_kind kind;
    bool is_const;
    // The value's type, or that of the elements. It has no fields where it is not known.
    const char *type_name;
    uint32_t size_bytes, field_count;
    const simt_field *fields;
    uint32_t header_bytes; // what a shader's block holds before its elements
} simt_parameter;

SIMT_API const char *simt_kernel_name(const simt_kernel *kernel);
// A CUDA struct that holds pointers is a parameter for each member: "scene.count", "scene.pixels".
SIMT_API size_t simt_kernel_parameter_count(const simt_kernel *kernel);
// NULL past the last.
SIMT_API const simt_parameter *simt_kernel_parameter(const simt_kernel *kernel, size_t index);

// ---- Streams and events

#define SIMT_FOREVER (-1.0) // as a timeout

// A stream does its work in order, beside the caller and beside other streams.
SIMT_API simt_status simt_stream_create(simt_context *context, simt_stream **stream);
// Its work goes on.
SIMT_API void simt_stream_release(simt_stream *stream);
SIMT_API simt_status simt_stream_wait(simt_stream *stream, double timeout_seconds);

// An event happens when the stream's earlier work has ended.
SIMT_API simt_status simt_event_record(simt_stream *stream, simt_event **event);
// Holds back the stream's later work until the event has happened.
SIMT_API simt_status simt_stream_wait_event(simt_stream *stream, simt_event *event);
// `time_us`, which may be NULL, gets the simulated time at which it happened.
SIMT_API simt_status simt_event_wait(simt_event *event, double timeout_seconds, double *time_us);
SIMT_API void simt_event_release(simt_event *event);

// ---- Launches

// Give `groups` (CUDA's grid) or `global`. Axes left at 0 have size 1. Where all of `local` (CUDA's block) is
// 0, the kernel's required size or a divisor of `global` is taken.
typedef struct {
    uint64_t groups[3], global[3], offset[3];
    uint32_t local[3];
    uint32_t shared_bytes; // of extern __shared__ memory
} simt_grid;

// What counts depends on the parameter's kind; leave the rest zero.
typedef struct {
    simt_address address;   // a buffer, or an image's packed texels
    const void *value;      // a value, which is copied
    uint64_t size_bytes;    // of a value, or of local memory
    const char *format;     // an image's, as "rgba:unorm8"; a sampler, as "linear,repeat"
    uint32_t image_size[3]; // width first, and layers last
} simt_argument;

// Compiles the kernel for the context's GPU if it must, checks the launch, and enqueues it.
SIMT_API simt_status simt_launch_kernel(simt_stream *stream, simt_kernel *kernel, const simt_grid *grid,
                                        const simt_argument *arguments, size_t argument_count,
                                        simt_launch **launch);
// A timeout of 0 only asks.
SIMT_API simt_status simt_launch_wait(simt_launch *launch, double timeout_seconds);
// Returns at once, and may be called from a signal handler. The buffers keep what had been written.
SIMT_API void simt_launch_cancel(simt_launch *launch);
// From 0 to 1.
SIMT_API double simt_launch_progress(const simt_launch *launch);
// A launch that has not ended goes on.
SIMT_API void simt_launch_release(simt_launch *launch);

// One work-item at one place in the source. `file` is NULL where there is none.
typedef struct {
    const char *file;
    uint32_t line, column;
    uint64_t work_item[3];
} simt_site;

typedef struct {
    const char *kind; // "race", "out-of-bounds"
    bool is_error;    // otherwise a warning
    const char *message, *advice;
    const char *variable; // or NULL
    uint64_t count;       // of instances
    simt_site site, other;
    const char *other_message; // what happened at the other site, such as the other side of a race; or NULL
} simt_finding;

// All that a result points at lasts as long as its launch.
typedef struct {
    bool is_complete; // false after a hang
    bool is_timed;
    size_t finding_count, error_count;
    const simt_finding *const *findings;
    size_t counter_count;   // 0 unless it was timed
    const double *counters; // in the order of simt_counter_name
    const char *printed;    // by the kernel's printf
    const char *text;       // the findings as simt-run prints them
    const char *json;       // simt-run's report
} simt_result;

// Waits for the launch.
SIMT_API simt_status simt_launch_result(simt_launch *launch, const simt_result **result);
// Likewise, for one counter such as "time_us".
SIMT_API simt_status simt_launch_counter(simt_launch *launch, const char *name, double *value);
// NULL past the last.
SIMT_API const char *simt_counter_name(size_t index);

#ifdef __cplusplus
}
#endif

#endif
