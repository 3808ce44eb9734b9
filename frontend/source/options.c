#include "frontend/source/options.h"

#include <ctype.h>
#include <string.h>

#include "base/prefix.h"

static const OptionRule preprocessor_rules[] = {
    {"-D", OPTION_VALUE, NULL}, {"-U", OPTION_VALUE, NULL}, {"-I", OPTION_VALUE, NULL}, {0}};

// Returns where the word ends, or NULL when a quote is not closed.
static const char *read_word(const char *at, char *word) {
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? 0 : *at);
            continue;
        }
        if (*at == '\\' && at[1] && quote != '\'' && strchr(quote ? "\"\\" : "\"\\' ", at[1]))
            at++;
        *word++ = *at;
    }
    *word = '\0';
    return quote ? NULL : at;
}

bool options_split(Arena *arena, const char *text, StringList *words, Error *error) {
    char *storage = arena_string(arena, text);
    for (const char *at = text; *(at += strspn(at, " \t\n\v\f\r"));) {
        char *word = storage + (at - text);
        at = read_word(at, word);
        if (!at)
            return error_set(error, "the build options have a quote that is not closed: %s", text);
        LIST_PUSH(arena, *words, word);
    }
    return true;
}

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
    if (!options_split(arena, text ? text : "", &words, error))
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
