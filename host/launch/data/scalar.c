#include "host/launch/data/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/bits.h"
#include "isa/semantics.h"

// A type's first name here is the one that messages use. The later ones are CUDA's and HIP's.
// clang-format off
static const struct {
    const char *name;
    IsaScalarKind kind;
    uint8_t size_bytes;
} types[] = {
    {"char", ISA_SIGNED, 1},     {"uchar", ISA_UNSIGNED, 1}, {"short", ISA_SIGNED, 2},
    {"ushort", ISA_UNSIGNED, 2}, {"int", ISA_SIGNED, 4},     {"uint", ISA_UNSIGNED, 4},
    {"long", ISA_SIGNED, 8},     {"ulong", ISA_UNSIGNED, 8}, {"half", ISA_FLOAT, 2},
    {"float", ISA_FLOAT, 4},     {"double", ISA_FLOAT, 8},   {"bool", ISA_BOOL, 1},
    {"bfloat16", ISA_BFLOAT, 2}, {"__half", ISA_FLOAT, 2},   {"__nv_bfloat16", ISA_BFLOAT, 2},
    {"nv_bfloat16", ISA_BFLOAT, 2}, {"__hip_bfloat16", ISA_BFLOAT, 2}, {"hip_bfloat16", ISA_BFLOAT, 2},
};
// clang-format on

enum { BFLOAT_SIGNIFICAND_BITS = 8, BFLOAT_DROPPED_BITS = 16 };

bool scalar_parse_count(const char *text, uint64_t *count) {
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

// What follows a scalar's name: nothing, or a vector's length.
static bool parse_component_count(const char *text, uint64_t *count) {
    *count = 1;
    return !*text || (scalar_parse_count(text, count) && *count >= 2 && *count <= 16 &&
                      (*count == 3 || is_power_of_two(*count)));
}

bool scalar_parse_type(const char *name, IsaField *type, uint32_t *component_count) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t length = strlen(types[i].name);
        uint64_t count = 1;
        if (strncasecmp(types[i].name, name, length) == 0 && parse_component_count(name + length, &count)) {
            *type = (IsaField){.size_bytes = types[i].size_bytes, .kind = (uint8_t)types[i].kind};
            *component_count = (uint32_t)count;
            return true;
        }
    }
    return false;
}

static bool is_signed(IsaField type) {
    return type.kind == ISA_SIGNED || type.kind == ISA_INTEGER;
}

const char *scalar_type_name(IsaField type) {
    unsigned kind = is_signed(type) ? ISA_SIGNED : type.kind == ISA_POINTER ? ISA_UNSIGNED : type.kind;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].kind == kind && types[i].size_bytes == type.size_bytes)
            return types[i].name;
    }
    return "bool";
}

static uint64_t load_bits(IsaField type, const void *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, type.size_bytes);
    return bits;
}

long double scalar_load(IsaField type, const void *bytes) {
    uint64_t bits = load_bits(type, bytes);
    if (!scalar_is_float(type))
        return is_signed(type) ? (long double)sign_extend(bits, 8U * type.size_bytes) : (long double)bits;
    if (type.kind == ISA_BFLOAT)
        return isa_unpack_F32((uint32_t)bits << BFLOAT_DROPPED_BITS, 0);
    if (type.size_bytes == 2)
        return isa_from_f16((uint32_t)bits);
    return type.size_bytes == 4 ? isa_unpack_F32((uint32_t)bits, 0)
                                : isa_unpack_F64((uint32_t)bits, (uint32_t)(bits >> 32));
}

// Rounds once, to nearest even. The result is then exact as a float, whose upper half it is.
static uint16_t round_to_bfloat(long double value) {
    int exponent = 0;
    (void)frexpl(isfinite(value) ? value : 0, &exponent);
    int last_place = MAX(exponent, FLT_MIN_EXP) - BFLOAT_SIGNIFICAND_BITS;
    float rounded = (float)ldexpl(nearbyintl(ldexpl(value, -last_place)), last_place);
    uint32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    return (uint16_t)(bits >> BFLOAT_DROPPED_BITS);
}

void scalar_store(IsaField type, void *bytes, long double value) {
    if (type.kind == ISA_BFLOAT) {
        memcpy(bytes, &(uint16_t){round_to_bfloat(value)}, sizeof(uint16_t));
    } else if (type.kind == ISA_FLOAT && type.size_bytes == 4) {
        memcpy(bytes, &(float){(float)value}, sizeof(float));
    } else if (type.kind == ISA_FLOAT && type.size_bytes == 8) {
        memcpy(bytes, &(double){(double)value}, sizeof(double));
    } else {
        long double wrapped = fabsl(value) < 0x1p64L ? fabsl(value) : fmodl(fabsl(value), 0x1p64L);
        uint64_t bits = type.kind == ISA_FLOAT ? isa_round_f16((double)value, ISA_TO_NEAREST)
                        : value < 0            ? -(uint64_t)wrapped
                                               : (uint64_t)wrapped;
        memcpy(bytes, &bits, type.size_bytes);
    }
}

