// What the files of the public API share: the way in from a caller, and the lifetimes of handles.
#pragma once

#include <pthread.h>

#include "host/api/simt.h"
#include "host/device/stream.h"
#include "host/launch/options/launch_options.h"

// ---- call.c

typedef bool ApiWork(void *arguments, Error *error);

// Runs work that may allocate, or read or write numbers, with C's own locale and rounding.
simt_status api_run(ApiWork *work, void *arguments);
// These keep the message for simt_error_message, and return the status.
simt_status api_fail(const Error *error);
__attribute__((format(printf, 2, 3))) simt_status api_refuse(simt_status status, const char *format, ...);
#define API_REFUSE_NULL() api_refuse(SIMT_ERROR_INVALID, "%s was given a null pointer", __func__)

// Reads a list of "key=value" settings, copying them. `keys` has those that are allowed, with spaces between.
bool api_read_settings(const char *const *settings, const char *keys, LaunchOptions *options, Arena *arena,
                       Error *error);

// ---- context.c

// The first member of all that a context hands out. It lives while the caller, a pending command or another
// handle holds it, and at most as long as its context.
typedef struct Handle {
    simt_context *context;
    struct Handle *older, *newer;
    uint32_t hold_count;
    void (*destroy)(struct Handle *handle); // frees all but the handle's own memory
    ExecProgress *progress;                 // of a launch
    MemoryVariables *variables;             // of a module
} Handle;

struct simt_context {
    Arena arena;
    Device *device;
    LaunchSettings settings;
    FindingPatterns suppressions;

    pthread_mutex_t lock; // guards the rest, the handles' links and counts, and each Completion
    pthread_cond_t command_ended;
    Handle *newest;
    uint64_t pending_count; // of commands whose ends will still call back
};

// A zeroed struct that starts with a Handle, held once.
void *handle_create(simt_context *context, size_t size_bytes, void (*destroy)(Handle *handle));
void handle_hold(Handle *handle);
// Accepts NULL. It is a void pointer so that it can serve as a Cleanup's action.
void handle_drop(void *object);
bool context_has_variable(simt_context *context, const MemoryAllocation *allocation);

// ---- streams.c

struct simt_stream {
    Handle handle;
    DeviceStream *stream;
};

// The first member of a handle that stands for a command.
typedef struct {
    Handle handle;
    DeviceEvent *event;
    bool has_ended;
} Completion;

// The command holds its handle from now until it has ended. Give completion_adopt what submitting returns.
DeviceSubmission completion_begin(Completion *completion, simt_stream *stream, const char *call_name);
bool completion_adopt(Completion *completion, DeviceEvent *event);
simt_status completion_wait(Completion *completion, double timeout_seconds);

// ---- modules.c

struct simt_kernel {
    simt_module *owner;
    LaunchModule *module;
    uint32_t index;
    const IsaSignature *signature;
    simt_parameter *parameters;
};

// A template's instance, and an HLSL entry point, each need a compilation of their own.
typedef struct {
    const char *entry; // NULL for the file as it stands
    LaunchModule *module;
} ModuleBuild;

struct simt_module {
    Handle handle;
    SourceRequest request;
    LaunchOptions options;
    const SourceLanguage *language;
    const char *log;
    LIST(const char *) kernel_names;

    pthread_mutex_t lock; // guards the rest
    Arena arena;
    LIST(ModuleBuild) builds;
    LIST(simt_kernel *) kernels;
};

// A launch of one work-item, without arguments.
Launch api_launch_of(const simt_module *owner, LaunchModule *module, uint32_t kernel_index);

// ---- arguments.c

// Fills in the launch's grid and arguments, which come from the arena.
bool api_read_grid(const simt_grid *grid, Launch *launch, Error *error);
bool api_read_arguments(const simt_context *context, const simt_argument *arguments, size_t count,
                        uint32_t shared_bytes, Launch *launch, Arena *arena, Error *error);

// ---- memory.c

// The live allocation that holds these bytes. The caller drops it. NULL on an error.
MemoryAllocation *api_find_memory(const simt_context *context, simt_address address, uint64_t size_bytes,
                                  Error *error);
