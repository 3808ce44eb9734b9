#include "host/launch/plan/build_options.h"

#include <string.h>

#include "host/launch/data/scalar.h"

static void add_option(Text *options, const char *name, const char *value) {
    const char *quote = strpbrk(value, " \t\n\"'\\") ? "\"" : "";
    text_format(options, " %s%s", name, quote);
    for (const char *next = value; *next; next++)
        text_format(options, "%s%c", strchr("\"\\", *next) ? "\\" : "", *next);
    text_format(options, "%s", quote);
}

// Each --define replaces any earlier value of its macro.
const char *plan_build_options(const LaunchOptions *options, Arena *arena) {
    if (!options->defines.count && !options->includes.count)
        return options->build_options.text;
    Text joined = {0};
    text_format(&joined, "%s", options->build_options.text ? options->build_options.text : "");
    LIST_EACH (define, options->defines) {
        text_format(&joined, " -U%.*s", (int)strcspn(define->text, "=( "), define->text);
        add_option(&joined, "-D", define->text);
    }
    LIST_EACH (folder, options->includes)
        add_option(&joined, "-I", option_path(folder, folder->text, arena));
    const char *kept = arena_string(arena, joined.bytes);
    text_release(&joined);
    return kept;
}

static const IsaSpecConstant *find_constant(const LaunchModule *module, const char *name) {
    uint64_t id = 0;
    bool is_id = scalar_parse_count(name, &id);
    for (uint32_t kernel = 0; kernel < launch_kernel_count(module); kernel++) {
        const IsaSignature *signature = launch_kernel(module, kernel);
        for (uint32_t i = 0; i < signature->spec_constant_count; i++) {
            const IsaSpecConstant *constant = &signature->spec_constants[i];
            if (is_id ? constant->id == id : strcmp(constant->name, name) == 0)
                return constant;
        }
    }
    return NULL;
}

static bool specialize(LaunchModule *module, const char *assignment, Arena *arena, Error *error) {
    const char *name = NULL, *value = NULL;
    if (!option_split_assignment(assignment, &name, &value, arena))
        return error_set(error, "expected NAME=VALUE");
    const IsaSpecConstant *constant = find_constant(module, name);
    if (!constant)
        return error_set(error, "there is no specialisation constant '%s'; --list shows them", name);
    uint64_t bits = 0;
    return scalar_parse(value, constant->type, &bits, error) &&
           launch_module_specialize(module, constant->id, bits, error);
}

bool plan_specialize(LaunchModule *module, const LaunchOptions *options, Arena *arena, Error *error) {
    LIST_EACH (constant, options->constants) {
        if (!specialize(module, constant->text, arena, error))
            return option_blame(constant, error);
    }
    return true;
}

const char *plan_entry_for(const SourceLanguage *language, const char *kernel) {
    return language && kernel && (language->id == SOURCE_HLSL || strchr(kernel, '<')) ? kernel : NULL;
}
