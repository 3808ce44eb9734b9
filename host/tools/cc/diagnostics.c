// Each pass parses the whole file, so most warnings come from all three. A diagnostic is a line with
// "warning:" in it, the chain of includes before it, and the quotations and notes after it.
#include <stdio.h>

#include "base/prefix.h"
#include "frontend/source/cccl.h"
#include "host/tools/cc/toolchain.h"

static bool line_has(const char *line, const char *part) {
    return memmem(line, strcspn(line, "\n"), part, strlen(part)) != NULL;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

// Clang's count of one pass's diagnostics.
static bool is_total(const char *line) {
    return line[0] >= '0' && line[0] <= '9' && line_has(line, " generated");
}

// The column is left out of the comparison: within a macro, it depends on whether the pass read the file
// preprocessed.
static bool is_among(const char *line, const char *log) {
    const char *message = strstr(line, ": warning: "), *column = memrchr(line, ':', (size_t)(message - line));
    size_t place_length = column ? (size_t)(column - line) + 1 : 0, length = strcspn(message, "\n");
    for (const char *other = log; *other; other = next_line(other)) {
        if (strncmp(other, line, place_length) == 0 && memmem(other, strcspn(other, "\n"), message, length))
            return true;
    }
    return false;
}

static void add_new(Text *out, const char *log, const char *known) {
    bool is_new = false;
    for (const char *line = log; *line; line = next_line(line)) {
        // The host pass has the host code that the device pass did without.
        if (starts_with(line, "note: left out of "))
            is_new = line_has(line, "device code in ");
        else if (line_has(line, ": warning: "))
            is_new = !is_among(line, known);
        if (is_new && !is_total(line) && !starts_with(line, "In file included from "))
            text_append(out, line, (size_t)(next_line(line) - line));
    }
}

static void advise_package(Text *out, const char *log) {
    static const char start[] = "fatal error: '";
    const char *found = strstr(log, start), *package = found ? cccl_package_of(found + strlen(start)) : NULL;
    if (package && line_has(found, "' file not found"))
        text_format(out, "note: on Debian or Ubuntu that header comes with: sudo apt install %s\n", package);
}

void diagnostics_print(const char *host_log, const char *device_log) {
    Text out = {0};
    for (const char *line = host_log; *line; line = next_line(line)) {
        if (!is_total(line))
            text_append(&out, line, (size_t)(next_line(line) - line));
    }
    advise_package(&out, host_log);
    add_new(&out, device_log, host_log);
    fputs(text_string(&out), stderr);
    text_release(&out);
}
