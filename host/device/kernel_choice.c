#include "host/device/kernel_choice.h"

#include <ctype.h>
#include <string.h>

#include "base/prefix.h"

typedef enum { MATCH_NONE, MATCH_STEM, MATCH_WHOLE } Match;

// Skips spaces, and the suffix of a number: the "ul" of 256ul.
static const char *skip_noise(const char *next, const char *start) {
    const char *number = next;
    while (number > start && isdigit((unsigned char)number[-1]))
        number--;
    bool ends_number = number < next && number > start && strchr("<, -", number[-1]);
    return next + strspn(next, ends_number ? "uUlL " : " ");
}

bool kernel_is_constructor(const IsaSignature *signature) {
    return starts_with(signature->symbol, "_GLOBAL__sub_I_");
}

static Match match_name(const char *wanted, const IsaSignature *signature) {
    if (!wanted)
        return kernel_is_constructor(signature) ? MATCH_NONE : MATCH_STEM;
    if (strcmp(wanted, signature->symbol) == 0)
        return MATCH_WHOLE;
    for (const char *name = signature->name, *start = wanted;; wanted++, name++) {
        wanted = skip_noise(wanted, start);
        name = skip_noise(name, signature->name);
        if (!*wanted)
            return !*name ? MATCH_WHOLE : strchr("<(", *name) ? MATCH_STEM : MATCH_NONE;
        if (*wanted != *name)
            return MATCH_NONE;
    }
}

bool kernel_matches(const IsaSignature *signature, const char *wanted) {
    return match_name(wanted, signature) != MATCH_NONE;
}

// Also gives the last of them.
static uint32_t count_matches(const LaunchModule *module, const char *wanted, Match least, uint32_t *index) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < launch_kernel_count(module); i++) {
        if (match_name(wanted, launch_kernel(module, i)) >= least) {
            *index = i;
            count++;
        }
    }
    return count;
}

uint32_t kernel_count_matches(const LaunchModule *module, const char *wanted) {
    return count_matches(module, wanted, MATCH_STEM, &(uint32_t){0});
}

static bool name_matches(const char *name, const char *wanted) {
    return kernel_matches(&(IsaSignature){.name = name, .symbol = name}, wanted);
}

// The kernels of the wanted name that do not compile.
typedef struct {
    uint32_t count;
    uint32_t absent_count; // those of them that the module lacks; the others are in it, and refuse to run
    const char *error;     // of the first
} LeftOut;

// Adds the names of the absent ones to `names`.
static LeftOut find_left_out(const LaunchModule *module, const char *wanted, Text *names) {
    const Text *list = launch_kernels_left_out(module);
    LeftOut found = {0};
    for (size_t at = 0; at < list->length;) {
        const char *name = list->bytes + at, *message = name + strlen(name) + 1;
        at += strlen(name) + strlen(message) + 2;
        if (!name_matches(name, wanted))
            continue;
        found.error = found.count++ ? found.error : message;
        if (kernel_count_matches(module, name))
            continue;
        found.absent_count++;
        text_format(names, "%s%s", names->length ? ", " : "", name);
    }
    return found;
}

bool kernel_list_templates(const LaunchModule *module, const char *wanted, Text *lines, Error *error) {
    Text all = {0};
    bool is_listed = launch_kernel_templates(module, &all, error);
    char *rest = all.length ? all.bytes : NULL;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        if (name_matches(line, wanted))
            text_format(lines, "%s\n", line);
    }
    text_release(&all);
    return is_listed;
}

// The comma or the angle bracket after a template's parameter.
static const char *end_of_parameter(const char *at) {
    for (int depth = 0; *at && *at != '\n' && (depth || !strchr(",>", *at)); at++)
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    return at;
}

// A type is shown as float, a truth value as true, and any other value as 32.
static const char *example_for(const char *parameter) {
    parameter += strspn(parameter, " ");
    parameter += starts_with(parameter, "const ") ? strlen("const ") : 0;
    if (starts_with(parameter, "typename") || starts_with(parameter, "class"))
        return "float";
    return starts_with(parameter, "bool") ? "true" : "32";
}

// A default is shown where it is a number; any other might name an earlier parameter.
void kernel_format_instance(Text *text, const char *declaration) {
    const char *at = declaration + strcspn(declaration, "<\n");
    text_format(text, "%.*s<", (int)(at - declaration), declaration);
    while (*at == '<' || *at == ',') {
        const char *end = end_of_parameter(at + 1), *number = end;
        while (isdigit((unsigned char)number[-1]))
            number--;
        text_format(text, "%s", *at == ',' ? ", " : "");
        if (number < end && number - at > 2 && starts_with(number - 2, "= "))
            text_append(text, number, (size_t)(end - number));
        else
            text_format(text, "%s", example_for(at + 1));
        at = end;
    }
    text_format(text, ">");
}

static bool report_no_match(const LaunchModule *module, const char *path, const char *wanted, Text *names,
                            Error *error) {
    Text templates = {0}, instance = {0};
    for (uint32_t i = 0; i < launch_kernel_count(module); i++)
        text_format(names, "%s%s", names->length ? ", " : "", launch_kernel(module, i)->name);
    find_left_out(module, NULL, names);
    if (!kernel_list_templates(module, wanted, &templates, error))
        return false;
    if (templates.length) {
        kernel_format_instance(&instance, templates.bytes);
        error_set(error, "%s has no instance of the template %.*s; name one, as in --kernel '%s'", path,
                  (int)strcspn(templates.bytes, "\n"), templates.bytes, instance.bytes);
    } else if (names->length) {
        error_set(error, "%s has no kernel '%s'; it holds %s", path, wanted ? wanted : "", names->bytes);
    } else if (wanted) {
        error_set(error, "%s has no kernel '%s'; --list shows any templates that it holds", path, wanted);
    } else {
        error_set(error, "%s holds no kernel", path);
    }
    text_release(&templates);
    text_release(&instance);
    return false;
}

// A kernel that does not compile still counts, so that no other is run in its place.
static bool choose(const LaunchModule *module, const char *path, const char *wanted, uint32_t *index,
                   Text *names, Error *error) {
    LeftOut left_out = find_left_out(module, wanted, names);
    uint32_t count = kernel_count_matches(module, wanted) + left_out.absent_count;
    if (left_out.count && (count == 1 || count == left_out.absent_count) && (wanted || count == 1))
        return error_set(error, "%s", left_out.error);
    if (count_matches(module, wanted, MATCH_WHOLE, index) == 1 ||
        (count == 1 && count_matches(module, wanted, MATCH_STEM, index) == 1))
        return true;
    if (!count)
        return report_no_match(module, path, wanted, names, error);
    for (uint32_t i = 0; i < launch_kernel_count(module); i++) {
        if (kernel_matches(launch_kernel(module, i), wanted))
            text_format(names, "%s%s", names->length ? ", " : "", launch_kernel(module, i)->name);
    }
    return error_set(error, "%s holds several kernels; choose one with --kernel: %s", path, names->bytes);
}

bool kernel_choose(const LaunchModule *module, const char *path, const char *wanted, uint32_t *index,
                   Error *error) {
    Text names = {0};
    bool is_chosen = choose(module, path, wanted, index, &names, error);
    text_release(&names);
    return is_chosen;
}
