// Findings picked by kind and line, to suppress or to expect them.
#pragma once

#include "base/error.h"
#include "sim/findings.h"

typedef struct {
    FindingKind kind;
    uint32_t line;    // 0 for any
    const char *file; // the end of a path; NULL for any
    bool is_warning;  // in an expectation
} FindingPattern;

typedef LIST(FindingPattern) FindingPatterns;

// "race", "race:12" or "race:tile.h:12", and then perhaps " warning".
bool finding_pattern_parse(const char *text, FindingPattern *pattern, Arena *arena, Error *error);
// The same, but a hang is refused: it ends the run.
bool finding_suppression_parse(const char *text, FindingPatterns *suppressions, Arena *arena, Error *error);
// Either side of a race will do. Severity is not compared.
bool finding_pattern_matches(const FindingPattern *pattern, const Finding *finding);
bool finding_is_suppressed(const Finding *finding, const FindingPatterns *suppressions);
// Removes the findings that match, and returns how many.
uint32_t findings_suppress(Findings *findings, const FindingPatterns *suppressions);
