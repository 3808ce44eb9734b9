#include "host/launch/options/value.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/prefix.h"
#include "host/launch/data/npy.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"

bool value_spells_array(const char *text) {
    return *text == '@' || (*text != '[' && !isdigit((unsigned char)*text) && strchr(text, '['));
}

static bool parse_shape(const char *text, Arena *arena, Array *array, Error *error) {
    OptionWords words;
    if (!option_split_numbers(text, &words, arena, error))
        return false;
    if (words.count >= ARRAY_MAX_RANK)
        return error_set(error, "a buffer may have at most %d dimensions", ARRAY_MAX_RANK - 1);
    for (array->rank = 0; array->rank < words.count; array->rank++) {
        if (!scalar_parse_count(words.items[array->rank], &array->shape[array->rank]))
            return error_set(error, "'%s' is not a number of elements", words.items[array->rank]);
    }
    return true;
}

// A vector's components become a further axis, unless it is padded.
static bool choose_element(const char *type_name, const IsaParam *param, Arena *arena, Array *array,
                           Error *error) {
    IsaField type = {0};
    uint32_t count = 1;
    bool is_byte = strcasecmp(type_name, "byte") == 0;
    bool is_built_in = is_byte || scalar_parse_type(type_name, &type, &count);
    if (is_built_in)
        array->element = is_byte ? array_of_bytes(0).element : layout_of_vector(type, count, arena);
    // The kernel's own type wins where it differs: CUDA's float3 has no padding.
    if (param && param->layout.field_count && strcmp(type_name, param->type_name) == 0 &&
        (!is_built_in || array->element.size_bytes != param->layout.size_bytes)) {
        array->element = param->layout;
    } else if (!is_built_in) {
        return error_set(error,
                         "unknown type '%s'; the types are char, uchar, short, ushort, int, uint, long, "
                         "ulong, half, bfloat16, float, double, their vectors, and byte",
                         type_name);
    }
    IsaLayout element = array->element;
    if (element.field_count > 1 && layout_is_packed_vector(element)) {
        array->element = layout_of_vector(*element.fields, 1, arena);
        array->shape[array->rank++] = element.field_count;
    }
    return true;
}

// The parameter's own type may have brackets in its name, as the float[4] of `float (*rows)[4]` has.
static const char *count_bracket(const ValueSpelling *spelling) {
    const char *text = spelling->text, *own = spelling->param ? spelling->param->type_name : "";
    return starts_with(text, own) && text[strlen(own)] == '[' ? text + strlen(own) : strchr(text, '[');
}

static bool make_array(const ValueSpelling *spelling, ArrayStore *store, Array *array, Error *error) {
    Arena *arena = store->arena;
    const char *text = spelling->text, *open = count_bracket(spelling), *close = strchr(open, ']');
    const char *rest = close ? close + 1 + strspn(close + 1, " \t") : NULL;
    if (!rest || (*rest && *rest != '='))
        return error_set(error, "expected TYPE[COUNT] or TYPE[COUNT]=FILL, such as float[1024]=iota");
    return parse_shape(option_trim(open + 1, (size_t)(close - open - 1), arena), arena, array, error) &&
           choose_element(option_trim(text, (size_t)(open - text), arena), spelling->param, arena, array,
                          error) &&
           array_allocate(array, store, error) &&
           fill_array(array, *rest ? rest + 1 : NULL, spelling->name, store, error);
}

bool value_read_array(const ValueSpelling *spelling, ArrayStore *store, Array *array, Error *error) {
    *array = (Array){0};
    if (*spelling->text == '@') {
        const char *path = option_path(spelling->origin, spelling->text + 1, store->arena);
        return (path_has_ending(path, ".bin") ? npy_read_plain : npy_read)(path, store, array, error);
    }
    if (!value_spells_array(spelling->text))
        return error_set(error, "'%s' is no buffer, such as float[1024] or @in.npy", spelling->text);
    if (make_array(spelling, store, array, error))
        return true;
    array_release(array);
    return false;
}

// Signedness does not count: the bits are the same, and SPIR-V need not record it. An integer may
// also hold the bits of a bfloat16.
static bool are_alike(IsaField a, IsaField b) {
    return a.size_bytes == b.size_bytes && (a.kind == ISA_FLOAT) == (b.kind == ISA_FLOAT);
}

static bool has_field_like(IsaLayout layout, IsaField type) {
    for (uint32_t i = 0; i < layout.field_count; i++) {
        if (are_alike(layout.fields[i], type))
            return true;
    }
    return false;
}

// A record may spell out the padding that the kernel's type leaves unnamed.
static bool has_all_fields(IsaLayout record, IsaLayout element) {
    uint32_t matched = 0;
    for (uint32_t i = 0; i < record.field_count && matched < element.field_count; i++) {
        matched += record.fields[i].offset_bytes == element.fields[matched].offset_bytes &&
                   are_alike(record.fields[i], element.fields[matched]);
    }
    return record.size_bytes == element.size_bytes && matched == element.field_count;
}

bool value_check_type(const Array *array, IsaLayout header, IsaLayout element, const char *type_name,
                      Error *error) {
    IsaLayout given = array->element;
    if (!given.field_count || !element.field_count || strcmp(type_name, "void") == 0 ||
        has_all_fields(given, element))
        return true;
    if (!layout_is_uniform(given)) {
        return header.field_count ||
               error_set(error,
                         "its records of %u bytes are not laid out like the kernel's %s of %u; "
                         "NumPy pads as C does with align=True",
                         given.size_bytes, type_name, element.size_bytes);
    }
    if (has_field_like(element, *given.fields) || has_field_like(header, *given.fields))
        return true;
    IsaField wanted = *element.fields;
    if (wanted.kind == ISA_POINTER && element.field_count == 1)
        return error_set(
            error, "the kernel reads pointers from it, and an array cannot hold the address of a buffer");
    if (wanted.kind == ISA_BFLOAT)
        return error_set(error,
                         "its elements are %s, which the kernel would misread as %s; give it bfloat16 "
                         "(from ml_dtypes, or its bits as NumPy's uint16)",
                         scalar_type_name(*given.fields), type_name);
    const char *numpy_kind = wanted.kind == ISA_FLOAT      ? "float"
                             : wanted.kind == ISA_UNSIGNED ? "uint"
                                                           : "int";
    return error_set(error,
                     "its elements are %s, which the kernel would misread as %s; give it %s (NumPy's %s%u)",
                     scalar_type_name(*given.fields), type_name, scalar_type_name(wanted), numpy_kind,
                     8U * wanted.size_bytes);
}
