#include "frontend/source/fatbin.h"

#include <ctype.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/path.h"

#define MAGIC "\177SIMTFB\n"
#define TEXT_MAGIC "// simt fat binary, in hexadecimal"

enum { MAGIC_BYTES = sizeof MAGIC - 1, TEXT_MAGIC_BYTES = sizeof TEXT_MAGIC - 1, TEXT_LINE_BYTES = 48 };

// The checksum covers all that follows it.
typedef struct {
    char magic[MAGIC_BYTES];
    uint64_t size_bytes, checksum;
    uint32_t version, kind;
} Header;

// A source's path comes just before its text. Strings include their terminators.
typedef enum {
    SECTION_NAME = 1,
    SECTION_AS_WRITTEN,
    SECTION_OPTIMIZED,
    SECTION_SOURCE_PATH,
    SECTION_SOURCE_TEXT,
    SECTION_UNIT,
    SECTION_MAX_REGISTERS,
    SECTION_ARCHITECTURE,
    SECTION_OPTIONS,
} SectionKind;

typedef struct {
    uint32_t kind, size_bytes;
} Section;

static uint64_t checksum_of(const char *image, size_t size_bytes) {
    return XXH64(image + offsetof(Header, version), size_bytes - offsetof(Header, version), 0);
}

static void put_section(Text *image, SectionKind kind, const void *bytes, size_t size_bytes) {
    if (!size_bytes)
        return;
    text_append(image, (const char *)&(Section){kind, (uint32_t)size_bytes}, sizeof(Section));
    text_append(image, bytes, size_bytes);
}

static void put_string(Text *image, SectionKind kind, const char *string) {
    put_section(image, kind, string, strlen(string) + 1);
}

void fatbin_write(const Fatbin *fatbin, Text *image) {
    size_t start = image->length;
    Header header = {.version = FATBIN_VERSION, .kind = fatbin->kind};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    text_append(image, (const char *)&header, sizeof header);
    put_string(image, SECTION_NAME, fatbin->name);
    put_section(image, SECTION_AS_WRITTEN, fatbin->as_written.bytes, fatbin->as_written.size_bytes);
    put_section(image, SECTION_OPTIMIZED, fatbin->optimized.bytes, fatbin->optimized.size_bytes);
    LIST_EACH (source, fatbin->sources) {
        put_string(image, SECTION_SOURCE_PATH, source->name);
        put_string(image, SECTION_SOURCE_TEXT, source->text);
    }
    LIST_EACH (unit, fatbin->units)
        put_string(image, SECTION_UNIT, *unit);
    put_section(image, SECTION_MAX_REGISTERS, &fatbin->max_registers, sizeof fatbin->max_registers);
    put_section(image, SECTION_ARCHITECTURE, &fatbin->architecture, sizeof fatbin->architecture);
    put_string(image, SECTION_OPTIONS, fatbin->options ? fatbin->options : "");
    header.size_bytes = image->length - start;
    header.checksum = checksum_of(image->bytes + start, header.size_bytes);
    memcpy(image->bytes + start, &header, sizeof header);
}

static const char digits[] = "0123456789abcdef";

void fatbin_write_text(const Text *image, Text *text) {
    text_format(text, TEXT_MAGIC);
    for (size_t i = 0; i < image->length; i++) {
        unsigned char byte = (unsigned char)image->bytes[i];
        size_t skipped = i % TEXT_LINE_BYTES != 0;
        text_append(text, (char[]){'\n', digits[byte >> 4], digits[byte & 15]} + skipped, 3 - skipped);
    }
    text_format(text, "\n");
}

static bool begins_with(const void *image, size_t size_bytes, const char *magic) {
    return size_bytes >= strlen(magic) && strncmp(image, magic, strlen(magic)) == 0;
}

bool fatbin_is(const void *image, size_t size_bytes) {
    return begins_with(image, size_bytes, MAGIC) || begins_with(image, size_bytes, TEXT_MAGIC);
}

size_t fatbin_size(const void *image) {
    if (begins_with(image, SIZE_MAX, TEXT_MAGIC))
        return strlen(image);
    Header header = {0};
    if (begins_with(image, SIZE_MAX, MAGIC))
        memcpy(&header, image, sizeof header);
    return header.size_bytes <= FATBIN_MAX_BYTES ? header.size_bytes : 0;
}

// It stops at whatever is no digit, and the checksum then tells that bytes are missing.
static FatbinCode decode_text(Arena *arena, FatbinCode text) {
    char *bytes = arena_alloc(arena, text.size_bytes / 2, 1);
    size_t count = 0;
    for (size_t i = TEXT_MAGIC_BYTES; i < text.size_bytes; i++) {
        const char *digit = memchr(digits, text.bytes[i], sizeof digits - 1);
        if (!digit && !isspace((unsigned char)text.bytes[i]))
            break;
        if (digit) {
            bytes[count / 2] = (char)((unsigned char)bytes[count / 2] << 4 | (digit - digits));
            count++;
        }
    }
    return (FatbinCode){bytes, count / 2};
}

