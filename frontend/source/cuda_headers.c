#include "frontend/source/cuda_headers.h"

#include <string.h>

#include "base/bits.h"
#include "base/embed.h"
#include "frontend/source/cuda_clang.h"

// mk/source.mk defines CUDA_HEADERS with a row for each file in cuda/: an identifier, and its path from
// there.
#define X(id, path) EMBED_TEXT(cuda_header_##id, "frontend/source/cuda/" path);
CUDA_HEADERS
#undef X

static const SourceHeader headers[] = {
#define X(id, path) {path, cuda_header_##id},
    CUDA_HEADERS
#undef X
};

void cuda_add_headers(Recipe *recipe, bool are_empty) {
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        recipe_add_file(recipe, arena_format(&recipe->arena, CUDA_HEADERS_FOLDER "/%s", headers[i].name),
                        headers[i].text, are_empty ? 0 : strlen(headers[i].text));
}
