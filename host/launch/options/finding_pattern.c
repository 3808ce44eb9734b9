#include "host/launch/options/finding_pattern.h"

#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/option.h"

static bool parse_kind(const char *name, FindingKind *kind, Error *error) {
    for (*kind = 0; *kind < FINDING_KIND_COUNT; (*kind)++) {
        if (strcasecmp(name, finding_kind_names[*kind]) == 0)
            return true;
    }
    error_set(error, "'%s' is no kind of finding; the kinds are", name);
    for (unsigned i = 0; i < FINDING_KIND_COUNT; i++)
        error_reword(error, "%s%s %s", error->message, i ? "," : "", finding_kind_names[i]);
    return false;
}

bool finding_pattern_parse(const char *text, FindingPattern *pattern, Arena *arena, Error *error) {
    static const char warning[] = " warning";
    *pattern = (FindingPattern){.is_warning = path_has_ending(text, warning)};
    text = option_trim(text, strlen(text) - (pattern->is_warning ? strlen(warning) : 0), arena);
    OptionWords words = option_split(text, ":", arena);
    uint64_t line = 0;
    if (words.count > 3 ||
        (words.count > 1 && (!scalar_parse_count(LIST_LAST(words), &line) || !line || line > UINT32_MAX)))
        return error_set(error, "expected KIND, KIND:LINE or KIND:FILE:LINE, such as race:12");
    pattern->line = (uint32_t)line;
    pattern->file = words.count == 3 ? words.items[1] : NULL;
    return parse_kind(words.items[0], &pattern->kind, error);
}

bool finding_suppression_parse(const char *text, FindingPatterns *suppressions, Arena *arena, Error *error) {
    FindingPattern pattern;
    if (!finding_pattern_parse(text, &pattern, arena, error))
        return false;
    if (pattern.kind == FINDING_HANG)
        return error_set(error,
                         "a hang ends the run, so it cannot be suppressed; --budget allows a longer one");
    LIST_PUSH(arena, *suppressions, pattern);
    return true;
}

static bool names_file(const char *path, const char *end) {
    size_t before = strlen(path) - strlen(end);
    return path_has_ending(path, end) && (!before || path[before - 1] == '/');
}

static bool names_line(const FindingPattern *pattern, const char *file, uint32_t line) {
    return line == pattern->line && (!pattern->file || (file && names_file(file, pattern->file)));
}

// On the site's own line, or on that of any call that leads there.
static bool is_at(const FindingPattern *pattern, const FindingSite *site) {
    for (const IsaCall *call = site->call; call && call->caller; call = call->caller) {
        if (names_line(pattern, call->file, call->site.line))
            return true;
    }
    return names_line(pattern, site->file, site->location.line);
}

bool finding_pattern_matches(const FindingPattern *pattern, const Finding *finding) {
    return pattern->kind == finding->kind &&
           (!pattern->line || is_at(pattern, &finding->site) ||
            (finding->kind == FINDING_RACE && is_at(pattern, &finding->other)));
}

bool finding_is_suppressed(const Finding *finding, const FindingPatterns *suppressions) {
    LIST_EACH (pattern, *suppressions) {
        if (finding_pattern_matches(pattern, finding))
            return true;
    }
    return false;
}

uint32_t findings_suppress(Findings *findings, const FindingPatterns *suppressions) {
    uint32_t count = findings->list.count, kept = 0;
    LIST_EACH (finding, findings->list) {
        if (!finding_is_suppressed(finding, suppressions))
            findings->list.items[kept++] = *finding;
    }
    findings->list.count = kept;
    return count - kept;
}
