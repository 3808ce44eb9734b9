#include "host/report/kernel_name.h"

#include <stdbool.h>
#include <string.h>

enum { MAX_WHOLE_LENGTH = 64, MAX_DEPTH = 2 };

// Where the last `count` parts begin of the qualified name that lies between `start` and `end`.
static const char *last_parts(const char *start, const char *end, unsigned count) {
    while (end > start + 1 && (strncmp(end - 2, "::", 2) != 0 || --count))
        end--;
    return end > start + 1 ? end : start;
}

const char *report_brief_kernel_name(Arena *arena, const char *name) {
    size_t library_length = strcspn(name, ":<(");
    if (strlen(name) <= MAX_WHOLE_LENGTH || name[library_length] != ':' || !strchr(name, '<'))
        return name;
    const char *brief = arena_format(arena, "%.*s::", (int)library_length, name);
    for (unsigned depth = 0;; depth++) {
        const char *end = name + strcspn(name, "<>,"),
                   *start = last_parts(name, end, 1 + (depth == MAX_DEPTH));
        bool goes_on = *end == '<' && depth < MAX_DEPTH;
        brief = arena_format(arena, "%s%.*s%s", brief, (int)(end - start), start, goes_on ? "<" : "...");
        if (!goes_on)
            return brief;
        name = end + 1;
    }
}
