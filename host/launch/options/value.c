#include "host/launch/options/value.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/prefix.h"
#include "host/launch/data/members.h"
#include "host/launch/data/npy.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"

bool value_spells_array(const char *text) {
    return *text == '@' || (!strchr("[{.", *text) && !isdigit((unsigned char)*text) && strchr(text, '['));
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

static bool choose_built_in(const char *type_name, Arena *arena, IsaLayout *element) {
    IsaField type = {.size_bytes = sizeof(uint64_t), .kind = ISA_POINTER};
    uint32_t count = 1;
    bool is_pointer =
        strcasecmp(type_name, "pointer") == 0 || (*type_name && strchr(type_name, '\0')[-1] == '*');
    if (strcasecmp(type_name, "byte") == 0)
        *element = array_of_bytes(0).element;
    else if (is_pointer || scalar_parse_type(type_name, &type, &count))
        *element = layout_of_vector(type, count, arena);
    else
        return false;
    return true;
}

// A vector's components become a further axis, unless it is padded.
static bool choose_element(const char *type_name, const ValueSpelling *spelling, Arena *arena, Array *array,
                           Error *error) {
    const IsaParam *param = spelling->param;
    bool is_built_in = choose_built_in(type_name, arena, &array->element);
    // The kernel's own type wins where it differs: CUDA's float3 has no padding.
    if (param && param->layout.field_count && strcmp(type_name, param->type_name) == 0 &&
        (!is_built_in || array->element.size_bytes != param->layout.size_bytes)) {
        array->element = param->layout;
        array->record = record_of_param(param, arena);
    } else if (!is_built_in) {
        if (!spelling->find_type || !spelling->find_type(spelling->type_context, type_name, &array->record))
            return error_set(error,
                             "unknown type '%s'; the types are char, uchar, short, ushort, int, uint, long, "
                             "ulong, half, bfloat16, float, double, their vectors, byte, pointer, and the "
                             "structs that a kernel's parameters lead to",
                             type_name);
        array->element = array->record.layout;
    }
    IsaLayout element = array->element;
    if (element.field_count > 1 && layout_is_packed_vector(element)) {
        array->element = layout_of_vector(*element.fields, 1, arena);
        array->shape[array->rank++] = array->component_count = element.field_count;
    }
    return true;
}

// The parameter's own type may have brackets in its name, as the float[4] of `float (*rows)[4]` has.
static const char *count_bracket(const ValueSpelling *spelling) {
    const char *text = spelling->text, *own = spelling->param ? spelling->param->type_name : "";
    return starts_with(text, own) && text[strlen(own)] == '[' ? text + strlen(own) : strchr(text, '[');
}

// What follows "TYPE[COUNT]"; NULL where the bracket is not closed.
static const char *after_count(const ValueSpelling *spelling) {
    const char *close = strchr(count_bracket(spelling), ']');
    return close ? close + 1 + strspn(close + 1, " \t") : NULL;
}

bool value_make_array(const ValueSpelling *spelling, ArrayStore *store, Array *array, Error *error) {
    Arena *arena = store->arena;
    const char *text = spelling->text;
    *array = (Array){0};
    if (*text == '@') {
        const char *path = option_path(spelling->origin, text + 1, arena);
        return (path_has_ending(path, ".bin") ? npy_read_plain : npy_read)(path, store, array, error);
    }
    if (!value_spells_array(text))
        return error_set(error, "'%s' is no buffer, such as float[1024] or @in.npy", text);
    const char *open = count_bracket(spelling), *rest = after_count(spelling);
    if (!rest || (*rest && *rest != '='))
        return error_set(error, "expected TYPE[COUNT] or TYPE[COUNT]=FILL, such as float[1024]=iota");
    array->is_unset = *rest && strcasecmp(fill_unwrap(rest + 1, arena), "unset") == 0;
    return parse_shape(option_trim(open + 1, strcspn(open + 1, "]"), arena), arena, array, error) &&
           choose_element(option_trim(text, (size_t)(open - text), arena), spelling, arena, array, error) &&
           array_allocate(array, store, error);
}

bool value_fill_array(const ValueSpelling *spelling, ArrayStore *store, const Array *array, Error *error) {
    if (*spelling->text == '@' || array->is_unset)
        return true;
    const char *rest = after_count(spelling);
    return fill_array(array, *rest ? rest + 1 : NULL, spelling->name, store, error);
}

bool value_read_array(const ValueSpelling *spelling, ArrayStore *store, Array *array, Error *error) {
    if (value_make_array(spelling, store, array, error) && value_fill_array(spelling, store, array, error))
        return true;
    array_release(array);
    return false;
}

bool value_fill_view(const ValueSpelling *spelling, ArrayStore *store, const Array *view, Error *error) {
    Array given = {0};
    bool is_array = value_spells_array(spelling->text);
    if (is_array && !value_read_array(spelling, store, &given, error))
        return false;
    // A fill that waits would overwrite the members later.
    fill_finish(store);
    bool is_filled = is_array ? array_copy_scalars(view, &given, error)
                              : fill_array(view, spelling->text, spelling->name, store, error);
    array_release(&given);
    return is_filled;
}

static bool has_field_like(IsaLayout layout, IsaField type) {
    for (uint32_t i = 0; i < layout.field_count; i++) {
        if (scalar_types_are_alike(layout.fields[i], type))
            return true;
    }
    return false;
}

// A record may spell out the padding that the kernel's type leaves unnamed.
static bool has_all_fields(IsaLayout record, IsaLayout element) {
    uint32_t matched = 0;
    for (uint32_t i = 0; i < record.field_count && matched < element.field_count; i++) {
        matched += record.fields[i].offset_bytes == element.fields[matched].offset_bytes &&
                   scalar_types_are_alike(record.fields[i], element.fields[matched]);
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
        return error_set(error, "the kernel reads pointers from it; give it some, as in pointer[2]=a,b+4");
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
