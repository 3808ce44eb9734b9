// Any text is refused as PTX with a message, or gives kernels that are refused likewise or compile and run.
#include "frontend/ptx/ptx.h"

#include <ctype.h>
#include <string.h>

#include "base/bits.h"
#include "tests/fuzz/support/modules.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Text text = {0};
    Error error = {0};
    text_append(&text, (const char *)bytes, size_bytes);
    fuzz_try_module(ptx_load("fuzzed", text_string(&text), &error), &error);
    text_release(&text);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size_bytes, size_t max_bytes);

typedef struct {
    size_t start, length;
} Word;

// A name or a number, or a modifier with its dot.
static Word word_at(const uint8_t *bytes, size_t size_bytes, size_t at) {
    size_t start = at, end = at + 1;
    while (start && (isalnum(bytes[start]) || bytes[start] == '_') && !strchr(" \n,[{(", bytes[start - 1]))
        start--;
    while (end < size_bytes && (isalnum(bytes[end]) || bytes[end] == '_'))
        end++;
    return (Word){start, end - start};
}

// Random bytes seldom get past the parser. So most mutations put one word in the place of another of its
// kind.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size_bytes, size_t max_bytes, unsigned seed) {
    enum { TRIES = 64 };
    for (uint64_t try = 0; size_bytes && seed % 4 && try < TRIES; try++) {
        Word to = word_at(bytes, size_bytes, hash_mix(seed, 2 * try) % size_bytes);
        Word from = word_at(bytes, size_bytes, hash_mix(seed, 2 * try + 1) % size_bytes);
        uint8_t word[64], first = bytes[from.start], replaced = bytes[to.start];
        bool are_alike = first == '.'
                             ? replaced == '.'
                             : (isalnum(first) || first == '%') && (isalnum(replaced) || replaced == '%');
        if (!are_alike || from.length > sizeof word || size_bytes - to.length + from.length > max_bytes)
            continue;
        memcpy(word, bytes + from.start, from.length);
        memmove(bytes + to.start + from.length, bytes + to.start + to.length,
                size_bytes - to.start - to.length);
        memcpy(bytes + to.start, word, from.length);
        return size_bytes - to.length + from.length;
    }
    return LLVMFuzzerMutate(bytes, size_bytes, max_bytes);
}
