// Reading, writing, copying and filling buffers.
#include "base/bits.h"
#include "host/api/opencl/memory/buffer.h"
#include "host/api/opencl/memory/pitch.h"
#include "host/api/opencl/memory/transfer.h"

// One side of a rectangular transfer as the program gives it.
typedef struct {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} Rectangle;

static bool take_range(Call *call, cl_mem buffer, size_t offset_bytes, size_t size_bytes, TransferEnd *end) {
    *end = (TransferEnd){.memory = buffer, .box = box_of_range(offset_bytes, size_bytes)};
    return buffer_check(call, buffer) && buffer_check_range(call, buffer, offset_bytes, size_bytes);
}

static bool check_size(Call *call, size_t size_bytes) {
    return REQUIRE(call, size_bytes, CL_INVALID_VALUE, "the size is 0");
}

static bool take_box(Call *call, Rectangle rectangle, const size_t *region, Box *box) {
    if (!REQUIRE(call, rectangle.origin && region, CL_INVALID_VALUE, "an origin or the region is NULL") ||
        !REQUIRE(call, region[0] && region[1] && region[2], CL_INVALID_VALUE, "the region has a size of 0"))
        return false;
    *box = (Box){.size = {region[0], region[1], region[2]}};
    if (!pitch_take(call, rectangle.row_pitch, rectangle.slice_pitch, box))
        return false;
    box->offset_bytes = box_offset(rectangle.origin, box->pitch_bytes);
    return REQUIRE(call, box->pitch_bytes[1] % box->pitch_bytes[0] == 0, CL_INVALID_VALUE,
                   "a slice pitch of %zu is not a multiple of the row pitch, %zu", box->pitch_bytes[1],
                   box->pitch_bytes[0]);
}

static bool take_rectangle(Call *call, cl_mem buffer, Rectangle rectangle, const size_t *region,
                           TransferEnd *end) {
    *end = (TransferEnd){.memory = buffer};
    return buffer_check(call, buffer) && take_box(call, rectangle, region, &end->box) &&
           buffer_check_range(call, buffer, end->box.offset_bytes, box_extent(&end->box));
}

static cl_int move_range(Call *call, Submission submission, cl_mem buffer, size_t offset_bytes,
                         size_t size_bytes, void *host_bytes) {
    TransferEnd device, host = {.host_bytes = host_bytes, .box = box_of_range(0, size_bytes)};
    if (command_check(call, &submission) && take_range(call, buffer, offset_bytes, size_bytes, &device) &&
        check_size(call, size_bytes))
        transfer_with_host(call, &submission, device, host);
    return call_end(call);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, size_t offset,
                           size_t size, void *host_bytes, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    Submission submission = {CL_COMMAND_READ_BUFFER, queue, wait_count, waits, event, is_blocking};
    return move_range(&(Call)CALL_BEGIN, submission, buffer, offset, size, host_bytes);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, size_t offset,
                            size_t size, const void *host_bytes, cl_uint wait_count, const cl_event *waits,
                            cl_event *event) {
    Submission submission = {CL_COMMAND_WRITE_BUFFER, queue, wait_count, waits, event, is_blocking};
    return move_range(&(Call)CALL_BEGIN, submission, buffer, offset, size, (void *)host_bytes);
}

static cl_int move_rectangle(Call *call, Submission submission, cl_mem buffer, const Rectangle sides[2],
                             const size_t *region, void *host_bytes) {
    TransferEnd device, host = {.host_bytes = host_bytes};
    if (command_check(call, &submission) && take_rectangle(call, buffer, sides[0], region, &device) &&
        take_box(call, sides[1], region, &host.box))
        transfer_with_host(call, &submission, device, host);
    return call_end(call);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                               const size_t *origin, const size_t *host_origin, const size_t *region,
                               size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *host_bytes, cl_uint wait_count,
                               const cl_event *waits, cl_event *event) {
    Submission submission = {CL_COMMAND_READ_BUFFER_RECT, queue, wait_count, waits, event, is_blocking};
    Rectangle sides[] = {{origin, row_pitch, slice_pitch}, {host_origin, host_row_pitch, host_slice_pitch}};
    return move_rectangle(&(Call)CALL_BEGIN, submission, buffer, sides, region, host_bytes);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                                const size_t *origin, const size_t *host_origin, const size_t *region,
                                size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *host_bytes, cl_uint wait_count,
                                const cl_event *waits, cl_event *event) {
    Submission submission = {CL_COMMAND_WRITE_BUFFER_RECT, queue, wait_count, waits, event, is_blocking};
    Rectangle sides[] = {{origin, row_pitch, slice_pitch}, {host_origin, host_row_pitch, host_slice_pitch}};
    return move_rectangle(&(Call)CALL_BEGIN, submission, buffer, sides, region, (void *)host_bytes);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset,
                           size_t target_offset, size_t size, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_COPY_BUFFER, queue, wait_count, waits, .event = event};
    TransferEnd from, to;
    if (command_check(&call, &submission) && take_range(&call, source, source_offset, size, &from) &&
        take_range(&call, target, target_offset, size, &to) && check_size(&call, size))
        transfer_copy(&call, &submission, to, from);
    return call_end(&call);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target,
                               const size_t *source_origin, const size_t *target_origin, const size_t *region,
                               size_t source_row_pitch, size_t source_slice_pitch, size_t target_row_pitch,
                               size_t target_slice_pitch, cl_uint wait_count, const cl_event *waits,
                               cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_COPY_BUFFER_RECT, queue, wait_count, waits, .event = event};
    TransferEnd from, to;
    if (command_check(&call, &submission) &&
        take_rectangle(&call, source, (Rectangle){source_origin, source_row_pitch, source_slice_pitch},
                       region, &from) &&
        take_rectangle(&call, target, (Rectangle){target_origin, target_row_pitch, target_slice_pitch},
                       region, &to) &&
        REQUIRE(&call,
                source != target || from.box.pitch_bytes[0] == to.box.pitch_bytes[0] ||
                    from.box.pitch_bytes[1] == to.box.pitch_bytes[1],
                CL_INVALID_VALUE, "within one buffer, the source and the destination differ in both pitches"))
        transfer_copy(&call, &submission, to, from);
    return call_end(&call);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                           size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_FILL_BUFFER, queue, wait_count, waits, .event = event};
    TransferEnd to;
    if (command_check(&call, &submission) && take_range(&call, buffer, offset, size, &to) &&
        REQUIRE(&call, pattern && is_power_of_two(pattern_bytes) && pattern_bytes <= DEVICE_MAX_PATTERN_BYTES,
                CL_INVALID_VALUE, "a pattern is needed, of a power of two up to %d bytes",
                DEVICE_MAX_PATTERN_BYTES) &&
        REQUIRE(&call, (offset | size) % pattern_bytes == 0, CL_INVALID_VALUE,
                "the offset, %zu, and the size, %zu, must be multiples of the pattern's %zu bytes", offset,
                size, pattern_bytes))
        transfer_fill(&call, &submission, to, pattern, pattern_bytes);
    return call_end(&call);
}
