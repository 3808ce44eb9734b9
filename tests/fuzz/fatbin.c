// Any bytes are refused as a fat binary with a message, or give one that is the same when written again. What
// it holds is SPIR-V, which has a fuzzer of its own.
#include "frontend/source/fatbin.h"

#include <stdlib.h>
#include <xxhash.h>

// Where the header has them.
enum { SIZE_OFFSET = 8, CHECKSUM_OFFSET = 16, CHECKED_OFFSET = 24 };

static void try_image(const void *bytes, size_t size_bytes) {
    Arena arena = {0};
    Error error = {0};
    Fatbin fatbin;
    Text first = {0}, text = {0}, second = {0};
    if (fatbin_read(&arena, bytes, size_bytes, &fatbin, &error)) {
        fatbin_write(&fatbin, &first);
        fatbin_write_text(&first, &text);
        if (!fatbin_read(&arena, text.bytes, text.length, &fatbin, &error))
            abort();
        fatbin_write(&fatbin, &second);
        if (first.length != second.length || memcmp(first.bytes, second.bytes, first.length) != 0)
            abort();
    } else if (!*error.message) {
        abort();
    }
    text_release(&first);
    text_release(&text);
    text_release(&second);
    arena_release(&arena);
}

// No mutation would get past the checksum, so the bytes are also tried with a true one.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    try_image(bytes, size_bytes);
    char *sealed = size_bytes >= CHECKED_OFFSET ? malloc(size_bytes) : NULL;
    if (!sealed)
        return 0;
    memcpy(sealed, bytes, size_bytes);
    uint64_t size = size_bytes, checksum = XXH64(sealed + CHECKED_OFFSET, size_bytes - CHECKED_OFFSET, 0);
    memcpy(sealed + SIZE_OFFSET, &size, sizeof size);
    memcpy(sealed + CHECKSUM_OFFSET, &checksum, sizeof checksum);
    for (FatbinCode rest = {sealed, size_bytes}, image; fatbin_find(&rest, &image);)
        try_image(image.bytes, image.size_bytes);
    free(sealed);
    return 0;
}
