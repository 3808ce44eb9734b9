#include "host/launch/options/fill.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "host/launch/data/members.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/option.h"

enum { RANDOM_INTEGERS_BELOW = 100 };

typedef struct Fill {
    void (*apply)(const struct Fill *);
    Array array;
    long double numbers[3]; // those after "iota" or "random", each behind a colon
    uint32_t number_count;
    uint64_t seed;
    uint64_t period; // of a list, in scalars; the first is in the array already
} Fill;

static void apply_zeros(const Fill *fill) {
    memset(fill->array.bytes, 0, fill->array.size_bytes);
}

static void apply_list(const Fill *fill) {
    const Array *array = &fill->array;
    uint64_t period_bytes = fill->period / MAX(array->element.field_count, 1) * array->element.size_bytes;
    for (uint64_t done_bytes = period_bytes; done_bytes < array->size_bytes; done_bytes *= 2)
        memcpy(array->bytes + done_bytes, array->bytes, MIN(done_bytes, array->size_bytes - done_bytes));
}

// The bytes between a view's scalars are other members'.
static void apply_list_to_view(const Fill *fill) {
    for (uint64_t index = fill->period, count = array_scalar_count(&fill->array); index < count; index++) {
        IsaField type;
        const uint8_t *value = array_scalar(&fill->array, index - fill->period, &type);
        memcpy(array_scalar(&fill->array, index, &type), value, type.size_bytes);
    }
}

static void apply_iota(const Fill *fill) {
    long double start = fill->numbers[0], step = fill->number_count > 1 ? fill->numbers[1] : 1;
    for (uint64_t index = 0, count = array_scalar_count(&fill->array); index < count; index++) {
        IsaField type;
        uint8_t *bytes = array_scalar(&fill->array, index, &type);
        scalar_store(type, bytes, start + step * (long double)index);
    }
}

// With no more bits than the type has, so that it does not round up to 1.
static long double random_fraction(uint64_t random, IsaField type) {
    unsigned bits = type.kind == ISA_BFLOAT  ? 8
                    : type.kind != ISA_FLOAT ? 64
                    : type.size_bytes == 2   ? 11
                    : type.size_bytes == 4   ? 24
                                             : 53;
    return (long double)(random & ~low_bits(64 - bits)) * 0x1p-64L;
}

static void apply_random(const Fill *fill) {
    for (uint64_t index = 0, count = array_scalar_count(&fill->array); index < count; index++) {
        IsaField type;
        uint8_t *bytes = array_scalar(&fill->array, index, &type);
        long double usual = scalar_is_float(type) ? 1 : type.kind == ISA_BOOL ? 2 : RANDOM_INTEGERS_BELOW;
        long double low = fill->numbers[0], high = fill->number_count ? fill->numbers[1] : usual;
        uint64_t random = hash_mix(hash_mix(fill->seed, index), fill->seed);
        long double above = (high - low) * random_fraction(random, type);
        if (!scalar_is_float(type) && above < 0x1p64L)
            above = (long double)(uint64_t)above;
        scalar_store(type, bytes, low + above);
        // With so few bits, many sums round up to the end that is left out.
        if (type.kind == ISA_BFLOAT && scalar_load(type, bytes) >= high)
            scalar_store(type, bytes, low);
    }
}

static bool parse_numbers(Fill *fill, OptionWords words, uint32_t most, Error *error) {
    if (words.count - 1 > most)
        return error_set(error, "%s takes at most %u numbers", words.items[0], most);
    IsaField type;
    array_scalar(&fill->array, 0, &type);
    for (uint32_t i = 1; i < words.count; i++) {
        if (!scalar_parse_wide(words.items[i], type, &fill->numbers[fill->number_count++], error))
            return false;
    }
    return true;
}

static bool parse_iota(Fill *fill, OptionWords words, Error *error) {
    fill->apply = apply_iota;
    return parse_numbers(fill, words, 2, error);
}

static bool parse_random(Fill *fill, OptionWords words, const char *name, Error *error) {
    fill->apply = apply_random;
    if (!parse_numbers(fill, words, 3, error))
        return false;
    if (fill->number_count == 1 || (fill->number_count && fill->numbers[0] >= fill->numbers[1]))
        return error_set(error, "write random:LOW:HIGH, with LOW below HIGH");
    fill->seed = (uint64_t)fminl(fabsl(fill->numbers[2]), 0x1p63L);
    while (*name)
        fill->seed = hash_mix(fill->seed, (unsigned char)*name++);
    return true;
}

