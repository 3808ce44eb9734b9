#include "isa/source.h"

#include <assert.h>
#include <string.h>

#include "base/bits.h"

enum { KEY_FIELD_BITS = 24 };

const IsaCall *isa_call_at(const IsaSource *source, IsaLocation location) {
    if (location.scope == ISA_FILE_SCOPE)
        return NULL;
    assert(location.scope < source->scope_count);
    return &source->calls[source->scopes[location.scope].call];
}

uint64_t isa_line_key(const IsaSource *source, IsaLocation location) {
    const IsaCall *call = isa_call_at(source, location);
    uint64_t line = (uint64_t)location.file << KEY_FIELD_BITS | MIN(location.line, low_bits(KEY_FIELD_BITS));
    return line << KEY_FIELD_BITS | MIN(call ? call->path : 0, low_bits(KEY_FIELD_BITS));
}

bool isa_scope_sees(const IsaSource *source, uint32_t inner, uint32_t outer) {
    while (inner != outer && inner != ISA_FILE_SCOPE)
        inner = source->scopes[inner].parent;
    return inner == outer;
}

static uint32_t depth_of(const IsaCall *call) {
    uint32_t depth = 0;
    for (; call && call->caller; call = call->caller)
        depth++;
    return depth;
}

// Walks outwards, so the last difference that it meets is the outermost, which decides.
int isa_call_compare(const IsaCall *a, const IsaCall *b) {
    uint32_t a_depth = depth_of(a), b_depth = depth_of(b);
    int order = (a_depth > b_depth) - (a_depth < b_depth);
    for (; a_depth > b_depth; a_depth--)
        a = a->caller;
    for (; b_depth > a_depth; b_depth--)
        b = b->caller;
    for (; a_depth--; a = a->caller, b = b->caller) {
        int here = strcmp(a->file, b->file);
        here = here ? here : (a->site.line > b->site.line) - (a->site.line < b->site.line);
        here = here || a->site.line ? here : strcmp(a->function, b->function);
        order = here ? here : order;
    }
    return order;
}

const IsaCall *isa_call_copy(Arena *arena, const IsaCall *call) {
    const IsaCall *first = NULL;
    for (const IsaCall **link = &first; call; call = call->caller) {
        IsaCall *copy = arena_copy(arena, call, 1, sizeof *call);
        copy->function = arena_string(arena, call->function);
        copy->file = arena_string(arena, call->file);
        *link = copy;
        link = &copy->caller;
    }
    return first;
}
