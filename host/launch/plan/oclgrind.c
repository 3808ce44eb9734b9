#include "host/launch/plan/oclgrind.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/path.h"
#include "base/text_file.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"

enum { MAX_FILE_BYTES = 64 << 20, LEADING_TOKENS = 8 };

// "<" and ">" are tokens of their own.
struct OclgrindFile {
    OptionList tokens;
};

typedef struct {
    uint64_t size_bytes;
    bool has_size, is_null, is_dumped, is_hex, is_read_only, is_write_only, has_no_values;
    IsaField type; // of size 0 where the header gives none
    const char *fill, *range;
} Header;

typedef struct {
    StepDraft *draft;
    const OptionValue *next, *end;
} Reader;

static void split_tokens(const char *text, const char *path, Arena *arena, OptionList *tokens) {
    for (uint32_t line = 1; *text;) {
        size_t length = strchr("<>", *text) ? 1 : strcspn(text, " \t\n#<>");
        if (length)
            LIST_PUSH(arena, *tokens,
                      (OptionValue){.text = option_trim(text, length, arena), .file = path, .line = line});
        line += *text == '\n';
        text += length ? length : *text == '#' ? strcspn(text, "\n") : 1;
    }
}

static OptionValue join_sizes(const OptionValue *three, Arena *arena) {
    OptionValue joined = *three;
    joined.text = arena_format(arena, "%s,%s,%s", three[0].text, three[1].text, three[2].text);
    return joined;
}

const OclgrindFile *oclgrind_read(const char *path, Arena *arena, LaunchOptions *options, Error *error) {
    Text text = {0};
    OclgrindFile *file = ARENA_NEW(arena, OclgrindFile, 1);
    bool is_read = text_file_read(path, MAX_FILE_BYTES, &text, error);
    if (is_read)
        split_tokens(text_string(&text), path, arena, &file->tokens);
    text_release(&text);
    if (is_read && file->tokens.count < LEADING_TOKENS)
        is_read =
            error_set(error, "%s: expected a source, a kernel, and three global and three local sizes", path);
    if (!is_read)
        return NULL;
    const OptionValue *tokens = file->tokens.items;
    options->source = tokens[0];
    // Oclgrind looks in the current folder.
    if (access(path_beside(arena, path, tokens[0].text), F_OK) != 0 && access(tokens[0].text, F_OK) == 0)
        options->source.file = NULL;
    options->kernel = tokens[1];
    options->global = join_sizes(tokens + 2, arena);
    options->local = join_sizes(tokens + 5, arena);
    return file;
}

static bool is_at(const Reader *reader, const char *text) {
    return reader->next < reader->end && strcmp(reader->next->text, text) == 0;
}

// What follows "key=", or NULL.
static const char *value_for(const char *word, const char *key) {
    return strncasecmp(word, key, strlen(key)) == 0 && word[strlen(key)] == '=' ? word + strlen(key) + 1
                                                                                : NULL;
}

static bool read_header_word(const char *word, Header *header, Error *error) {
    const struct {
        const char *word;
        bool *flag;
    } flags[] = {{"null", &header->is_null},         {"dump", &header->is_dumped},
                 {"hex", &header->is_hex},           {"ro", &header->is_read_only},
                 {"noinit", &header->has_no_values}, {"wo", &header->is_write_only}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcasecmp(word, flags[i].word) == 0)
            return *flags[i].flag = true;
    }
    uint32_t component_count = 0;
    if (value_for(word, "fill"))
        header->fill = value_for(word, "fill");
    else if (value_for(word, "range"))
        header->range = value_for(word, "range");
    else if (value_for(word, "size") && scalar_parse_count(value_for(word, "size"), &header->size_bytes))
        header->has_size = true;
    else if (!scalar_parse_type(word, &header->type, &component_count))
        return error_set(error, "'%s' has no meaning in a header", word);
    return true;
}

static bool read_header(Reader *reader, const IsaParam *param, Header *header) {
    Error *error = reader->draft->error;
    if (!is_at(reader, "<"))
        return error_set(error, "expected a header such as <size=4096 fill=0>");
    for (reader->next++; !is_at(reader, ">"); reader->next++) {
        if (reader->next == reader->end)
            return error_set(error, "the header has no '>'");
        if (!read_header_word(reader->next->text, header, error))
            return false;
    }
    reader->next++;
    if ((header->is_null || header->is_dumped) && param->kind != ISA_PARAM_BUFFER)
        return error_set(error, "'null' and 'dump' are for buffers");
    if (param->kind == ISA_PARAM_IMAGE)
        return error_set(error, "a .sim file cannot give an image");
    return header->has_size || header->is_null || error_set(error, "the header needs size=BYTES");
}

static const char *spell_number(const Header *header, const char *text, Arena *arena) {
    bool lacks_prefix = header->is_hex && header->type.kind != ISA_FLOAT && strncasecmp(text, "0x", 2) != 0;
    return lacks_prefix ? arena_format(arena, "0x%s", text) : text;
}