static bool parse_float(const char *text, IsaField type, void *bytes, Error *error) {
    char *end = NULL;
    errno = 0;
    // Each type is read directly, since rounding twice can give another number.
    long double value = type.size_bytes == 4 ? strtof(text, &end) : strtod(text, &end);
    if (end == text || (*end && strcasecmp(end, "f") != 0))
        return error_set(error, "'%s' is not a number", text);
    bool has_overflowed = errno == ERANGE && isinf(value);
    scalar_store(type, bytes, value);
    if (has_overflowed || (isfinite(value) && isinf(scalar_load(type, bytes))))
        return error_set(error, "%s is too large for a %s", text, scalar_type_name(type));
    return true;
}

// Hexadecimal gives the bits, so it may set the top one of a signed type.
static bool parse_integer(const char *text, IsaField type, void *bytes, Error *error) {
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    unsigned bit_count = 8U * type.size_bytes;
    uint64_t size = 0, most = type.kind == ISA_BOOL ? 1 : low_bits(bit_count);
    uint64_t most_negative = is_signed(type) ? UINT64_C(1) << (bit_count - 1) : 0;
    if (type.kind == ISA_SIGNED && strncasecmp(digits, "0x", 2) != 0)
        most >>= 1;
    bool is_count = scalar_parse_count(digits, &size);
    if (!is_count && (!*digits || digits[strspn(digits, "0123456789")]))
        return error_set(error, "'%s' is not a whole number, which %s needs", text, scalar_type_name(type));
    if (!is_count || size > (is_negative ? most_negative : most))
        return error_set(error, "%s is outside the range of %s, %s%" PRIu64 " to %" PRIu64, text,
                         scalar_type_name(type), most_negative ? "-" : "", most_negative, most);
    memcpy(bytes, &(uint64_t){is_negative ? -size : size}, type.size_bytes);
    return true;
}

bool scalar_parse(const char *text, IsaField type, void *bytes, Error *error) {
    if (scalar_is_float(type))
        return parse_float(text, type, bytes, error);
    text = strcasecmp(text, "true") == 0 ? "1" : strcasecmp(text, "false") == 0 ? "0" : text;
    return parse_integer(text, type, bytes, error);
}

bool scalar_parse_wide(const char *text, IsaField type, long double *value, Error *error) {
    IsaField wide = {.size_bytes = 8, .kind = scalar_is_float(type) ? ISA_FLOAT : ISA_SIGNED};
    uint64_t bits = 0;
    if (!scalar_parse(text, wide, &bits, error))
        return false;
    *value = scalar_load(wide, &bits);
    return isfinite(*value) || error_set(error, "'%s' is not a finite number", text);
}

static int shortest_digits(IsaField type, const void *bytes) {
    int digits = 1;
    for (; digits < DBL_DECIMAL_DIG; digits++) {
        char written[32];
        uint64_t read = 0;
        (void)snprintf(written, sizeof written, "%.*Lg", digits, scalar_load(type, bytes));
        scalar_store(type, &read, strtod(written, NULL));
        if (read == load_bits(type, bytes))
            break;
    }
    // More digits than a 16-bit float has would show its rounding error, but 300 should not become 3e+02.
    long double size = fabsl(scalar_load(type, bytes));
    bool is_whole = type.kind == ISA_BFLOAT && size == floorl(size) && size < 1e6L;
    return MAX(digits, type.size_bytes == 2 && !is_whole ? 0 : FLT_DIG);
}

void scalar_format(Text *text, IsaField type, const void *bytes, int digits) {
    long double value = scalar_load(type, bytes);
    if (!scalar_is_float(type))
        text_format(text, "%.0Lf", value);
    else if (isnan(value))
        text_format(text, "nan");
    else
        text_format(text, "%.*Lg", digits ? digits : shortest_digits(type, bytes), value);
}

uint64_t scalar_ulp_distance(IsaField type, const void *first, const void *second) {
    bool first_is_nan = isnan(scalar_load(type, first)), second_is_nan = isnan(scalar_load(type, second));
    if (first_is_nan || second_is_nan)
        return first_is_nan == second_is_nan ? 0 : UINT64_MAX;
    uint64_t sign = UINT64_C(1) << (8U * type.size_bytes - 1);
    uint64_t a = load_bits(type, first), b = load_bits(type, second);
    uint64_t a_size = a & ~sign, b_size = b & ~sign;
    return (a ^ b) & sign ? a_size + b_size : MAX(a_size, b_size) - MIN(a_size, b_size);
}
