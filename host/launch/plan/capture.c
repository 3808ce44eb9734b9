#include "host/launch/plan/capture.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "base/file.h"
#include "base/path.h"
#include "host/device/signature_text.h"
#include "host/launch/data/npy.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/image.h"
#include "host/launch/plan/capture_writer.h"
#include "host/launch/plan/plan.h"

enum { MAX_SPELLED_SCALARS = 16 };

const char *capture_plain_name(Capture *capture, const char *name) {
    char *plain = arena_format(&capture->arena, "%.100s", name);
    for (char *next = plain; *next; next++)
        *next = (char)(isalnum((unsigned char)*next) ? *next : '_');
    return plain;
}

static const char *path_of(Capture *capture, const char *file_name) {
    return arena_format(&capture->arena, "%s/%s", capture->folder, file_name);
}

bool capture_add_array(Capture *capture, const char *name, const Array *array) {
    bool is_typed = array->element.field_count > 0;
    const char *file_name =
        arena_format(&capture->arena, "%s-%s.%s", capture->stem, name, is_typed ? "npy" : "bin");
    const char *path = path_of(capture, file_name);
    text_format(&capture->text, "@%s", file_name);
    return is_typed ? npy_write(path, array, capture->error)
                    : file_write(path, array->bytes, array->size_bytes, capture->error);
}

// No buffer's name has a dash, so this is no buffer's file.
static const char *file_name_of(Capture *capture, const IsaParam *param) {
    return arena_format(&capture->arena, "arg%td-%s", param - capture->signature->params,
                        capture_plain_name(capture, param->name));
}

static Array array_of_image(const IsaImage *image, IsaImageType type, Arena *arena) {
    uint32_t texel_bytes = isa_texel_bytes(image->format);
    uint32_t channel_bytes = isa_texel_bytes((IsaImageFormat){ISA_ORDER_R, image->format.type});
    bool is_float = image->format.type == ISA_CHANNEL_FLOAT || image->format.type == ISA_CHANNEL_HALF;
    IsaField channel = {.size_bytes = (uint8_t)(channel_bytes ? channel_bytes : texel_bytes),
                        .kind = is_float ? ISA_FLOAT : ISA_UNSIGNED};
    Array array = array_of_scalars(channel, 0, arena);
    array.rank = 0;
    for (uint32_t axis = type.dimensions + (uint32_t)type.is_array; axis--;)
        array.shape[array.rank++] = image->size[axis];
    array.shape[array.rank++] = texel_bytes / channel.size_bytes;
    return array;
}

// The launch has been checked, so an image lies within an allocation.
static const uint8_t *texels_at(Capture *capture, uint64_t address) {
    const Reached *reached = reach_add(&capture->reach, address);
    assert(reached);
    return reached->allocation->bytes + (address - reached->allocation->address);
}

// Its rows are packed.
static bool add_image(Capture *capture, const IsaParam *param, const ExecArgument *argument) {
    const IsaImage *image = argument->image;
    Array array = array_of_image(image, param->image, &capture->arena);
    if (!array_allocate(&array, &(ArrayStore){.limit_bytes = UINT64_MAX}, capture->error))
        return false;
    const uint8_t *texels = texels_at(capture, argument->address);
    size_t row_bytes = (size_t)image->size[0] * isa_texel_bytes(image->format);
    for (size_t row = 0; row < (size_t)image->size[1] * image->size[2]; row++) {
        size_t offset =
            row % image->size[1] * image->pitch_bytes[0] + row / image->size[1] * image->pitch_bytes[1];
        memcpy(array.bytes + row * row_bytes, texels + offset, row_bytes);
    }
    bool is_added = capture_add_array(capture, file_name_of(capture, param), &array);
    text_format(&capture->text, ":%s:%s", isa_channel_order_name(image->format.order),
                isa_channel_type_name(image->format.type));
    array_release(&array);
    return is_added;
}

static bool add_value(Capture *capture, const IsaParam *param, const ExecArgument *argument) {
    IsaLayout layout = param->layout;
    uint8_t *bytes = arena_alloc(&capture->arena, layout.size_bytes, 1);
    memcpy(bytes, argument->bytes, MIN(argument->size_bytes, layout.size_bytes));
    // Bytes also keep the other members of a union.
    if (!layout_is_packed_vector(layout) || layout.field_count > MAX_SPELLED_SCALARS) {
        Array array = array_view(bytes, layout.size_bytes, (IsaLayout){0}, &capture->arena);
        return capture_add_array(capture, file_name_of(capture, param), &array);
    }
    for (uint32_t i = 0; i < layout.field_count; i++) {
        text_format(&capture->text, "%s", i ? ", " : "");
        scalar_format(&capture->text, layout.fields[i], bytes + layout.fields[i].offset_bytes, 0);
    }
    return true;
}

