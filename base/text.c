#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/unwind.h"

static char *reserve(Text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        size_t capacity = 2 * (text->length + length) + 64;
        text->bytes = alloc_resize(text->bytes, capacity, 1);
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

void text_append(Text *text, const char *bytes, size_t length) {
    memcpy(reserve(text, length), bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    char *formatted = NULL;
    int length = vasprintf(&formatted, format, arguments);
    if (length < 0 && errno == ENOMEM)
        unwind_out_of_memory();
    if (length < 0)
        return;
    Cleanup cleanup;
    cleanup_push(&cleanup, free, formatted);
    text_append(text, formatted, (size_t)length);
    cleanup_run(&cleanup);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->length ? text->bytes : "";
}

void text_release(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}