static bool read_header(FatbinCode image, Header *header) {
    if (image.size_bytes < sizeof *header)
        return false;
    memcpy(header, image.bytes, sizeof *header);
    return memcmp(header->magic, MAGIC, MAGIC_BYTES) == 0 && header->size_bytes >= sizeof *header &&
           header->size_bytes <= image.size_bytes &&
           header->checksum == checksum_of(image.bytes, header->size_bytes);
}

static bool read_number(FatbinCode contents, uint32_t *number) {
    if (contents.size_bytes == sizeof *number)
        memcpy(number, contents.bytes, sizeof *number);
    return contents.size_bytes == sizeof *number;
}

// A section of an unknown kind is passed over, so that one can be added without a new version.
static bool read_section(Arena *arena, uint32_t kind, FatbinCode contents, Fatbin *fatbin) {
    bool is_string = contents.size_bytes && !contents.bytes[contents.size_bytes - 1];
    switch (kind) {
    case SECTION_NAME: fatbin->name = contents.bytes; return is_string;
    case SECTION_AS_WRITTEN: fatbin->as_written = contents; return true;
    case SECTION_OPTIMIZED: fatbin->optimized = contents; return true;
    case SECTION_SOURCE_PATH:
        LIST_PUSH(arena, fatbin->sources, (SourceHeader){contents.bytes, ""});
        return is_string;
    case SECTION_SOURCE_TEXT:
        if (fatbin->sources.count)
            LIST_LAST(fatbin->sources).text = contents.bytes;
        return is_string && fatbin->sources.count;
    case SECTION_UNIT: LIST_PUSH(arena, fatbin->units, contents.bytes); return is_string;
    case SECTION_MAX_REGISTERS: return read_number(contents, &fatbin->max_registers);
    case SECTION_ARCHITECTURE: return read_number(contents, &fatbin->architecture);
    case SECTION_OPTIONS: fatbin->options = contents.bytes; return is_string;
    default: return true;
    }
}

static bool read_sections(Arena *arena, FatbinCode rest, Fatbin *fatbin) {
    for (Section section; rest.size_bytes >= sizeof section;) {
        memcpy(&section, rest.bytes, sizeof section);
        size_t whole_bytes = sizeof section + section.size_bytes;
        if (whole_bytes > rest.size_bytes ||
            !read_section(arena, section.kind, (FatbinCode){rest.bytes + sizeof section, section.size_bytes},
                          fatbin))
            return false;
        rest = (FatbinCode){rest.bytes + whole_bytes, rest.size_bytes - whole_bytes};
    }
    return !rest.size_bytes;
}

static bool is_complete(const Fatbin *fatbin) {
    bool has_code = fatbin->as_written.size_bytes && fatbin->optimized.size_bytes;
    return fatbin->name && (has_code || fatbin->kind == FATBIN_REFERENCE) &&
           (fatbin->kind == FATBIN_EXECUTABLE || fatbin->units.count == 1);
}

bool fatbin_read(Arena *arena, const void *bytes, size_t size_bytes, Fatbin *fatbin, Error *error) {
    FatbinCode image = {bytes, size_bytes};
    if (!fatbin_is(bytes, size_bytes))
        return error_set(error, "this is no device code from simt-cc; build it again with simt-cc");
    if (begins_with(bytes, size_bytes, TEXT_MAGIC))
        image = decode_text(arena, image);
    Header header;
    if (!read_header(image, &header))
        return error_set(error, "the device code is damaged or cut short; build it again");
    if (header.version != FATBIN_VERSION)
        return error_set(error,
                         "the device code has format %u, and this simt reads format %d; use the simt "
                         "that built it, or build it again",
                         header.version, FATBIN_VERSION);
    *fatbin = (Fatbin){.kind = header.kind, .options = ""};
    FatbinCode sections = {image.bytes + sizeof header, header.size_bytes - sizeof header};
    return (header.kind < FATBIN_KIND_COUNT && read_sections(arena, sections, fatbin) &&
            is_complete(fatbin)) ||
           error_set(error, "the device code is malformed; build it again");
}

bool fatbin_is_named(const char *path) {
    return path_has_ending(path, FATBIN_ENDING) || path_has_ending(path, ".cubin");
}

bool fatbin_read_file(Arena *arena, const char *path, Fatbin *fatbin) {
    Text bytes = {0};
    Error ignored;
    bool is_read =
        (fatbin_is_named(path) || path_has_ending(path, ".ptx")) &&
        file_read(path, FATBIN_MAX_BYTES, &bytes, &ignored) && fatbin_is(text_string(&bytes), bytes.length) &&
        fatbin_read(arena, arena_copy(arena, bytes.bytes, bytes.length, 1), bytes.length, fatbin, &ignored);
    text_release(&bytes);
    return is_read;
}

bool fatbin_find(FatbinCode *rest, FatbinCode *image) {
    for (const char *found;
         rest->size_bytes && (found = memmem(rest->bytes, rest->size_bytes, MAGIC, MAGIC_BYTES));) {
        *rest = (FatbinCode){found, rest->size_bytes - (size_t)(found - rest->bytes)};
        Header header;
        bool is_whole = read_header(*rest, &header);
        *image = (FatbinCode){found, is_whole ? header.size_bytes : MAGIC_BYTES};
        *rest = (FatbinCode){found + image->size_bytes, rest->size_bytes - image->size_bytes};
        if (is_whole)
            return true;
    }
    return false;
}
