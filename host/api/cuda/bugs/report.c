#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "host/api/cuda/bugs/bugs.h"

void cuda_report(const CudaBug *bug, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const HostSite *site = bug->site ? bug->site : cuda_call_site();
    // Without a line table, the address is all that tells two places apart.
    Finding finding = {.kind = bug->kind,
                       .is_warning = bug->is_warning,
                       .variant = site->file ? 0 : (uintptr_t)site,
                       .site = {.file = site->file, .location.line = site->line, .is_on_host = true},
                       .count = MAX(bug->count, 1),
                       .message = message,
                       .advice = bug->advice};
    finding_add_note(&finding, bug->note.place, bug->note.text);
    if (bug->memory) {
        finding_add_note(&finding, bug->memory->traits.origin, "the memory was allocated here");
        finding_add_note(&finding, bug->memory->freed_at, "it was freed here");
    }
    monitor_note_finding(&cuda_context.monitor, bug->call_name ? bug->call_name : cuda_call()->name,
                         &finding);
}

CudaWords cuda_describe(const MemoryAllocation *memory) {
    const MemoryTraits *traits = &memory->traits;
    const char *kind = traits->is_pinned ? "pinned" : traits->is_host_visible ? "managed" : "device";
    CudaWords words;
    if (traits->origin)
        snprintf(words.text, sizeof words.text, "the %" PRIu64 " bytes of %s memory from %s",
                 memory->size_bytes, kind, traits->origin);
    else
        snprintf(words.text, sizeof words.text, "the %" PRIu64 " bytes of the variable '%s'",
                 memory->size_bytes, traits->name ? traits->name : "?");
    return words;
}
