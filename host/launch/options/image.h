// Images and samplers as options spell them.
#pragma once

#include "host/launch/data/array.h"

// What a value's endings, as in "@in.npy:bgra:unorm8", say of the format.
typedef struct {
    bool has_order, has_type;
    IsaImageFormat format;
} ImageFormatChoice;

// False if the word is no order and no type.
bool image_take_format_word(const char *word, ImageFormatChoice *choice);
// Returns the text without those endings.
const char *image_take_format(const char *text, ImageFormatChoice *choice, Arena *arena);
// The array's axes are the image's, slowest first, and then its channels. What the choice leaves open comes
// from the kernel, or else from the array.
bool image_describe(const Array *array, IsaImageType type, ImageFormatChoice choice, IsaImage *image,
                    Error *error);

// Words with commas between: "linear,repeat,normalized".
bool sampler_parse(const char *text, uint32_t *sampler, Arena *arena, Error *error);
bool sampler_add_words(const char *text, uint32_t *sampler, Arena *arena, Error *error);
void sampler_format(Text *text, uint32_t sampler);
