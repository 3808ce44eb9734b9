// Random expressions, without side effects. All but the open ones are defined for all values, and exactly:
// NaNs never show their bits, and a zero from fmin or fmax never shows its sign.
#include <inttypes.h>

#include "base/text.h"
#include "tests/property/writer.h"

static const char *const scalar_names[SCALAR_COUNT] = {"char", "uchar", "short", "ushort", "int",
                                                       "uint", "long",  "ulong", "float",  "double"};

// clang-format off
static const char *const integer_patterns[] = {
    "$T($W($a) + $W($a))", "$T($W($a) + $W($a))", "$T($W($a) - $W($a))", "$T($W($a) * $W($a))", "$T(-$W($a))",
    "$T($W($a) * $W($a) + $W($a))", "$T($W($a) << $W($a))", "$T($W($a) << $k)", "$T($a >> $a)", "$T($a >> $k)",
    "$T($a & $a)", "$T($a | $a)", "$T($a ^ $a)", "$T(~$a)",
    "$T($a / (($a & ($N)(~2)) | ($N)(1)))", "$T($a % (($a & ($N)(~2)) | ($N)(1)))",
    "$T($a / ($N)($k))", "$T($a % ($N)($k))",
    "min($a, $a)", "max($a, $a)", "$T(abs_diff($a, $a))", "add_sat($a, $a)", "sub_sat($a, $a)", "hadd($a, $a)",
    "rhadd($a, $a)", "mul_hi($a, $a)", "rotate($a, $a)", "clz($a)", "popcount($a)", "bitselect($a, $a, $a)",
    "$T($x)", "$T($x)", "$T($x)", "convert_$N_sat($x)",
    "$T($a < $a ? $a : $a)", "$T($a == $a ? $a : $a)", "$T($c ? $a : $a)",
};

static const char *const float_patterns[] = {
    "($a + $a)", "($a - $a)", "($a * $a)", "($a / $a)", "(-$a)", "($a * $a + $a)", "fma($a, $a, $a)",
    "sqrt(fabs($a))", "(fmin($a, $a) + ($N)(0))", "(fmax($a, $a) + ($N)(0))",
    "floor($a)", "ceil($a)", "trunc($a)", "rint($a)", "$T($x)", "$T($f)",
    "($a < $a ? $a : $a)", "($a != $a ? $a : $a)", "($c ? $a : $a)",
};

// The language leaves these open for some values, but every build of ours must choose alike.
static const char *const open_integer_patterns[] = {
    "$T($f)", "$T($f)", "$T($a / $a)", "$T($a % $a)", "$T($a + $a)", "$T($a * $a)", "$T(-$a)", "$T(ilogb($f))",
};

// The first three have signed arithmetic that cannot overflow, which a compiler is free to widen.
static const char *const scalar_integer_patterns[] = {
    "$T((short)$i * (char)$i + n)", "$T((long)(int)$i - (long)(int)$i)", "$T((long)((short)$i - $k) * $k)",
    "$T($c)", "$T(tame($f))", "$T(bits_of($f))", "$T(table[$i % 8])",
};

static const char *const kernel_patterns[] = {
    "$T(in[$i % IN_COUNT])", "$T(in[gid + $k])", "$T(in[(int)gid + 128 + (char)$i])", "$T(in[$u % IN_COUNT])",
    "$T((in + 300)[n - (int)lid - $k])", "$T(in[2 * gid] ^ in[2 * gid + 1])", "$T(vload4(gid % 256, in).z)",
    "$T(((global const uchar *)in)[$i % 4096])", "$T(((global const short *)in)[gid + $k])",
    "$T(((global const long *)in)[gid])", "$T(shared[$i % GROUP_SIZE])", "$T(shared[(lid + $k) % GROUP_SIZE])",
};

static const char *const conditions[] = {
    "($a < $a)", "($a <= $a)", "($a > $a)", "(!($a >= $a))", "($a == $a)", "($a != $a)", "($i & 1)", "($i % 3 == 0)",
    "(lid < 3 * $k)", "(lid % $k == 0)", "($u & 1)", "($c && $c)", "($c || $c)", "(!$c)",
};

static const char *const uniforms[] = {"(uint)n", "(uint)get_group_id(0)", "((uint)n * $k + (uint)get_group_id(0))",
                                       "(uint)get_local_size(0)"};

static const uint64_t edge_integers[] = {0, 1, 2, 7, 32, 0x7f, 0x80, 0xff, 0x8000, 0xffff, 0x7fffffff, 0x80000000,
                                         0xffffffff, INT64_MAX, (uint64_t)INT64_MIN, UINT64_MAX};
static const char *const edge_floats[] = {"0.0", "-0.0", "1.0", "-1.0", "0.5", "0.1", "2.5", "1e-40", "3e38", "-1e9"};
// clang-format on

static const Type uint_type = {UINT, 1};

const char *type_name(Type type) {
    return type.width == 1 ? scalar_names[type.scalar]
                           : test_format("%s%u", scalar_names[type.scalar], type.width);
}

static const char *conversion_to(Type type) {
    return type.width == 1 ? test_format("(%s)", type_name(type))
                           : test_format("convert_%s", type_name(type));
}

