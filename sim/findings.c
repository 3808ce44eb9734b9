#include "sim/findings.h"

#include <stdlib.h>
#include <string.h>

#define NAME(name, text) text,
const char *const finding_kind_names[FINDING_KIND_COUNT] = {FINDING_KINDS(NAME)};

#define ORDER_BY(field)       \
    if (a->field != b->field) \
    return a->field < b->field ? -1 : 1

static int compare_moments(const FindingSite *a, const FindingSite *b) {
    ORDER_BY(group);
    ORDER_BY(warp);
    ORDER_BY(step);
    ORDER_BY(lane);
    return 0;
}

static int compare_lines(const Finding *a, const Finding *b) {
    ORDER_BY(site.location.file);
    ORDER_BY(site.location.line);
    ORDER_BY(kind);
    ORDER_BY(is_warning);
    ORDER_BY(variant);
    return 0;
}

bool findings_share_line(const Finding *a, const Finding *b) {
    return compare_lines(a, b) == 0;
}

static int compare_places(const void *first, const void *second) {
    const Finding *a = first, *b = second;
    int order = compare_lines(a, b);
    return order ? order : isa_call_compare(a->site.call, b->site.call);
}

static const char *keep(Findings *findings, const char *text) {
    return text ? arena_string(&findings->arena, text) : NULL;
}

Finding *findings_note(Findings *findings, Finding instance) {
    Finding *finding = NULL;
    LIST_EACH (known, findings->list) {
        if (compare_places(known, &instance) == 0)
            finding = known;
    }
    if (finding) {
        finding->count += instance.count;
        instance.is_fatal = finding->is_fatal |= instance.is_fatal;
        if (compare_moments(&finding->site, &instance.site) <= 0)
            return NULL;
        instance.count = finding->count;
    } else {
        LIST_PUSH(&findings->arena, findings->list, instance);
        finding = &LIST_LAST(findings->list);
    }
    *finding = instance;
    finding->site.file = keep(findings, instance.site.file);
    finding->other.file = keep(findings, instance.other.file);
    finding->site.call = isa_call_copy(&findings->arena, instance.site.call);
    finding->other.call = isa_call_copy(&findings->arena, instance.other.call);
    return finding;
}

void finding_add_note(Finding *finding, const char *place, const char *text) {
    FindingNote *note = finding->notes;
    while (note < finding->notes + FINDING_MAX_NOTES && note->place)
        note++;
    if (place && note < finding->notes + FINDING_MAX_NOTES)
        *note = (FindingNote){place, text};
}

void findings_merge(Findings *findings, const Findings *from) {
    LIST_EACH (source, from->list) {
        Finding *finding = findings_note(findings, *source);
        if (!finding)
            continue;
        finding->message = keep(findings, source->message);
        finding->advice = keep(findings, source->advice);
        finding->variable = keep(findings, source->variable);
        finding->other_note = keep(findings, source->other_note);
        for (FindingNote *note = finding->notes; note < finding->notes + FINDING_MAX_NOTES; note++)
            *note = (FindingNote){keep(findings, note->place), keep(findings, note->text)};
    }
    if (findings->list.count)
        qsort(findings->list.items, findings->list.count, sizeof(Finding), compare_places);
}

bool findings_have_error(const Findings *findings) {
    LIST_EACH (finding, findings->list) {
        if (!finding->is_warning)
            return true;
    }
    return false;
}

bool findings_have_kind(const Findings *findings, FindingKind kind) {
    LIST_EACH (finding, findings->list) {
        if (finding->kind == kind)
            return true;
    }
    return false;
}

void findings_release(Findings *findings) {
    arena_release(&findings->arena);
    *findings = (Findings){0};
}
