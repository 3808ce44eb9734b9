// The stored form is a Header and then parts, each a 64-bit length and its bytes: the two builds, the
// options, and a name and a text for each source.
#include "host/api/opencl/program/binary.h"

#include <string.h>
#include <xxhash.h>

enum { FORMAT = 1 };

typedef struct {
    char magic[8];
    uint32_t format;
    uint16_t type, has_options;
    uint64_t checksum; // of the parts
} Header;

static const char magic[8] = "simt-cl";

void binary_add_source(Binary *binary, SourceHeader source) {
    SourceHeader copy = {arena_string(&binary->arena, source.name),
                         arena_string(&binary->arena, source.text)};
    LIST_PUSH(&binary->arena, binary->sources, copy);
}

const char *binary_name(const Binary *binary) {
    return binary->sources.count ? binary->sources.items[0].name : "program.spv";
}

size_t binary_size(const Binary *binary) {
    size_t size_bytes = sizeof *binary + (binary->options ? strlen(binary->options) : 0);
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++)
        size_bytes += binary->code[build].length;
    LIST_EACH (source, binary->sources)
        size_bytes += strlen(source->name) + strlen(source->text);
    return size_bytes;
}

Binary binary_copy(const Binary *binary) {
    Binary copy = {.type = binary->type};
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++)
        text_append(&copy.code[build], text_string(&binary->code[build]), binary->code[build].length);
    LIST_EACH (source, binary->sources)
        binary_add_source(&copy, *source);
    copy.options = binary->options ? arena_string(&copy.arena, binary->options) : NULL;
    return copy;
}

void binary_release(Binary *binary) {
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++)
        text_release(&binary->code[build]);
    arena_release(&binary->arena);
    *binary = (Binary){0};
}

bool binary_is_spirv(const void *bytes, size_t size_bytes) {
    return size_bytes >= 4 &&
           (memcmp(bytes, "\x03\x02\x23\x07", 4) == 0 || memcmp(bytes, "\x07\x23\x02\x03", 4) == 0);
}

Binary binary_of_spirv(const void *bytes, size_t size_bytes, cl_program_binary_type type) {
    Binary binary = {.type = type};
    text_append(&binary.code[LAUNCH_AS_WRITTEN], bytes, size_bytes);
    return binary;
}

static void write_part(Text *parts, const char *bytes, uint64_t length) {
    text_append(parts, (const char *)&length, sizeof length);
    text_append(parts, bytes, length);
}

static void write_string(Text *parts, const char *string) {
    write_part(parts, string, strlen(string));
}

void binary_write(const Binary *binary, Text *bytes) {
    if (binary->type == CL_PROGRAM_BINARY_TYPE_NONE)
        return;
    Text parts = {0};
    for (unsigned build = 0; build < LAUNCH_BUILD_COUNT; build++)
        write_part(&parts, text_string(&binary->code[build]), binary->code[build].length);
    write_string(&parts, binary->options ? binary->options : "");
    LIST_EACH (source, binary->sources) {
        write_string(&parts, source->name);
        write_string(&parts, source->text);
    }
    Header header = {.format = FORMAT,
                     .type = (uint16_t)binary->type,
                     .has_options = binary->options != NULL,
                     .checksum = XXH3_64bits(parts.bytes, parts.length)};
    memcpy(header.magic, magic, sizeof magic);
    text_append(bytes, (const char *)&header, sizeof header);
    text_append(bytes, parts.bytes, parts.length);
    text_release(&parts);
}

typedef struct {
    const char *next;
    size_t left_bytes;
} Reader;

static bool read_part(Reader *reader, Text *part) {
    uint64_t length;
    if (reader->left_bytes < sizeof length)
        return false;
    memcpy(&length, reader->next, sizeof length);
    if (length > reader->left_bytes - sizeof length)
        return false;
    text_append(part, reader->next + sizeof length, length);
    reader->next += sizeof length + length;
    reader->left_bytes -= sizeof length + length;
    return true;
}

static bool read_string(Reader *reader, Arena *arena, const char **string) {
    Text part = {0};
    bool is_read = read_part(reader, &part);
    *string = arena_string(arena, text_string(&part));
    text_release(&part);
    return is_read;
}

static bool read_parts(Reader reader, Binary *binary) {
    if (!read_part(&reader, &binary->code[LAUNCH_AS_WRITTEN]) ||
        !read_part(&reader, &binary->code[LAUNCH_OPTIMIZED]) ||
        !read_string(&reader, &binary->arena, &binary->options))
        return false;
    while (reader.left_bytes) {
        SourceHeader source;
        if (!read_string(&reader, &binary->arena, &source.name) ||
            !read_string(&reader, &binary->arena, &source.text))
            return false;
        LIST_PUSH(&binary->arena, binary->sources, source);
    }
    return true;
}

static bool is_known_type(cl_program_binary_type type) {
    return type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE || type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
           type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
}

bool binary_read(const void *bytes, size_t size_bytes, Binary *binary, Error *error) {
    if (binary_is_spirv(bytes, size_bytes)) {
        *binary = binary_of_spirv(bytes, size_bytes, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
        return true;
    }
    Header header;
    if (size_bytes < sizeof header || memcmp(bytes, magic, sizeof magic) != 0)
        return error_set(error, "it is neither SPIR-V nor a binary that simt made");
    memcpy(&header, bytes, sizeof header);
    if (header.format != FORMAT)
        return error_set(error, "it has format %u, and this simt reads format %d", header.format, FORMAT);
    Reader reader = {(const char *)bytes + sizeof header, size_bytes - sizeof header};
    *binary = (Binary){.type = header.type};
    if (header.checksum != XXH3_64bits(reader.next, reader.left_bytes) || !is_known_type(header.type) ||
        !read_parts(reader, binary)) {
        binary_release(binary);
        return error_set(error, "it is cut short or damaged");
    }
    if (!header.has_options || binary->sources.count != 1)
        binary->options = NULL;
    return true;
}
