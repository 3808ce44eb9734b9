#include "host/launch/plan/build_options.h"

#include <string.h>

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
