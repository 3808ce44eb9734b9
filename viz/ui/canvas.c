#include "viz/ui/canvas.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/file.h"

enum { SUBROWS = 4 }; // samples of a polygon within a row of pixels

// Blends two colours; the weight runs from 0 to 256. A negative difference wraps round in unsigned
// arithmetic, which the addition undoes.
static inline Color blend(Color under, Color over, uint32_t weight) {
    uint32_t red_blue = ((over & 0xff00ff) - (under & 0xff00ff)) * weight + ((under & 0xff00ff) << 8);
    uint32_t green = ((over & 0xff00) - (under & 0xff00)) * weight + ((under & 0xff00) << 8);
    return 0xff000000 | ((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8;
}

static uint32_t weight_of(Color color, float coverage) {
    uint32_t alpha = color >> 24;
    return (uint32_t)((float)(alpha + (alpha >> 7)) * coverage);
}

Color color_mix(Color from, Color to, double share) {
    return blend(from, to, share > 0 ? (uint32_t)(MIN(share, 1) * 256) : 0);
}

Color color_faded(Color color, double opacity) {
    return (color & 0xffffff) | (uint32_t)(opacity * 255) << 24;
}

void canvas_resize(Canvas *canvas, int width, int height, float scale) {
    if (width != canvas->width || height != canvas->height) {
        free(canvas->own_pixels);
        canvas->own_pixels = NULL;
    }
    if (!canvas->lent_pixels && !canvas->own_pixels)
        canvas->own_pixels = alloc_aligned((size_t)width * (size_t)height, sizeof(Color));
    canvas->pixels = canvas->lent_pixels ? canvas->lent_pixels : canvas->own_pixels;
    canvas->width = width;
    canvas->height = height;
    canvas->scale = scale;
    canvas->clip = canvas_bounds(canvas);
}

void canvas_release(Canvas *canvas) {
    free(canvas->own_pixels);
    *canvas = (Canvas){0};
}

Box canvas_bounds(const Canvas *canvas) {
    return (Box){0, 0, (float)canvas->width / canvas->scale, (float)canvas->height / canvas->scale};
}

Box canvas_clip(Canvas *canvas, Box box) {
    Box old = canvas->clip;
    canvas->clip = box_overlap(old, box);
    return old;
}

// Clamped, since a zoomed chart puts shapes further away than an int can say.
static int snap(const Canvas *canvas, float points) {
    float pixels = points * canvas->scale;
    return (int)(MIN(MAX(pixels, -1e5F), 1e5F) + 100000.5) - 100000;
}

static PixelBox snap_box(const Canvas *canvas, Box box) {
    return (PixelBox){snap(canvas, box.x), snap(canvas, box.y), snap(canvas, box_right(box)),
                      snap(canvas, box_bottom(box))};
}

static PixelBox clipped(const Canvas *canvas, PixelBox box) {
    PixelBox clip = snap_box(canvas, canvas->clip);
    return (PixelBox){MAX(box.left, clip.left), MAX(box.top, clip.top), MIN(box.right, clip.right),
                      MIN(box.bottom, clip.bottom)};
}

PixelBox canvas_pixels(const Canvas *canvas, Box box) {
    return clipped(canvas, snap_box(canvas, box));
}

static Color *row_of(const Canvas *canvas, int y) {
    return canvas->pixels + (size_t)y * (size_t)canvas->width;
}

static void fill_pixels(Canvas *canvas, PixelBox box, Color color) {
    box = clipped(canvas, box);
    uint32_t weight = weight_of(color, 1);
    for (int y = box.top; y < box.bottom && box.left < box.right; y++) {
        Color *row = row_of(canvas, y);
        if (weight == 256) { // wchar_t has the size of a pixel, so wmemset is a fast fill
            wmemset((wchar_t *)row + box.left, (wchar_t)color, (size_t)(box.right - box.left));
        } else {
#pragma omp simd
            for (int x = box.left; x < box.right; x++)
                row[x] = blend(row[x], color, weight);
        }
    }
}

void canvas_fill(Canvas *canvas, Box box, Color color) {
    fill_pixels(canvas, snap_box(canvas, box), color);
}

void canvas_stripes(Canvas *canvas, Box box, const Color *colors) {
    PixelBox at = canvas_pixels(canvas, box);
    for (int y = at.top; y < at.bottom && at.left < at.right; y++)
        memcpy(row_of(canvas, y) + at.left, colors, (size_t)(at.right - at.left) * sizeof *colors);
}

static float unit_clamp(float value) {
    return MIN(MAX(value, 0), 1);
}

// The part of a ring around (centre_x, centre_y) that lies in a square of pixels.
static void fill_corner(Canvas *canvas, PixelBox square, int centre_x, int centre_y, int stroke,
                        Color color) {
    float radius = (float)(square.right - square.left);
    square = clipped(canvas, square);
    for (int y = square.top; y < square.bottom; y++) {
        Color *row = row_of(canvas, y);
        for (int x = square.left; x < square.right; x++) {
            float dx = (float)(x - centre_x) + 0.5F, dy = (float)(y - centre_y) + 0.5F;
            float depth = radius - sqrtf(dx * dx + dy * dy) + 0.5F;
            row[x] =
                blend(row[x], color, weight_of(color, unit_clamp(depth) - unit_clamp(depth - (float)stroke)));
        }
    }
}

// Returns the radius in pixels that fitted.
static int fill_corners(Canvas *canvas, PixelBox box, float radius, int stroke, Color color) {
    int size = MIN(snap(canvas, radius), MIN(box.right - box.left, box.bottom - box.top) / 2);
    for (int corner = 0; corner < 4; corner++) {
        int x = corner & 1 ? box.right - size : box.left, y = corner & 2 ? box.bottom - size : box.top;
        fill_corner(canvas, (PixelBox){x, y, x + size, y + size}, corner & 1 ? x : x + size,
                    corner & 2 ? y : y + size, stroke, color);
    }
    return size;
}

void canvas_round(Canvas *canvas, Box box, float radius, Color color) {
    PixelBox at = snap_box(canvas, box);
    int size = fill_corners(canvas, at, radius, canvas->width, color);
    fill_pixels(canvas, (PixelBox){at.left + size, at.top, at.right - size, at.top + size}, color);
    fill_pixels(canvas, (PixelBox){at.left, at.top + size, at.right, at.bottom - size}, color);
    fill_pixels(canvas, (PixelBox){at.left + size, at.bottom - size, at.right - size, at.bottom}, color);
}

void canvas_outline(Canvas *canvas, Box box, float radius, float stroke, Color color) {
    PixelBox at = snap_box(canvas, box);
    int thick = MAX(snap(canvas, stroke), 1), size = fill_corners(canvas, at, radius, thick, color);
    fill_pixels(canvas, (PixelBox){at.left + size, at.top, at.right - size, at.top + thick}, color);
    fill_pixels(canvas, (PixelBox){at.left + size, at.bottom - thick, at.right - size, at.bottom}, color);
    fill_pixels(canvas, (PixelBox){at.left, at.top + size, at.left + thick, at.bottom - size}, color);
    fill_pixels(canvas, (PixelBox){at.right - thick, at.top + size, at.right, at.bottom - size}, color);
}

typedef struct {
    float left, right;
} Stretch;

// Where a level line crosses a convex polygon; empty if it does not. All in points.
static Stretch crossing(const Point *corners, unsigned count, float y) {
    Stretch stretch = {1e9F, -1e9F};
    for (unsigned i = 0; i < count; i++) {
        Point a = corners[i], b = corners[(i + 1) % count];
        if ((a.y <= y) == (b.y <= y))
            continue;
        float x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        stretch = (Stretch){MIN(stretch.left, x), MAX(stretch.right, x)};
    }
    return stretch;
}

static void fill_polygon_row(Canvas *canvas, const Point *corners, unsigned count, int y, Color color) {
    Stretch subrows[SUBROWS], all = {1e9F, -1e9F};
    for (int i = 0; i < SUBROWS; i++) {
        subrows[i] = crossing(corners, count, ((float)y + ((float)i + 0.5F) / SUBROWS) / canvas->scale);
        all = (Stretch){MIN(all.left, subrows[i].left), MAX(all.right, subrows[i].right)};
    }
    PixelBox at =
        clipped(canvas, (PixelBox){snap(canvas, all.left) - 1, y, snap(canvas, all.right) + 1, y + 1});
    Color *row = row_of(canvas, y);
    for (int x = at.left; x < at.right; x++) {
        float coverage = 0;
        for (int i = 0; i < SUBROWS; i++)
            coverage += unit_clamp(MIN(subrows[i].right * canvas->scale, (float)x + 1) -
                                   MAX(subrows[i].left * canvas->scale, (float)x));
        row[x] = blend(row[x], color, weight_of(color, coverage / SUBROWS));
    }
}

void canvas_polygon(Canvas *canvas, const Point *corners, unsigned count, Color color) {
    float top = corners[0].y, bottom = top;
    for (unsigned i = 1; i < count; i++) {
        top = MIN(top, corners[i].y);
        bottom = MAX(bottom, corners[i].y);
    }
    PixelBox at = clipped(canvas, (PixelBox){0, snap(canvas, top) - 1, 0, snap(canvas, bottom) + 1});
    for (int y = at.top; y < at.bottom; y++)
        fill_polygon_row(canvas, corners, count, y, color);
}

void canvas_line(Canvas *canvas, Point from, Point to, float stroke, Color color) {
    float half = stroke / 2 / MAX(hypotf(to.x - from.x, to.y - from.y), 1e-3F);
    float dx = (from.y - to.y) * half, dy = (to.x - from.x) * half;
    Point corners[] = {{from.x + dx, from.y + dy},
                       {to.x + dx, to.y + dy},
                       {to.x - dx, to.y - dy},
                       {from.x - dx, from.y - dy}};
    canvas_polygon(canvas, corners, COUNT_OF(corners), color);
}

void canvas_stencil(Canvas *canvas, int x, int y, int width, int height, const uint8_t *coverage,
                    Color color) {
    PixelBox at = clipped(canvas, (PixelBox){x, y, x + width, y + height});
    uint32_t weight = weight_of(color, 1);
    for (int row_y = at.top; row_y < at.bottom; row_y++) {
        Color *row = row_of(canvas, row_y);
        const uint8_t *mask = coverage + (size_t)(row_y - y) * (size_t)width;
#pragma omp simd
        for (int row_x = at.left; row_x < at.right; row_x++)
            row[row_x] = blend(row[row_x], color, (mask[row_x - x] + (mask[row_x - x] >> 7)) * weight >> 8);
    }
}

bool canvas_save_png(const Canvas *canvas, const char *path, Error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_BGRA};
    png_alloc_size_t size_bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = alloc_zeroed(size_bytes, 1);
    bool is_saved = png_image_write_to_memory(&image, bytes, &size_bytes, 0, canvas->pixels, 0, NULL)
                        ? file_write(path, bytes, size_bytes, error)
                        : error_set(error, "cannot write %s: %s", path, image.message);
    free(bytes);
    return is_saved;
}
