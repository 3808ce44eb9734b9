#include "viz/ui/fonts.h"

#include <SDL_ttf.h>
#include <xxhash.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "base/bits.h"

// A frame draws far fewer strings than half the slots, so the table never fills.
enum { CACHE_SLOTS = 1 << 14, CACHE_BYTES = 16 << 20 };

// The build says where the files are.
static const struct {
    const char *path;
    float points;
    bool is_fixed;
} faces[FONT_COUNT] = {
    [FONT_BODY] = {VIEW_FONT_REGULAR, 13, false},   [FONT_STRONG] = {VIEW_FONT_BOLD, 13, false},
    [FONT_SMALL] = {VIEW_FONT_REGULAR, 11, false},  [FONT_TITLE] = {VIEW_FONT_BOLD, 17, false},
    [FONT_FIGURE] = {VIEW_FONT_BOLD, 24, false},    [FONT_CODE] = {VIEW_FONT_CODE, 12, true},
    [FONT_CODE_SMALL] = {VIEW_FONT_CODE, 10, true},
};

typedef struct {
    uint64_t key; // 0 in a free slot
    Lettering lettering;
} Slot;

struct Fonts {
    TTF_Font *faces[FONT_COUNT];
    int pitches[FONT_COUNT];
    float scale;
    Arena arena;
    size_t cached_count, cached_bytes;
    Slot slots[CACHE_SLOTS];
};

Fonts *fonts_create(Error *error) {
    if (TTF_Init()) {
        error_set_as(error, ERROR_SYSTEM, "cannot start SDL_ttf: %s", TTF_GetError());
        return NULL;
    }
    Fonts *fonts = alloc_zeroed(1, sizeof *fonts);
    for (Font font = 0; font < FONT_COUNT; font++) {
        fonts->faces[font] = TTF_OpenFont(faces[font].path, (int)faces[font].points);
        if (!fonts->faces[font]) {
            error_set(error, "cannot open the font %s: install fonts-inter and fonts-jetbrains-mono",
                      faces[font].path);
            fonts_destroy(fonts);
            return NULL;
        }
        TTF_SetFontHinting(fonts->faces[font], TTF_HINTING_LIGHT_SUBPIXEL);
    }
    return fonts;
}

void fonts_destroy(Fonts *fonts) {
    if (!fonts)
        return;
    for (Font font = 0; font < FONT_COUNT; font++)
        TTF_CloseFont(fonts->faces[font]);
    arena_release(&fonts->arena);
    free(fonts);
    TTF_Quit();
}

void fonts_begin_frame(Fonts *fonts, float scale) {
    if (scale == fonts->scale && fonts->cached_count < CACHE_SLOTS / 2 && fonts->cached_bytes < CACHE_BYTES)
        return;
    memset(fonts->slots, 0, sizeof fonts->slots);
    arena_release(&fonts->arena);
    fonts->cached_count = fonts->cached_bytes = 0;
    for (Font font = 0; font < FONT_COUNT && scale != fonts->scale; font++) {
        TTF_SetFontSize(fonts->faces[font], (int)lroundf(faces[font].points * scale));
        fonts->pitches[font] =
            faces[font].is_fixed ? (int)lroundf(0.6F * roundf(faces[font].points * scale)) : 0;
    }
    fonts->scale = scale;
}

int fonts_pitch(const Fonts *fonts, Font font) {
    return fonts->pitches[font];
}

static bool is_blank(Lettering lettering, int y) {
    const uint8_t *row = lettering.coverage + (size_t)y * (size_t)lettering.width;
    return !row[0] && memcmp(row, row + 1, (size_t)lettering.width - 1) == 0;
}

static Lettering trimmed(Lettering lettering) {
    while (lettering.height && is_blank(lettering, lettering.height - 1))
        lettering.height--;
    for (; lettering.height && is_blank(lettering, 0); lettering.height--, lettering.top++)
        lettering.coverage += lettering.width;
    return lettering;
}

static Lettering render(Fonts *fonts, Font font, const char *text, size_t length) {
    const char *terminated = arena_format(&fonts->arena, "%.*s", (int)length, text);
    SDL_Surface *surface =
        TTF_RenderUTF8_Blended(fonts->faces[font], terminated, (SDL_Color){255, 255, 255, 255});
    if (!surface) // the string has no width
        return (Lettering){0};
    size_t width = (size_t)surface->w, height = (size_t)surface->h;
    uint8_t *coverage = arena_alloc(&fonts->arena, width, height);
    for (size_t y = 0; y < height; y++) {
        const uint32_t *row = (const uint32_t *)((const char *)surface->pixels + y * (size_t)surface->pitch);
        for (size_t x = 0; x < width; x++)
            coverage[y * width + x] = (uint8_t)(row[x] >> 24);
    }
    SDL_FreeSurface(surface);
    fonts->cached_bytes += width * height;
    return trimmed((Lettering){(int)width, (int)height, -(int)(height / 2), coverage});
}

Lettering fonts_render(Fonts *fonts, Font font, const char *text, size_t length) {
    uint64_t key = XXH3_64bits_withSeed(text, length, font) | UINT64_C(1) << 63;
    size_t index = key % CACHE_SLOTS;
    while (fonts->slots[index].key && fonts->slots[index].key != key)
        index = (index + 1) % CACHE_SLOTS;
    if (fonts->slots[index].key)
        return fonts->slots[index].lettering;
    Lettering lettering = render(fonts, font, text, length);
    if (++fonts->cached_count < CACHE_SLOTS)
        fonts->slots[index] = (Slot){key, lettering};
    return lettering;
}

int fonts_count_fitting(const Fonts *fonts, Font font, const char *text, int width) {
    int count = 0;
    TTF_MeasureUTF8(fonts->faces[font], text, width, NULL, &count);
    return count;
}
