#include "host/launch/data/npy_header.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/list.h"
#include "base/prefix.h"
#include "host/launch/data/scalar.h"

enum { MAX_RECORD_BYTES = 1 << 20, MAX_RECORD_DEPTH = 16, MAX_NAMED_FIELDS = 4096 };
// What NumPy writes for the bfloat16 of ml_dtypes, JAX and TensorFlow. Its own plain bytes are "|V2".
#define BFLOAT_CODE "<V2"

typedef struct {
    const char *next;
    Arena *arena;
    Error *error;
    LIST(IsaField) fields;
    uint32_t size_bytes; // of the element so far
    unsigned depth;
} Parser;

static bool damaged(Parser *parser) {
    return error_set(parser->error, "its header is damaged");
}

static bool accept(Parser *parser, const char *token) {
    parser->next += strspn(parser->next, " \t\r\n");
    if (!starts_with(parser->next, token))
        return false;
    parser->next += strlen(token);
    return true;
}

// NULL where no string comes next. Its escapes stay as they are. Python 2 wrote a u before some.
static const char *accept_string(Parser *parser) {
    if (!accept(parser, "'") && !accept(parser, "\"") && !accept(parser, "u'") && !accept(parser, "u\""))
        return NULL;
    const char *start = parser->next, *end = start;
    while (*end && *end != start[-1])
        end += *end == '\\' && end[1] ? 2 : 1;
    if (!*end)
        return NULL;
    parser->next = end + 1;
    return arena_format(parser->arena, "%.*s", (int)(end - start), start);
}

// A member's name is a string, or (title, name), where the title may be any of Python's literals.
static bool skip_member_name(Parser *parser) {
    if (!accept(parser, "("))
        return accept_string(parser) != NULL;
    for (size_t depth = 1; depth;) {
        if (accept_string(parser))
            continue;
        if (!*parser->next)
            return false;
        depth += *parser->next == '(';
        depth -= *parser->next == ')';
        parser->next++;
    }
    return true;
}

static bool add_axis(Parser *parser, Array *array, uint64_t length) {
    if (array->rank == ARRAY_MAX_RANK)
        return error_set(parser->error, "it has more than %d dimensions", ARRAY_MAX_RANK);
    array->shape[array->rank++] = length;
    return true;
}

static bool parse_shape(Parser *parser, Array *array) {
    if (!accept(parser, "("))
        return damaged(parser);
    for (array->rank = 0; !accept(parser, ")"); accept(parser, ",")) {
        if (!isdigit((unsigned char)*parser->next))
            return damaged(parser);
        char *end = NULL;
        if (!add_axis(parser, array, strtoull(parser->next, &end, 10)))
            return false;
        parser->next = end + (*end == 'L');
    }
    return true;
}

static bool grow(Parser *parser, uint64_t size_bytes) {
    if (size_bytes > MAX_RECORD_BYTES - parser->size_bytes)
        return error_set_as(parser->error, ERROR_LIMIT, "its records are larger than the limit of %d bytes",
                            MAX_RECORD_BYTES);
    parser->size_bytes += (uint32_t)size_bytes;
    return true;
}

static bool add_field(Parser *parser, uint8_t size_bytes, uint8_t kind) {
    LIST_PUSH(parser->arena, parser->fields, (IsaField){parser->size_bytes, size_bytes, kind});
    return grow(parser, size_bytes);
}

