#include "host/device/source_lines.h"

#include <string.h>

// NULL where there is none, or where one is on the finding's own line.
static const Finding *twin_elsewhere(const Finding *finding, const Findings *as_written) {
    const Finding *twin = NULL;
    LIST_EACH (other, as_written->list) {
        if (other->kind != finding->kind || !other->site.file ||
            strcmp(other->message, finding->message) != 0)
            continue;
        if (other->site.location.line == finding->site.location.line &&
            isa_call_compare(other->site.call, finding->site.call) == 0)
            return NULL;
        twin = twin ? twin : other;
    }
    return twin;
}

void source_lines_adopt(Findings *findings, const Findings *as_written) {
    LIST_EACH (finding, findings->list) {
        const Finding *twin = twin_elsewhere(finding, as_written);
        if (!twin)
            continue;
        finding->site.file = arena_string(&findings->arena, twin->site.file);
        finding->site.location = twin->site.location;
        finding->site.call = isa_call_copy(&findings->arena, twin->site.call);
    }
}
