// Streams of commands, and the events that stand for their ends.
//
// A device runs one command at a time. Their order, and with it every result and simulated time, follows from
// the order of the calls here and from the dependencies; commands/queue.c says how.
#pragma once

#include "host/device/allocation.h"
#include "host/device/box.h"

typedef struct DeviceStream DeviceStream;
typedef struct DeviceEvent DeviceEvent;

typedef struct {
    bool is_out_of_order; // only wait lists and barriers order its commands
    // A submission returns only when its command has ended, unless a host event holds it back or a kernel is
    // waiting for the host. This is fastest, and nothing is left undone if the process ends abruptly.
    bool is_eager;
} DeviceStreamOptions;

// NULL on an error.
DeviceStream *device_stream_create(Device *device, DeviceStreamOptions options, Error *error);
// Its commands still run. Accepts NULL.
void device_stream_release(DeviceStream *stream);
// Whether one of its commands has failed since the last call.
bool device_stream_take_failure(DeviceStream *stream);
// Takes one failure out of that, for a caller that has told of it by other means.
void device_stream_excuse_failure(DeviceStream *stream);

typedef enum {
    DEVICE_PENDING,
    DEVICE_COMPLETE,
    DEVICE_FAILED,  // it could not be run, it hung or was cancelled, or the host failed it
    DEVICE_SKIPPED, // an event of its wait list did not complete
} DeviceStatus;

// What all commands have. All but the stream may be zero.
typedef struct {
    DeviceStream *stream;
    DeviceEvent *const *waits;
    uint32_t wait_count;
    bool is_blocking;      // the call waits for the command's end
    const char *call_name; // what findings call the command; it must last
    const HostSite *site;  // of that call; likewise
    const void *origin;    // for the device's observer
    void *context;
    // Comes after the observer's command_ran and under the same rules, before any later command begins.
    DeviceListener *ran;
    // Comes once the event has ended in any way, perhaps before the submission has returned. It may use the
    // device. It never comes if the submission fails.
    void (*ended)(void *context);
} DeviceSubmission;

// A box in an allocation, or else in the host's bytes.
typedef struct {
    MemoryAllocation *allocation;
    void *host_bytes;
    Box box;
} DevicePlace;

// Whether both are in allocations, and share a byte.
bool device_places_overlap(DevicePlace a, DevicePlace b);

enum { DEVICE_MAX_PATTERN_BYTES = 128 };

// Each of these returns an event for the caller to release, or NULL on an error.

// The launch, its arguments and their values are copied; what else it points at must last until it has ended.
// It is compiled now, and refused now if the GPU cannot hold it.
DeviceEvent *device_submit_launch(const DeviceSubmission *submission, const Launch *launch, Error *error);
// The boxes have one size, and do not overlap.
DeviceEvent *device_submit_copy(const DeviceSubmission *submission, DevicePlace to, DevicePlace from,
                                Error *error);
// Rows hold whole patterns.
DeviceEvent *device_submit_fill(const DeviceSubmission *submission, DevicePlace to, const void *pattern,
                                size_t pattern_bytes, Error *error);

typedef struct {
    DevicePlace place;
    const char *name; // for findings; it must last
    bool is_read, is_written;
} DeviceWorkRange;

// What a library does on a GPU, and the host computes here. The ranges and the arguments are copied.
typedef struct {
    const DeviceWorkRange *ranges;
    uint32_t range_count;
    double time_us;
    // Gets the first byte of each range, and is false if memory ran out. With NULL the ranges are only
    // checked.
    bool (*compute)(const void *arguments, void *const *bytes);
    const void *arguments;
    size_t argument_bytes;
} DeviceWork;

DeviceEvent *device_submit_work(const DeviceSubmission *submission, const DeviceWork *work, Error *error);

// What a marker does in a stream that is out of order; a set of bits.
typedef enum {
    DEVICE_MARKER_ALONE,
    DEVICE_MARKER_FOLLOWS_ALL,
    DEVICE_MARKER_PRECEDES_ALL,
    DEVICE_MARKER_TELLS_HOST = 4, // in any stream: its end orders the host as a wait for it would
} DeviceMarker;

// Does nothing, and takes no time. With `ran`, it is a function of the host's in the stream.
DeviceEvent *device_submit_marker(const DeviceSubmission *submission, DeviceMarker kind, Error *error);

// A part of an allocation that the host uses in place, from the end of one command to the start of another.
// Commands that use it meanwhile are at fault.
typedef struct DeviceMapping DeviceMapping;
typedef enum { DEVICE_MAP_READ, DEVICE_MAP_WRITE, DEVICE_MAP_OVERWRITE } DeviceMapAccess;

// The caller passes the mapping to one of the next two calls before it frees the allocation.
DeviceEvent *device_submit_map(const DeviceSubmission *submission, DevicePlace place, DeviceMapAccess access,
                               DeviceMapping **mapping, Error *error);
DeviceEvent *device_submit_unmap(const DeviceSubmission *submission, DeviceMapping *mapping, Error *error);
// Ends it with no command.
void device_mapping_forget(DeviceMapping *mapping);

// An event that the host ends, once. NULL on an error.
DeviceEvent *device_host_event_create(Device *device, Error *error);
void device_host_event_end(DeviceEvent *event, bool has_failed);

// The host that learns of an event's end is ordered after it, with all that it submits from then on.
DeviceStatus device_event_wait(DeviceEvent *event);
DeviceStatus device_event_query(DeviceEvent *event);
// The same as a query, for a status that the program does not get to see.
DeviceStatus device_event_peek(DeviceEvent *event);
bool device_event_has_begun(DeviceEvent *event);

// On the simulated clock, which only commands move on. It skips 0, which programs take for unset.
typedef struct {
    uint64_t queued_ns, start_ns, end_ns;
} DeviceTimes;

// Of an event that has completed.
DeviceTimes device_event_times(const DeviceEvent *event);
// Why a failed command could not be run; 0 where it ran but did not finish.
ErrorCode device_event_error(const DeviceEvent *event);
DeviceEvent *device_event_hold(DeviceEvent *event);
// Its command still runs. Accepts NULL.
void device_event_release(DeviceEvent *event);