// Such as "<f4". A complex number is two floats, and "V" is padding.
static bool add_type(Parser *parser, const char *code) {
    if (strcmp(code, BFLOAT_CODE) == 0)
        return add_field(parser, 2, ISA_BFLOAT);
    static const char letters[] = "iufcbV";
    static const uint8_t kinds[] = {ISA_SIGNED, ISA_UNSIGNED, ISA_FLOAT, ISA_FLOAT, ISA_BOOL};
    const char *letter = code[0] && code[1] && strchr("<>|=", code[0]) ? strchr(letters, code[1]) : NULL;
    uint64_t size_bytes = 0;
    bool is_known = letter && scalar_parse_count(code + 2, &size_bytes);
    if (is_known && *letter == 'V')
        return grow(parser, size_bytes);
    unsigned parts = is_known && *letter == 'c' ? 2 : 1;
    size_bytes /= parts;
    if (!is_known || !is_power_of_two(size_bytes) || size_bytes > 8 ||
        (strchr("fc", *letter) && size_bytes == 1))
        return error_set(parser->error, "its element type, '%s', is no number that a kernel can take", code);
    if (code[0] == '>' && size_bytes > 1)
        return error_set(parser->error, "it is big-endian ('%s'); save array.astype('<%s')", code, code + 1);
    for (unsigned part = 0; part < parts; part++) {
        if (!add_field(parser, (uint8_t)size_bytes, kinds[letter - letters]))
            return false;
    }
    return true;
}

static bool parse_type(Parser *parser);

// Makes `count` of the member that begins at this field and offset.
static bool repeat(Parser *parser, uint32_t first_field, uint32_t start_bytes, double count) {
    uint32_t end_field = parser->fields.count, member_bytes = parser->size_bytes - start_bytes;
    if (count == 0) {
        parser->fields.count = first_field;
        parser->size_bytes = start_bytes;
        return true;
    }
    if (!grow(parser, (uint64_t)MIN((count - 1) * member_bytes, UINT32_MAX)))
        return false;
    for (uint32_t shift = member_bytes; start_bytes + shift < parser->size_bytes; shift += member_bytes) {
        for (uint32_t i = first_field; i < end_field; i++) {
            IsaField field = parser->fields.items[i];
            field.offset_bytes += shift;
            LIST_PUSH(parser->arena, parser->fields, field);
        }
    }
    return true;
}

// ('name', type) or ('name', type, shape).
static bool parse_member(Parser *parser) {
    if (!accept(parser, "(") || !skip_member_name(parser) || !accept(parser, ","))
        return damaged(parser);
    uint32_t first_field = parser->fields.count, start_bytes = parser->size_bytes;
    Array member = {.element.size_bytes = 1};
    if (!parse_type(parser) || (accept(parser, ",") && !parse_shape(parser, &member)))
        return false;
    double count = array_size_of_shape(&member);
    return accept(parser, ")") ? repeat(parser, first_field, start_bytes, count) : damaged(parser);
}

static bool parse_type(Parser *parser) {
    const char *code = accept_string(parser);
    if (code)
        return add_type(parser, code);
    if (!accept(parser, "[") || ++parser->depth > MAX_RECORD_DEPTH)
        return damaged(parser);
    for (; !accept(parser, "]"); accept(parser, ",")) {
        if (!parse_member(parser))
            return false;
    }
    parser->depth--;
    return true;
}

static bool parse_descr(Parser *parser, Array *array) {
    const char *start = parser->next + strspn(parser->next, " ");
    if (!parse_type(parser))
        return false;
    array->element = (IsaLayout){.size_bytes = parser->size_bytes,
                                 .field_count = parser->fields.count,
                                 .fields = parser->fields.items};
    array->descr = arena_format(parser->arena, "%.*s", (int)(parser->next - start), start);
    return parser->size_bytes || damaged(parser);
}

// With at most one axis longer than 1, both orders are the same bytes.
static bool has_one_order(const Array *array) {
    unsigned long_axes = 0;
    for (uint32_t axis = 0; axis < array->rank; axis++)
        long_axes += array->shape[axis] > 1;
    return long_axes <= 1;
}

// An element without numbers, such as '|V2', becomes a further axis of bytes.
static bool make_plain_bytes(Parser *parser, Array *array) {
    if (!add_axis(parser, array, array->element.size_bytes))
        return false;
    array->element = array_of_bytes(0).element;
    array->descr = NULL;
    return true;
}

