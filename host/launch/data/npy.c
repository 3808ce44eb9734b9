#include "host/launch/data/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bits.h"
#include "base/file.h"
#include "host/launch/data/npy_header.h"

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, MAX_HEADER_BYTES = 1 << 20, HEADER_ALIGNMENT = 64 };

static bool read_header(FILE *stream, Arena *arena, Array *array, Error *error) {
    uint8_t start[MAGIC_BYTES + 2] = {0};
    if (fread(start, sizeof start, 1, stream) != 1 || memcmp(start, magic, MAGIC_BYTES) != 0) {
        if (ferror(stream))
            return error_set_as(error, ERROR_SYSTEM, "%m");
        return error_set(error, memcmp(start, "PK", 2) == 0
                                    ? "it is an archive, as numpy.savez writes; use numpy.save for one array"
                                    : "it is not a .npy file; a file of plain bytes must end in .bin");
    }
    unsigned version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return error_set(error, "it is a .npy file of version %u; 1 to 3 are known", version);
    uint32_t length = 0;
    if (fread(&length, version == 1 ? 2 : 4, 1, stream) != 1 || length > MAX_HEADER_BYTES)
        return error_set(error, "its header is damaged");
    char *header = arena_alloc(arena, length + 1, 1);
    if (fread(header, 1, length, stream) != length)
        return error_set(error, "it ends within its header");
    array->has_utf8_descr = version == 3;
    return npy_parse_header(header, arena, array, error);
}

static bool read_data(FILE *stream, Array *array, Error *error) {
    size_t count = fread(array->bytes, 1, array->size_bytes, stream);
    if (ferror(stream))
        return error_set_as(error, ERROR_SYSTEM, "%m");
    if (count < array->size_bytes)
        return error_set(error, "it is cut short: it holds %zu of its array's %" PRIu64 " bytes", count,
                         array->size_bytes);
    return fgetc(stream) == EOF ||
           error_set(error, "it goes on after its array's %" PRIu64 " bytes", array->size_bytes);
}

static bool size_plain_bytes(FILE *stream, Arena *arena, Array *array, Error *error) {
    (void)arena;
    struct stat status;
    if (fstat(fileno(stream), &status) != 0 || !S_ISREG(status.st_mode))
        return error_set(error, "it is not a regular file");
    *array = array_of_bytes((uint64_t)status.st_size);
    return true;
}

static bool read_file(const char *path, bool (*describe)(FILE *, Arena *, Array *, Error *),
                      ArrayStore *store, Array *array, Error *error) {
    *array = (Array){0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", path);
    LIST_PUSH(store->arena, store->read_paths, arena_string(store->arena, path));
    bool is_read = describe(stream, store->arena, array, error) && array_allocate(array, store, error) &&
                   read_data(stream, array, error);
    (void)fclose(stream);
    if (is_read)
        return true;
    array_release(array);
    return error_reword(error, "cannot use %s: %s", path, error->message);
}

bool npy_read(const char *path, ArrayStore *store, Array *array, Error *error) {
    return read_file(path, read_header, store, array, error);
}

bool npy_read_plain(const char *path, ArrayStore *store, Array *array, Error *error) {
    return read_file(path, size_plain_bytes, store, array, error);
}

// The oldest version that can hold the header, since more readers know it. Version 2 allows a long one, and
// version 3 is UTF-8 where the others are Latin-1.
static void format_start(Text *start, const Array *array) {
    Text header = {0};
    npy_format_header(&header, array);
    bool is_short = header.length + HEADER_ALIGNMENT <= UINT16_MAX;
    unsigned version = array->descr && array->has_utf8_descr ? 3 : is_short ? 1 : 2;
    size_t length_bytes = version == 1 ? 2 : 4, prefix_bytes = MAGIC_BYTES + 2 + length_bytes;
    uint32_t length = (uint32_t)(round_up(prefix_bytes + header.length + 1, HEADER_ALIGNMENT) - prefix_bytes);
    text_append(start, magic, MAGIC_BYTES);
    text_append(start, (char[]){(char)version, 0}, 2);
    text_append(start, (const char *)&length, length_bytes);
    text_format(start, "%-*s\n", (int)length - 1, header.bytes);
    text_release(&header);
}

bool npy_write(const char *path, const Array *array, Error *error) {
    Text start = {0};
    format_start(&start, array);
    FilePart parts[] = {{start.bytes, start.length}, {array->bytes, array->size_bytes}};
    bool is_written = file_write_parts(path, parts, COUNT_OF(parts), error);
    text_release(&start);
    return is_written;
}
