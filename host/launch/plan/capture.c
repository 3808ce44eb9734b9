#include "host/launch/plan/capture.h"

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
#include "host/launch/plan/plan.h"

enum { MAX_SPELLED_SCALARS = 16 };

typedef struct {
    const Launch *launch;
    const IsaSignature *signature;
    const char *folder, *stem; // every file's name starts with the stem
    Arena arena;
    Text text;
    Error *error;
} Capture;

static const char *plain_name(Capture *capture, const char *name) {
    char *plain = arena_format(&capture->arena, "%.100s", name);
    for (char *next = plain; *next; next++)
        *next = (char)(isalnum((unsigned char)*next) ? *next : '_');
    return plain;
}

static const char *path_of(Capture *capture, const char *file_name) {
    return arena_format(&capture->arena, "%s/%s", capture->folder, file_name);
}

// Writes the array, and appends the value that reads it back.
static bool add_array(Capture *capture, const char *name, const Array *array) {
    bool is_typed = array->element.field_count > 0;
    const char *file_name = arena_format(&capture->arena, "%s-%s.%s", capture->stem,
                                         plain_name(capture, name), is_typed ? "npy" : "bin");
    const char *path = path_of(capture, file_name);
    text_format(&capture->text, "@%s", file_name);
    return is_typed ? npy_write(path, array, capture->error)
                    : file_write(path, array->bytes, array->size_bytes, capture->error);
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

// Its rows are packed.
static bool add_image(Capture *capture, const IsaParam *param, const ExecArgument *argument) {
    const IsaImage *image = argument->image;
    Array array = array_of_image(image, param->image, &capture->arena);
    if (!array_allocate(&array, &(ArrayStore){.limit_bytes = UINT64_MAX}, capture->error))
        return false;
    size_t row_bytes = (size_t)image->size[0] * isa_texel_bytes(image->format);
    for (size_t row = 0; row < (size_t)image->size[1] * image->size[2]; row++) {
        size_t offset =
            row % image->size[1] * image->pitch_bytes[0] + row / image->size[1] * image->pitch_bytes[1];
        memcpy(array.bytes + row * row_bytes, (const uint8_t *)argument->bytes + offset, row_bytes);
    }
    bool is_added = add_array(capture, param->name, &array);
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
        return add_array(capture, param->name, &array);
    }
    for (uint32_t i = 0; i < layout.field_count; i++) {
        text_format(&capture->text, "%s", i ? ", " : "");
        scalar_format(&capture->text, layout.fields[i], bytes + layout.fields[i].offset_bytes, 0);
    }
    return true;
}

static bool is_buffer(const Capture *capture, uint32_t index) {
    return capture->signature->params[index].kind == ISA_PARAM_BUFFER &&
           capture->launch->arguments[index].bytes;
}

// The first parameter from `from` on that has the same buffer, or the number of parameters.
static uint32_t next_use(const Capture *capture, uint32_t index, uint32_t from) {
    const ExecArgument *arguments = capture->launch->arguments;
    while (from < capture->signature->param_count &&
           !(is_buffer(capture, from) && arguments[from].bytes == arguments[index].bytes &&
             arguments[from].size_bytes == arguments[index].size_bytes))
        from++;
    return from;
}

static void note_overlaps(Capture *capture, uint32_t index) {
    const ExecArgument *arguments = capture->launch->arguments;
    uintptr_t start = (uintptr_t)arguments[index].bytes;
    for (uint32_t i = 0; i < index; i++) {
        uintptr_t other = (uintptr_t)arguments[i].bytes;
        if (is_buffer(capture, i) && start < other + arguments[i].size_bytes &&
            other < start + arguments[index].size_bytes)
            text_format(&capture->text, "# In the program %s overlapped %s; here they are apart.\n",
                        capture->signature->params[index].name, capture->signature->params[i].name);
    }
}

// A buffer that serves two parameters may have two types, so it gets none.
static bool declare_buffer(Capture *capture, uint32_t index) {
    const IsaParam *param = &capture->signature->params[index];
    const ExecArgument *argument = &capture->launch->arguments[index];
    bool is_typed =
        next_use(capture, index, index + 1) == capture->signature->param_count && !param->header.size_bytes;
    Array array = array_view(argument->bytes, argument->size_bytes, is_typed ? param->layout : (IsaLayout){0},
                             &capture->arena);
    note_overlaps(capture, index);
    text_format(&capture->text, "buffer %s = ", plain_name(capture, param->name));
    bool is_added = add_array(capture, param->name, &array);
    text_format(&capture->text, "\n");
    if (argument->is_read_only)
        text_format(&capture->text, "read-only = %s\n", plain_name(capture, param->name));
    return is_added;
}

static bool add_argument(Capture *capture, uint32_t index) {
    const IsaParam *params = capture->signature->params, *param = &params[index];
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
        text_format(&capture->text, "%s",
                    argument->bytes ? plain_name(capture, params[next_use(capture, index, 0)].name) : "null");
    text_format(&capture->text, "  # %s\n", param->name);
    return is_added;
}

static bool add_variables(Capture *capture) {
    const Launch *launch = capture->launch;
    if (!launch->variables || !launch->variables->list.count)
        return true;
    const IsaProgram *program =
        launch_program(launch, lowest_bit(launch_builds(&launch->settings)), capture->error);
    if (!program)
        return false;
    uint8_t *const *table = launch_variable_table(launch->variables, program, &capture->arena);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const IsaVariable *variable = &program->variables[i];
        if (!table[i])
            continue;
        Array array = array_view(table[i], variable->size_bytes, variable->element, &capture->arena);
        text_format(&capture->text, "variable %s = ", variable->name);
        if (!add_array(capture, arena_format(&capture->arena, "variable_%s", variable->name), &array))
            return false;
        text_format(&capture->text, "\n");
    }
    return true;
}

static bool add_memory(Capture *capture) {
    uint32_t count = signature_argument_count(capture->signature);
    for (uint32_t i = 0; i < count; i++) {
        if (is_buffer(capture, i) && next_use(capture, i, 0) == i && !declare_buffer(capture, i))
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!add_argument(capture, i))
            return false;
    }
    if (count < capture->signature->param_count)
        text_format(&capture->text, "shared = %" PRIu64 "\n", capture->launch->arguments[count].size_bytes);
    return add_variables(capture);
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
                       .error = error};
    capture.stem = plain_name(&capture, capture.signature->name);
    const char *launch_path =
        path_of(&capture, arena_format(&capture.arena, "%s%s", capture.stem, PLAN_FILE_ENDING));
    add_settings(&capture, source);
    bool is_written = folder_make(folder, error) &&
                      file_write(path_of(&capture, path_base_name(source->source_name)), source->source,
                                 source->source_bytes, error) &&
                      add_memory(&capture) &&
                      file_write(launch_path, capture.text.bytes, capture.text.length, error);
    if (is_written)
        text_format(path, "%s", launch_path);
    text_release(&capture.text);
    arena_release(&capture.arena);
    return is_written;
}
