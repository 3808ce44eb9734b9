// Reading, writing, copying and filling images.
#include "host/api/opencl/memory/buffer.h"
#include "host/api/opencl/memory/image.h"
#include "host/api/opencl/memory/image_format.h"
#include "host/api/opencl/memory/transfer.h"

typedef struct {
    cl_mem image;
    const size_t *origin, *region;
} Texels;

static bool take_texels(Call *call, Texels texels, TransferEnd *end) {
    *end = (TransferEnd){.memory = texels.image};
    return image_take_box(call, texels.image, texels.origin, texels.region, &end->box);
}

// The same texels with other pitches, from this offset on.
static bool take_counterpart(Call *call, const TransferEnd *image, size_t row_pitch, size_t slice_pitch,
                             size_t offset_bytes, Box *box) {
    *box = image->box;
    box->offset_bytes = offset_bytes;
    return image_take_pitches(call, image->memory->type, row_pitch, slice_pitch, box);
}

static cl_int move_texels(Call *call, Submission submission, Texels texels, size_t row_pitch,
                          size_t slice_pitch, void *host_bytes) {
    TransferEnd device, host = {.host_bytes = host_bytes};
    if (command_check(call, &submission) && take_texels(call, texels, &device) &&
        take_counterpart(call, &device, row_pitch, slice_pitch, 0, &host.box))
        transfer_with_host(call, &submission, device, host);
    return call_end(call);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool is_blocking, const size_t *origin,
                          const size_t *region, size_t row_pitch, size_t slice_pitch, void *host_bytes,
                          cl_uint wait_count, const cl_event *waits, cl_event *event) {
    Submission submission = {CL_COMMAND_READ_IMAGE, queue, wait_count, waits, event, is_blocking};
    return move_texels(&(Call)CALL_BEGIN, submission, (Texels){image, origin, region}, row_pitch, slice_pitch,
                       host_bytes);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool is_blocking, const size_t *origin,
                           const size_t *region, size_t row_pitch, size_t slice_pitch, const void *host_bytes,
                           cl_uint wait_count, const cl_event *waits, cl_event *event) {
    Submission submission = {CL_COMMAND_WRITE_IMAGE, queue, wait_count, waits, event, is_blocking};
    return move_texels(&(Call)CALL_BEGIN, submission, (Texels){image, origin, region}, row_pitch, slice_pitch,
                       (void *)host_bytes);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *source_origin,
                          const size_t *target_origin, const size_t *region, cl_uint wait_count,
                          const cl_event *waits, cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_COPY_IMAGE, queue, wait_count, waits, .event = event};
    TransferEnd from, to;
    if (command_check(&call, &submission) &&
        take_texels(&call, (Texels){source, source_origin, region}, &from) &&
        take_texels(&call, (Texels){target, target_origin, region}, &to) &&
        REQUIRE(&call,
                source->image.format.order == target->image.format.order &&
                    source->image.format.type == target->image.format.type,
                CL_IMAGE_FORMAT_MISMATCH, "the two images have different formats"))
        transfer_copy(&call, &submission, to, from);
    return call_end(&call);
}

static cl_int copy_with_buffer(Call *call, Submission submission, Texels texels, cl_mem buffer,
                               size_t offset_bytes) {
    TransferEnd image, flat = {.memory = buffer};
    bool is_to_buffer = submission.type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    if (command_check(call, &submission) && buffer_check(call, buffer) && take_texels(call, texels, &image) &&
        REQUIRE(call, texels.image->parent != buffer, CL_INVALID_MEM_OBJECT,
                "the image lies in that same buffer") &&
        take_counterpart(call, &image, 0, 0, offset_bytes, &flat.box) &&
        buffer_check_range(call, buffer, offset_bytes, box_extent(&flat.box)))
        transfer_copy(call, &submission, is_to_buffer ? flat : image, is_to_buffer ? image : flat);
    return call_end(call);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                  const size_t *region, size_t offset, cl_uint wait_count,
                                  const cl_event *waits, cl_event *event) {
    Submission submission = {CL_COMMAND_COPY_IMAGE_TO_BUFFER, queue, wait_count, waits, .event = event};
    return copy_with_buffer(&(Call)CALL_BEGIN, submission, (Texels){image, origin, region}, buffer, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t *origin, const size_t *region, cl_uint wait_count,
                                  const cl_event *waits, cl_event *event) {
    Submission submission = {CL_COMMAND_COPY_BUFFER_TO_IMAGE, queue, wait_count, waits, .event = event};
    return copy_with_buffer(&(Call)CALL_BEGIN, submission, (Texels){image, origin, region}, buffer, offset);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                          const size_t *region, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    Call call = CALL_BEGIN;
    Submission submission = {CL_COMMAND_FILL_IMAGE, queue, wait_count, waits, .event = event};
    TransferEnd to;
    if (command_check(&call, &submission) && take_texels(&call, (Texels){image, origin, region}, &to) &&
        REQUIRE(&call, color, CL_INVALID_VALUE, "the colour is NULL")) {
        uint8_t texel[DEVICE_MAX_PATTERN_BYTES] = {0};
        image_encode_texel(&image->image, color, texel);
        transfer_fill(&call, &submission, to, texel, isa_texel_bytes(image->image.format));
    }
    return call_end(&call);
}
