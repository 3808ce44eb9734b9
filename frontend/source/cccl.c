#include "frontend/source/cccl.h"

#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"

const char *cccl_package_of(const char *header) {
    static const struct {
        const char *folder, *package;
    } libraries[] = {{"thrust/", "libthrust-dev"},
                     {"cub/", "libcub-dev"},
                     {"cuda/", "libcu++-dev"},
                     {"nv/", "libcu++-dev"}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (starts_with(header, libraries[i].folder))
            return libraries[i].package;
    }
    return NULL;
}

bool cccl_owns_kernel(const char *name) {
    return name && (starts_with(name, "thrust::") || starts_with(name, "cub::"));
}

// The name in the next #include, up to the end of the text; NULL if there is none.
static const char *next_header(const char *at) {
    while ((at = strchr(at, '#'))) {
        at += 1 + strspn(at + 1, " \t");
        if (!starts_with(at, "include"))
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        if (*at == '<' || *at == '"')
            return at + 1;
    }
    return NULL;
}

bool cccl_is_named(const char *source) {
    const char *header = next_header(source);
    while (header && !cccl_package_of(header))
        header = next_header(header);
    return header;
}

bool cccl_copies_are_named(const char *source) {
    const char *header = next_header(source);
    while (header && !starts_with(header, "cuda/barrier") && !starts_with(header, "cuda/pipeline"))
        header = next_header(header);
    return header;
}
