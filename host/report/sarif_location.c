#include "host/report/sarif_location.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "base/text.h"

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const char *sarif_path(Arena *arena, const char *path) {
    char *real = realpath(path, NULL), *folder = realpath(".", NULL);
    const char *within = folder ? arena_format(arena, "%s/", folder) : NULL;
    if (real)
        path = arena_string(arena, real + (within && starts_with(real, within) ? strlen(within) : 0));
    free(real);
    free(folder);
    return path;
}

static json_t *file_uri(const char *path) {
    Text uri = {0};
    text_format(&uri, "%s", *path == '/' ? "file://" : "");
    for (const unsigned char *next = (const unsigned char *)path; *next; next++)
        text_format(&uri, strchr(WORD_CHARACTERS "/-.~", *next) ? "%c" : "%%%02X", *next);
    json_t *string = json_string(text_string(&uri));
    text_release(&uri);
    return string;
}

// Compilers count bytes, and SARIF counts characters.
static json_int_t character_column(const char *source, json_int_t in_bytes) {
    json_int_t column = in_bytes;
    for (json_int_t i = 0; source[i] && i < in_bytes - 1; i++)
        column -= (source[i] & 0xc0) == 0x80;
    return column;
}

// A compiler gives only the start, so the region is the word there, or one character.
static json_t *region(SarifPlace place) {
    const char *source = place.source ? place.source : "";
    json_int_t line = MAX(place.line, 1), start = MAX(place.column, 1);
    size_t length = (size_t)start <= strlen(source) ? strspn(source + start - 1, WORD_CHARACTERS) : 0;
    start = character_column(source, start);
    return json_pack("{sI sI sI sI}", "startLine", line, "startColumn", start, "endLine", line, "endColumn",
                     start + (json_int_t)MAX(length, 1));
}

json_t *sarif_physical_location(Arena *arena, SarifPlace place) {
    json_t *location = json_pack("{s{so} so}", "artifactLocation", "uri",
                                 file_uri(sarif_path(arena, place.path)), "region", region(place));
    if (place.line && place.source)
        json_object_set_new(
            location, "contextRegion",
            json_pack("{sI s{ss}}", "startLine", place.line, "snippet", "text", place.source));
    return location;
}
