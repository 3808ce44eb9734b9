#include "host/compare/source_text.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/os/os.h"
#include "base/path.h"
#include "base/prefix.h"
#include "base/text_file.h"
#include "frontend/source/cuda_options.h"
#include "frontend/source/fatbin.h"
#include "frontend/source/options.h"

// The language has checked the options already.
static const OptionRule any_option[] = {{"-", OPTION_PREFIX, NULL}, {0}};

typedef struct {
    Arena arena;
    StringList folders; // from -I
    StringList files;   // in the order in which they were found
    LIST(struct stat) identities;
} Reader;

// False where there is no such file. Each file is listed once.
static bool add_file(Reader *reader, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    LIST_EACH (known, reader->identities) {
        if (known->st_dev == status.st_dev && known->st_ino == status.st_ino)
            return true;
    }
    LIST_PUSH(&reader->arena, reader->identities, status);
    LIST_PUSH(&reader->arena, reader->files, path);
    return true;
}

// NULL unless the line is an #include that spells out a name.
static const char *included_name(const char *line, Arena *arena) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (!starts_with(line, "include"))
        return NULL;
    line += strcspn(line, "\"<\n");
    if (*line != '"' && *line != '<')
        return NULL;
    return arena_format(arena, "%.*s", (int)strcspn(line + 1, "\">\n"), line + 1);
}

// Conditions are not evaluated, and a header that is not found is the compiler's own.
static void add_headers(Reader *reader, const char *path, const char *text) {
    for (const char *line = text; *line; line = strchrnul(line, '\n')) {
        line += *line == '\n';
        const char *name = included_name(line, &reader->arena);
        bool is_settled = !name || add_file(reader, path_beside(&reader->arena, path, name));
        for (uint32_t i = 0; !is_settled && i < reader->folders.count; i++)
            is_settled =
                add_file(reader, arena_format(&reader->arena, "%s/%s", reader->folders.items[i], name));
    }
}

// Editors add and remove spaces at the ends of lines, and empty lines at the end of a file.
static void append_trimmed(Text *text, const char *contents) {
    const char *end = contents + strlen(contents);
    while (end > contents && isspace((unsigned char)end[-1]))
        end--;
    for (const char *line = contents; line < end; line += strcspn(line, "\n") + 1) {
        size_t length = strcspn(line, "\n");
        while (length && isblank((unsigned char)line[length - 1]))
            length--;
        text_format(text, "%.*s\n", (int)length, line);
    }
    text_append(text, "", 1);
}

static bool append_files(Reader *reader, Text *text, Error *error) {
    bool is_read = true;
    for (uint32_t i = 0; is_read && i < reader->files.count; i++) {
        Text contents = {0};
        is_read = text_file_read(reader->files.items[i], SOURCE_MAX_BYTES, &contents, error);
        add_headers(reader, reader->files.items[i], text_string(&contents));
        append_trimmed(text, text_string(&contents));
        text_release(&contents);
    }
    return is_read;
}

// A fat binary stands for the sources that it was built from, whichever compiler built it.
static bool append_fatbin(Reader *reader, const Fatbin *fatbin, Text *text, Error *error) {
    StringList words = {0};
    if (!options_read(&reader->arena, fatbin->options, cuda_option_rules, &words, error))
        return false;
    LIST_EACH (word, words) {
        if (!starts_with(*word, "-I") && !starts_with(*word, "-W") && !starts_with(*word, "--include="))
            text_append(text, *word, strlen(*word) + 1);
    }
    LIST_EACH (source, fatbin->sources)
        append_trimmed(text, source->text);
    return true;
}

static bool append_whole(Reader *reader, const char *path, const char *options, Text *text, Error *error) {
    Fatbin fatbin;
    if (fatbin_read_file(&reader->arena, path, &fatbin))
        return append_fatbin(reader, &fatbin, text, error);
    StringList words = {0};
    if (!options_read(&reader->arena, options, any_option, &words, error))
        return false;
    LIST_EACH (word, words) {
        if (starts_with(*word, "-I"))
            LIST_PUSH(&reader->arena, reader->folders, *word + 2);
        else
            text_append(text, *word, strlen(*word) + 1);
    }
    return (add_file(reader, path) || error_set(error, "%s is no regular file", path)) &&
           append_files(reader, text, error);
}

bool source_text_whole(const char *path, const char *options, Text *text, Error *error) {
    if (source_language_of(path) == source_language(SOURCE_SPIRV))
        return file_read(path, SOURCE_MAX_BYTES, text, error);
    Reader reader = {0};
    bool is_read = append_whole(&reader, path, options, text, error);
    arena_release(&reader.arena);
    return is_read;
}

// Drivers disagree on quotes, so a folder with an awkward name goes by another.
static void append_include_folder(Text *driver_options, const char *folder) {
    Arena arena = {0};
    text_format(driver_options, " -I %s",
                strpbrk(folder, " \t\n\"'\\") ? os_plain_folder_name(&arena, folder) : folder);
    arena_release(&arena);
}

// Macros become lines of the source, where they need no quotes. Options that OpenCL does not define are
// dropped.
static void translate_option(const char *option, Text *source, Text *driver_options) {
    const char *value = option + 2, *equals = strchrnul(value, '=');
    if (starts_with(option, "-D"))
        text_format(source, "#define %.*s %s\n", (int)(equals - value), value, *equals ? equals + 1 : "1");
    else if (starts_with(option, "-U"))
        text_format(source, "#undef %s\n", value);
    else if (starts_with(option, "-I"))
        append_include_folder(driver_options, value);
    else if (strcmp(option, "-ffp-contract=off") == 0)
        text_format(source, "#pragma OPENCL FP_CONTRACT OFF\n");
    else if (starts_with(option, "-cl-") && !starts_with(option, "-cl-nv-"))
        text_format(driver_options, " %s", option);
}

static void append_line_directive(Text *source, const char *path) {
    text_format(source, "#line 1 \"");
    for (const char *letter = path_base_name(path); *letter; letter++)
        text_format(source, "%c", isalnum((unsigned char)*letter) || strchr(".- ", *letter) ? *letter : '_');
    text_format(source, "\"\n");
}

bool source_text_for_driver(const char *path, const char *options, Text *source, Text *driver_options,
                            Error *error) {
    Arena arena = {0};
    StringList words = {0};
    Text contents = {0};
    bool is_read = options_read(&arena, options, any_option, &words, error) &&
                   text_file_read(path, SOURCE_MAX_BYTES, &contents, error);
    append_include_folder(driver_options, path_beside(&arena, path, "."));
    LIST_EACH (word, words)
        translate_option(*word, source, driver_options);
    append_line_directive(source, path);
    text_format(source, "%s\n", text_string(&contents));
    text_release(&contents);
    arena_release(&arena);
    return is_read;
}
