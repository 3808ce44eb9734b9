#include "sim/check/consequences.h"

#include <string.h>

static bool share_line(const FindingSite *a, const FindingSite *b) {
    return a->file && b->file && a->location.file == b->location.file && a->location.line == b->location.line;
}

static bool is_subscript(const Finding *finding) {
    return finding->kind == FINDING_OUT_OF_BOUNDS && finding->variant & FINDING_SUBSCRIPT;
}

// A subscript's variable may be a pointer to the other's, so only one that is known to differ tells them
// apart.
static bool follows_from(const Finding *effect, const Finding *cause) {
    bool is_there = share_line(&effect->site, &cause->site),
         came_from_there = share_line(&effect->other, &cause->site);
    if (is_subscript(cause) && !is_subscript(effect)) {
        bool is_same_variable =
            !cause->variable || !effect->variable || strcmp(cause->variable, effect->variable) == 0;
        return is_same_variable &&
               (effect->kind == FINDING_OUT_OF_BOUNDS ? is_there
                : effect->kind == FINDING_RACE        ? is_there || came_from_there
                                               : effect->kind == FINDING_UNINITIALIZED && came_from_there);
    }
    // Such a copy leaves some of its buffer unwritten, or some work-items without its event.
    if (cause->kind == FINDING_BARRIER_DIVERGENCE && cause->variant == FINDING_DIVERGENT_COPY)
        return effect->kind == FINDING_UNDEFINED
                   ? effect->variant == FINDING_DIVERGENT_COPY
                   : effect->kind == FINDING_UNINITIALIZED && effect->other.pc > cause->site.pc;
    if (effect->kind == FINDING_MISALIGNED)
        return effect->is_warning && cause->kind == FINDING_MISALIGNED && !cause->is_warning && is_there;
    if (effect->kind == FINDING_ALIAS)
        return cause->kind == FINDING_RACE && !cause->is_warning &&
               (is_there || share_line(&effect->site, &cause->other));
    // A faulty load gives zero, and so does an unset value. Arithmetic on those tells nothing.
    bool is_about_value = effect->kind == FINDING_NAN ||
                          (effect->kind == FINDING_UNDEFINED && effect->variant != FINDING_OVERFLOW);
    return is_about_value && is_there &&
           (cause->kind == FINDING_OUT_OF_BOUNDS || cause->kind == FINDING_UNINITIALIZED);
}

static void blame_overflow(Findings *findings, Finding *access) {
    LIST_EACH (overflow, findings->list) {
        if (overflow->kind == FINDING_UNDEFINED && overflow->variant == FINDING_OVERFLOW &&
            share_line(&overflow->other, &access->site))
            access->advice =
                arena_format(&findings->arena,
                             "The index comes from a signed overflow on line %u: compute that in 64 bits.",
                             overflow->site.location.line);
    }
}

void consequences_settle(Findings *findings) {
    bool *is_effect = ARENA_NEW(&findings->arena, bool, findings->list.count);
    LIST_EACH (cause, findings->list) {
        for (uint32_t i = 0; i < findings->list.count; i++)
            is_effect[i] |= follows_from(&findings->list.items[i], cause);
        if (cause->kind == FINDING_OUT_OF_BOUNDS)
            blame_overflow(findings, cause);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < findings->list.count; i++) {
        if (!is_effect[i])
            findings->list.items[kept++] = findings->list.items[i];
    }
    findings->list.count = kept;
}