static bool add_argument(Capture *capture, uint32_t index) {
    const IsaParam *param = &capture->signature->params[index];
    const ExecArgument *argument = &capture->launch->arguments[index];
    bool is_added = true;
    text_format(&capture->text, "arg = ");
    if (param->kind == ISA_PARAM_VALUE)
        is_added = add_value(capture, param, argument);
    else if (param->kind == ISA_PARAM_IMAGE)
        is_added = add_image(capture, param, argument);
    else if (param->kind == ISA_PARAM_SAMPLER)
        sampler_format(&capture->text, *(const uint32_t *)argument->bytes);
    else if (param->kind == ISA_PARAM_LOCAL)
        text_format(&capture->text, "local:%" PRIu64, argument->size_bytes);
    else
        capture_add_pointer(capture, argument->address);
    text_format(&capture->text, "  # %s\n", param->name);
    return is_added;
}

static bool add_arguments(Capture *capture) {
    uint32_t count = signature_argument_count(capture->signature);
    for (uint32_t i = 0; i < count; i++) {
        if (!add_argument(capture, i))
            return false;
    }
    if (count < capture->signature->param_count)
        text_format(&capture->text, "shared = %" PRIu64 "\n", capture->launch->arguments[count].size_bytes);
    return true;
}

// Empty quotes keep a '#' or ';' from starting a comment, and mean nothing to the compiler.
static void add_build_options(Text *text, const char *options) {
    text_format(text, "build-options = ");
    for (char before = ' '; *options; before = *options++) {
        bool starts_comment = strchr("#;", *options) && isspace((unsigned char)before);
        text_format(text, "%s%c", starts_comment ? "\"\"" : "",
                    isspace((unsigned char)*options) ? ' ' : *options);
    }
    text_format(text, "\n");
}

static void add_sizes(Text *text, const char *key, uint32_t dimensions, const uint64_t sizes[3]) {
    text_format(text, "%s = %" PRIu64, key, sizes[0]);
    for (uint32_t axis = 1; axis < dimensions; axis++)
        text_format(text, ", %" PRIu64, sizes[axis]);
    text_format(text, "\n");
}

static void add_settings(Capture *capture, const CaptureSource *source) {
    const ExecGrid *grid = &capture->launch->grid;
    Text *text = &capture->text;
    text_format(text, "format = %d\nsource = %s\nkernel = %s\n", PLAN_FILE_FORMAT,
                path_base_name(source->source_name), capture->signature->symbol);
    if (source->build_options && *source->build_options)
        add_build_options(text, source->build_options);
    if (source->gpu)
        text_format(text, "gpu = %s\n", source->gpu);
    for (uint32_t i = 0; i < source->gpu_setting_count; i++)
        text_format(text, "set = %s\n", source->gpu_settings[i]);
    if (capture->launch->settings.max_registers)
        text_format(text, "max-registers = %u\n", capture->launch->settings.max_registers);
    add_sizes(text, "global", grid->dimensions, grid->global);
    add_sizes(text, "local", grid->dimensions, (uint64_t[]){grid->local[0], grid->local[1], grid->local[2]});
    if (grid->offset[0] || grid->offset[1] || grid->offset[2])
        add_sizes(text, "offset", grid->dimensions, grid->offset);
}

bool capture_launch(const Launch *launch, const CaptureSource *source, const char *folder, Text *path,
                    Error *error) {
    Capture capture = {.launch = launch,
                       .signature = launch_kernel(launch->module, launch->kernel_index),
                       .folder = folder,
                       .reach = {.space = launch->memory},
                       .error = error};
    capture.stem = capture_plain_name(&capture, capture.signature->name);
    const char *launch_path =
        path_of(&capture, arena_format(&capture.arena, "%s%s", capture.stem, PLAN_FILE_ENDING));
    add_settings(&capture, source);
    bool is_written = folder_make(folder, error) &&
                      file_write(path_of(&capture, path_base_name(source->source_name)), source->source,
                                 source->source_bytes, error) &&
                      capture_add_memory(&capture) && add_arguments(&capture) &&
                      file_write(launch_path, capture.text.bytes, capture.text.length, error);
    if (is_written)
        text_format(path, "%s", launch_path);
    reach_release(&capture.reach);
    text_release(&capture.text);
    arena_release(&capture.arena);
    return is_written;
}
