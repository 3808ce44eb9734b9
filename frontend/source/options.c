#include "frontend/source/options.h"

#include <string.h>

#include "base/prefix.h"
#include "frontend/source/shell_words.h"

static const OptionRule preprocessor_rules[] = {
    {"-D", OPTION_VALUE, NULL}, {"-U", OPTION_VALUE, NULL}, {"-I", OPTION_VALUE, NULL}, {0}};

// A comma would smuggle other flags past a prefix, as in -Wp,FLAG.
static const OptionRule *find_rule(const OptionRule *rules, const char *word) {
    for (const OptionRule *rule = rules; rule->spelling; rule++) {
        size_t length = strlen(rule->spelling);
        if (!starts_with(word, rule->spelling))
            continue;
        if (!word[length] || rule->form == OPTION_VALUE ||
            (rule->form == OPTION_NAMED && word[length] == '=') ||
            (rule->form == OPTION_PREFIX && !strchr(word, ',')))
            return rule;
    }
    return NULL;
}

static bool report_unknown(const char *word, const OptionRule *rules, Error *error) {
    Text known = {0};
    for (const OptionRule *rule = rules; rule->spelling; rule++)
        text_format(&known, " %s%s", rule->spelling, rule->form == OPTION_FLAG ? "" : "...");
    error_set(error, "unknown build option '%s'; this language takes -D... -U... -I...%s", word,
              text_string(&known));
    text_release(&known);
    return false;
}

bool options_read(Arena *arena, const char *text, const OptionRule *rules, StringList *arguments,
                  Error *error) {
    StringList words = {0};
    if (!shell_words_split(arena, text ? text : "", &words, error))
        return false;
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const OptionRule *rule = find_rule(preprocessor_rules, word);
        rule = rule ? rule : find_rule(rules, word);
        if (!rule)
            return report_unknown(word, rules, error);
        const char *value = word + strlen(rule->spelling);
        bool has_value = rule->form == OPTION_VALUE || rule->form == OPTION_NAMED;
        if (rule->form == OPTION_NAMED && *value)
            value++;
        else if (has_value && !*value && i + 1 < words.count)
            value = words.items[++i];
        // clang would read more options from the file that @ names.
        if (has_value && (!*value || *value == '@'))
            return error_set(error, "the build option %s needs a value that does not start with @",
                             rule->spelling);
        const char *spelling = rule->becomes ? rule->becomes : rule->spelling;
        if (*spelling)
            LIST_PUSH(arena, *arguments, arena_format(arena, "%s%s", spelling, value));
    }
    return true;
}