// START:STEP:END, with both ends included.
static bool fill_range(const Header *header, Array *array, ArrayStore *store, Error *error) {
    Arena *arena = store->arena;
    OptionWords words = option_split(header->range, ":", arena);
    long double numbers[3];
    if (words.count != 3)
        return error_set(error, "expected range=START:STEP:END");
    for (unsigned i = 0; i < 3; i++) {
        words.items[i] = spell_number(header, words.items[i], arena);
        if (!scalar_parse_wide(words.items[i], header->type, &numbers[i], error))
            return false;
    }
    long double last = numbers[0] + numbers[1] * ((long double)array_scalar_count(array) - 1);
    if (fabsl(last - numbers[2]) > fabsl(numbers[1]) / 2)
        return error_set(error, "the range does not give the %" PRIu64 " values that the size needs",
                         array_scalar_count(array));
    return fill_array(array, arena_format(arena, "iota:%s:%s", words.items[0], words.items[1]), "", store,
                      error);
}

static bool read_values(Reader *reader, const Header *header, Array *array) {
    ArrayStore *store = &reader->draft->plan->store;
    Arena *arena = store->arena;
    Error *error = reader->draft->error;
    if (header->fill)
        return fill_array(array, spell_number(header, header->fill, arena), "", store, error);
    if (header->range)
        return fill_range(header, array, store, error);
    if (header->has_no_values)
        return fill_array(array, NULL, "", store, error);
    uint64_t count = array_scalar_count(array);
    for (uint64_t index = 0; index < count; index++, reader->next++) {
        if (reader->next == reader->end || is_at(reader, "<"))
            return error_set(error, "there are %" PRIu64 " values, where the size needs %" PRIu64, index,
                             count);
        if (!scalar_parse(spell_number(header, reader->next->text, arena), header->type,
                          array->bytes + index * header->type.size_bytes, error))
            return false;
    }
    return true;
}

static bool shape_array(Header *header, const IsaParam *param, Arena *arena, Array *array, Error *error) {
    if (!header->type.size_bytes && param->layout.field_count && !layout_is_uniform(param->layout))
        return error_set(error, "the header needs a type, such as float, for the values of a %s",
                         param->type_name);
    if (!header->type.size_bytes)
        header->type = param->layout.field_count ? *param->layout.fields
                                                 : (IsaField){.size_bytes = 1, .kind = ISA_UNSIGNED};
    if (header->size_bytes % header->type.size_bytes)
        return error_set(error, "the size is no whole number of %s", scalar_type_name(header->type));
    if (param->kind == ISA_PARAM_VALUE && header->size_bytes != param->layout.size_bytes)
        return error_set(error, "a %s has %u bytes", param->type_name, param->layout.size_bytes);
    *array = array_of_scalars(header->type, header->size_bytes / header->type.size_bytes, arena);
    return true;
}

static bool read_argument(Reader *reader, uint32_t index) {
    StepDraft *draft = reader->draft;
    const IsaParam *param = &draft->step->signature->params[index];
    ExecArgument *argument = &draft->arguments[index];
    Header header = {0};
    Array array;
    if (!read_header(reader, param, &header))
        return false;
    argument->size_bytes = header.is_null ? 0 : header.size_bytes;
    if (header.is_null || param->kind == ISA_PARAM_LOCAL)
        return true;
    if (!shape_array(&header, param, &draft->plan->arena, &array, draft->error))
        return false;
    if (param->kind != ISA_PARAM_BUFFER) {
        array.size_bytes = MIN(header.size_bytes, FRONTEND_MAX_ARGUMENT_BYTES);
        argument->bytes = array.bytes = arena_alloc(&draft->plan->arena, array.size_bytes, 1);
        return read_values(reader, &header, &array);
    }
    if (!array_allocate(&array, &draft->plan->store, draft->error))
        return false;
    PlanBuffer *buffer = plan_add_buffer(draft, param->name, NULL, array);
    buffer->is_dumped = header.is_dumped;
    buffer->is_hex = header.is_hex;
    if (header.is_read_only)
        LIST_PUSH(&draft->plan->arena, draft->step->read_only, buffer);
    if (!plan_place_buffer(
            draft, buffer,
            (MemoryTraits){.starts_unset = header.has_no_values, .is_write_only = header.is_write_only}))
        return false;
    plan_bind_buffer(draft, index, buffer, 0);
    return read_values(reader, &header, &buffer->array);
}

bool oclgrind_bind_arguments(const OclgrindFile *file, StepDraft *draft) {
    const IsaSignature *signature = draft->step->signature;
    Reader reader = {draft, file->tokens.items + LEADING_TOKENS, file->tokens.items + file->tokens.count};
    if (draft->options->arguments.count)
        return error_set(draft->error, "a .sim file gives its own arguments, so --arg does not go with it");
    for (uint32_t index = 0; index < signature->param_count; index++) {
        const OptionValue *start = MIN(reader.next, reader.end - 1);
        if (read_argument(&reader, index))
            continue;
        error_reword(draft->error, "for '%s', %s", signature->params[index].name, draft->error->message);
        option_blame(start, draft->error);
        return plan_show_signature(draft);
    }
    if (reader.next == reader.end)
        return true;
    error_set(draft->error, "'%s' comes after the last argument", reader.next->text);
    option_blame(reader.next, draft->error);
    return plan_show_signature(draft);
}
