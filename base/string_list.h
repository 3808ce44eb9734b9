// A list of strings that it does not own. Searching is linear, so it suits short lists.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/list.h"

typedef LIST(const char *) StringList;

static inline bool strings_contain(const StringList *list, const char *string) {
    LIST_EACH (item, *list) {
        if (strcmp(*item, string) == 0)
            return true;
    }
    return false;
}

static inline void strings_add_once(Arena *arena, StringList *list, const char *string) {
    if (!strings_contain(list, string))
        LIST_PUSH(arena, *list, string);
}