static Type wrapping_type(Type type) {
    return (Type){type.width == 1 && type.scalar < INT ? UINT : type.scalar | 1, type.width};
}

const Place *random_place(Writer *writer) {
    return &writer->places.items[random_below(writer, writer->places.count)];
}

static const char *literal(Writer *writer, Type type) {
    if (type.scalar >= FLOAT)
        return test_format("((%s)(%s))", type_name(type), RANDOM_OF(writer, edge_floats));
    uint64_t bits = random_below(writer, 3) ? RANDOM_OF(writer, edge_integers) : random_bits(writer);
    return test_format("((%s)((%s)0x%" PRIx64 "UL))", type_name(type), scalar_names[type.scalar], bits);
}

static const char *made_up_vector(Writer *writer, Type type, unsigned depth) {
    const char *pattern = "$s";
    for (unsigned i = 1, count = random_below(writer, 3) ? type.width : 1; i < count; i++)
        pattern = test_format("%s, $s", pattern);
    return expand(writer, test_format("(($N)(%s))", pattern), type, depth);
}

static const char *swizzle(Writer *writer, const Place *place, unsigned width) {
    const char *text = test_format("%s.s", place->pattern);
    for (unsigned i = 0; i < width; i++)
        text = test_format("%s%u", text, random_below(writer, place->type.width));
    return text;
}

// At the last level only places without an index will do.
static const char *place_or_substitute(Writer *writer, Type type, unsigned depth) {
    for (unsigned attempt = 0; attempt < 24; attempt++) {
        const Place *place = random_place(writer);
        if (place->type.scalar != type.scalar || (!depth && strchr(place->pattern, '$')))
            continue;
        if (place->type.width == type.width)
            return expand(writer, place->pattern, type, depth - 1);
        if (place->type.width > 1)
            return expand(writer, swizzle(writer, place, type.width), type, depth - 1);
    }
    if (type.width > 1)
        return made_up_vector(writer, type, 0);
    return test_format("%s(lid * %u)", conversion_to(type), 1 + random_below(writer, 1000));
}

static const char *leaf(Writer *writer, Type type, unsigned depth) {
    unsigned choice = random_below(writer, 10);
    if (choice < 2)
        return literal(writer, type);
    if (choice == 2 && type.width == 1)
        return expand(writer, "$T($u)", type, 0);
    if (choice == 3 && type.width == 1 && writer->counters.count)
        return test_format("%s(%s)", conversion_to(type),
                           writer->counters.items[random_below(writer, writer->counters.count)]);
    return place_or_substitute(writer, type, depth);
}

static const char *expression(Writer *writer, Type type, unsigned depth) {
    unsigned choice = random_below(writer, 12);
    if (!depth || choice < 3)
        return leaf(writer, type, depth);
    if (choice == 3 && type.width > 1)
        return made_up_vector(writer, type, 0);
    const char *pattern =
        type.scalar >= FLOAT ? RANDOM_OF(writer, float_patterns) : RANDOM_OF(writer, integer_patterns);
    if (choice == 3 && writer->is_kernel)
        pattern = RANDOM_OF(writer, kernel_patterns);
    if (choice == 4 && type.width == 1)
        pattern = RANDOM_OF(writer, scalar_integer_patterns);
    if (choice == 5 && type.scalar < FLOAT && writer->has_open_results)
        pattern = RANDOM_OF(writer, open_integer_patterns);
    return expand(writer, pattern, type, depth - 1);
}

static const char *condition(Writer *writer, unsigned depth) {
    Type compared = {random_below(writer, SCALAR_COUNT), 1};
    const char *pattern = RANDOM_OF(writer, conditions);
    if (!depth && strstr(pattern, "$c"))
        pattern = conditions[0];
    return expand(writer, pattern, compared, depth ? depth - 1 : 0);
}

static const char *fill_mark(Writer *writer, char mark, Type type, unsigned depth) {
    switch (mark) {
    case 'a': return expression(writer, type, depth);
    case 'N': return type_name(type);
    case 'T': return conversion_to(type);
    case 's': return expression(writer, (Type){type.scalar, 1}, depth);
    case 'W': return conversion_to(wrapping_type(type));
    case 'i': return expression(writer, uint_type, depth);
    case 'u': return expand(writer, RANDOM_OF(writer, uniforms), uint_type, 0);
    case 'c': return condition(writer, depth);
    case 'k': return test_format("%u", 1 + random_below(writer, 9));
    case 'x': return expression(writer, (Type){random_below(writer, FLOAT), type.width}, depth);
    case 'f': return expression(writer, (Type){FLOAT + random_below(writer, 2), type.width}, depth);
    default: ck_abort_msg("no such mark: $%c", mark); return "";
    }
}

const char *expand(Writer *writer, const char *pattern, Type type, unsigned depth) {
    Text text = {0};
    for (const char *at = pattern; *at; at++) {
        if (*at == '$')
            text_format(&text, "%s", fill_mark(writer, *++at, type, depth));
        else
            text_append(&text, at, 1);
    }
    const char *expanded = arena_string(test_arena(), text_string(&text));
    text_release(&text);
    return expanded;
}