bool npy_parse_header(const char *header, Arena *arena, Array *array, Error *error) {
    Parser parser = {.next = header, .arena = arena, .error = error};
    bool is_fortran = false, has_shape = false;
    if (!accept(&parser, "{"))
        return damaged(&parser);
    for (; !accept(&parser, "}"); accept(&parser, ",")) {
        const char *key = accept_string(&parser);
        bool is_read = key && accept(&parser, ":");
        if (is_read && strcmp(key, "descr") == 0 && !array->descr) {
            is_read = parse_descr(&parser, array);
        } else if (is_read && strcmp(key, "shape") == 0) {
            is_read = has_shape = parse_shape(&parser, array);
        } else {
            is_fortran = accept(&parser, "True");
            is_read = (is_read && (is_fortran || accept(&parser, "False"))) || damaged(&parser);
        }
        if (!is_read)
            return false;
    }
    if (is_fortran && !has_one_order(array))
        return error_set(error, "it is in Fortran's order, as a transposed array is; "
                                "save numpy.ascontiguousarray(array)");
    if (!array->descr || !has_shape)
        return damaged(&parser);
    return array->element.field_count || make_plain_bytes(&parser, array);
}

static void format_code(Text *text, IsaField type) {
    static const char letters[] = {
        [ISA_INTEGER] = 'i', [ISA_SIGNED] = 'i',  [ISA_UNSIGNED] = 'u', [ISA_FLOAT] = 'f',
        [ISA_BOOL] = 'u',    [ISA_POINTER] = 'u', [ISA_BFLOAT] = 'V'};
    bool is_bool = type.kind == ISA_BOOL && type.size_bytes == 1;
    text_format(text, "'%c%c%u'", type.size_bytes == 1 ? '|' : '<', is_bool ? 'b' : letters[type.kind],
                type.size_bytes);
}

static bool is_field_number(const char *name) {
    return name[0] == 'f' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
}

// NumPy demands that no two fields share a name or a title. A derived class may repeat a name of its base.
static bool can_name_field(Record record, uint32_t index) {
    const char *name = record.names[index];
    for (const char *next = name; *next; next++) {
        if (!isalnum((unsigned char)*next) && !strchr("_.[]", *next))
            return false;
    }
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        if (strcmp(record.names[earlier], name) == 0)
            return false;
    }
    return *name == '.';
}

// A field has its member's name, and its number as a title, so NumPy finds it as array["mass"] and as
// array["f3"].
static void format_field_name(Text *text, Record record, uint32_t index) {
    bool is_named =
        record.names && record.layout.field_count <= MAX_NAMED_FIELDS && can_name_field(record, index);
    if (is_named && !is_field_number(record.names[index] + 1))
        text_format(text, "('f%u', '%s')", index, record.names[index] + 1);
    else
        text_format(text, "'f%u'", index);
}

static void format_record(Text *text, const Array *array) {
    IsaLayout layout = array->element;
    Record record = array->record.layout.fields == layout.fields ? array->record : (Record){0};
    uint32_t end = 0;
    text_format(text, "[");
    for (uint32_t i = 0; i <= layout.field_count; i++) {
        uint32_t start = i < layout.field_count ? layout.fields[i].offset_bytes : layout.size_bytes;
        if (start > end)
            text_format(text, "('', '|V%u'), ", start - end);
        if (i == layout.field_count)
            break;
        text_format(text, "(");
        format_field_name(text, record, i);
        text_format(text, ", ");
        format_code(text, layout.fields[i]);
        text_format(text, "), ");
        end = start + layout.fields[i].size_bytes;
    }
    text_format(text, "]");
}

void npy_format_header(Text *text, const Array *array) {
    text_format(text, "{'descr': ");
    if (array->descr)
        text_format(text, "%s", array->descr);
    else if (array_holds_records(array))
        format_record(text, array);
    else if (array->element.field_count)
        format_code(text, *array->element.fields);
    else
        text_format(text, "'|u1'");
    text_format(text, ", 'fortran_order': False, 'shape': (");
    for (uint32_t axis = 0; axis < array->rank; axis++)
        text_format(text, "%s%" PRIu64, axis ? ", " : "", array->shape[axis]);
    text_format(text, "%s), }", array->rank == 1 ? "," : "");
}