static bool parse_value(const Array *array, const char *word, IsaField type, uint8_t *bytes, Error *error) {
    bool is_name = (isalpha((unsigned char)*word) || *word == '_') && strcasecmp(word, "true") != 0 &&
                   strcasecmp(word, "false") != 0;
    uint64_t address = 0;
    if (!is_name || !array->addresses || type.size_bytes != sizeof address || scalar_is_float(type))
        return scalar_parse(word, type, bytes, error);
    if (!array->addresses->parse(array->addresses->context, word, &address, error))
        return type.kind != ISA_POINTER &&
               error_reword(error, "'%s' is not a whole number, and %s", word, error->message);
    memcpy(bytes, &address, sizeof address);
    return true;
}

static bool parse_list(Fill *fill, OptionWords words, Error *error) {
    const Array *array = &fill->array;
    uint64_t count = array_scalar_count(array), per_element = MAX(array->element.field_count, 1);
    if (count % words.count)
        return error_set(error, "%u values do not fill %" PRIu64 " evenly; give all, or a list that repeats",
                         words.count, count);
    // After this many, both the list and the element's fields start again.
    uint64_t period = words.count % per_element ? words.count * per_element : words.count;
    for (uint64_t index = 0; index < MIN(period, count); index++) {
        IsaField type;
        uint8_t *bytes = array_scalar(array, index, &type);
        if (!parse_value(array, words.items[index % words.count], type, bytes, error))
            return false;
    }
    fill->apply = array->is_view ? apply_list_to_view : apply_list;
    fill->period = period;
    return true;
}

bool fill_is_list(const char *text, Arena *arena) {
    const char *word = option_split(text, ":", arena).items[0];
    return strcasecmp(word, "iota") != 0 && strcasecmp(word, "random") != 0;
}

static bool parse(Fill *fill, const char *text, const char *name, Arena *arena, Error *error) {
    OptionWords words = option_split(text, ":", arena);
    if (fill_is_list(text, arena))
        return option_split_numbers(text, &words, arena, error) && parse_list(fill, words, error);
    return strcasecmp(words.items[0], "iota") == 0 ? parse_iota(fill, words, error)
                                                   : parse_random(fill, words, name, error);
}

const char *fill_unwrap(const char *text, Arena *arena) {
    text = option_trim(text, strlen(text), arena);
    size_t length = strlen(text);
    return *text == '{' && text[length - 1] == '}' ? option_trim(text + 1, length - 2, arena) : text;
}

// The length of the "position.x =" that the text starts with, or 0.
static size_t designator_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.[] \t", text[length])))
        length++;
    return length && text[length] == '=' ? length + 1 : 0;
}

bool fill_names_members(const char *text, Arena *arena) {
    return designator_length(fill_unwrap(text, arena));
}

MemberFills fill_split_members(const char *text, Arena *arena) {
    MemberFills members = {0};
    for (text = fill_unwrap(text, arena); *text;) {
        size_t length = designator_length(text);
        const char *name = option_trim(text, length - 1, arena), *value = text + length;
        const char *end = value;
        for (int depth = 0; *end && (depth || *end != ',' || !designator_length(end + 1)); end++)
            depth += (*end == '{') - (*end == '}');
        LIST_PUSH(arena, members,
                  (MemberFill){arena_format(arena, ".%s", name + (*name == '.')),
                               option_trim(value, (size_t)(end - value), arena)});
        text = end + (*end == ',');
    }
    return members;
}

// Each member has a seed of its own, so that two random ones differ.
static bool fill_members(const Array *array, const char *text, const char *name, ArrayStore *store,
                         Error *error) {
    MemberFills members = fill_split_members(text, store->arena);
    LIST_EACH (member, members) {
        Array part;
        const char *seed_name = arena_format(store->arena, "%s%s", name, member->path);
        if (!array_select(array, member->path, store->arena, &part, error) ||
            !fill_array(&part, member->text, seed_name, store, error))
            return false;
    }
    return true;
}

bool fill_array(const Array *array, const char *text, const char *name, ArrayStore *store, Error *error) {
    Fill fill = {.apply = apply_zeros, .array = *array};
    if (text && fill_names_members(text, store->arena))
        return fill_members(array, text, name, store, error);
    if (text && !parse(&fill, fill_unwrap(text, store->arena), name, store->arena, error))
        return false;
    if (array->size_bytes <= FILL_AT_ONCE_BYTES || array->is_view)
        fill.apply(&fill);
    else
        LIST_PUSH(store->arena, store->waiting_fills, fill);
    return true;
}

void fill_finish(ArrayStore *store) {
    LIST_EACH (fill, store->waiting_fills)
        fill->apply(fill);
    store->waiting_fills.count = 0;
}
