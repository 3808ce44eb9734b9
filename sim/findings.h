// What is wrong with a kernel. All instances of one fault on one line, reached through the same calls, make
// one finding, which describes the earliest of them, so the result does not depend on how host threads shared
// the work.
#pragma once

#include "base/list.h"
#include "isa/program.h"

// clang-format off
#define FINDING_KINDS(X) \
    X(OUT_OF_BOUNDS, "out-of-bounds") X(MISALIGNED, "misaligned") X(READ_ONLY, "read-only") X(RACE, "race") \
    X(BARRIER_DIVERGENCE, "barrier-divergence") X(UNINITIALIZED, "uninitialized") \
    X(INACTIVE_LANE, "inactive-lane") X(DIVIDE_BY_ZERO, "divide-by-zero") X(HANG, "hang") \
    X(ASSERTION, "assertion") X(WRITE_ONLY, "write-only") X(USE_AFTER_FREE, "use-after-free") \
    X(INVALID_FREE, "invalid-free") X(STACK_OVERFLOW, "stack-overflow") \
    X(API, "api") X(LEAK, "leak") X(RESOURCES, "resources") \
    X(INVALID_TEXTURE, "invalid-texture") \
    X(UNDEFINED, "undefined") X(NAN, "nan") X(ALIAS, "alias")

typedef enum {
#define X(name, text) FINDING_##name,
    FINDING_KINDS(X)
#undef X
    FINDING_KIND_COUNT
} FindingKind;
// clang-format on

extern const char *const finding_kind_names[FINDING_KIND_COUNT];

// Variants that sim/check/consequences.c looks for. The first is a bit among others.
#define FINDING_SUBSCRIPT (UINT64_C(1) << 63)
#define FINDING_OVERFLOW UINT64_MAX
#define FINDING_DIVERGENT_COPY (UINT64_MAX - 1)

// One work-item at one moment.
typedef struct {
    const char *file; // NULL where there is no such site
    IsaLocation location;
    const IsaCall *call; // the function that it is in, and so the call stack; NULL where unknown
    uint32_t depth;      // how many recursive calls deeper than that it is, where known
    uint32_t pc;
    uint64_t group; // numbered with x fastest
    uint32_t warp, lane;
    uint64_t step; // instructions that the warp had executed before
    uint64_t global_id[3];
    bool is_on_host; // a line of the host's program, and so no work-item's
} FindingSite;

// A line of the host's program that has to do with a finding.
typedef struct {
    const char *place; // "main.cu:12"; NULL where there is no such note
    const char *text;  // "it was allocated here"
} FindingNote;

enum { FINDING_MAX_NOTES = 3 };

typedef struct {
    FindingKind kind;
    bool is_warning;
    bool is_fatal;    // a GPU would certainly fault at one of its instances
    uint64_t variant; // tells apart findings of one kind on one line, such as by their variable
    FindingSite site;
    uint64_t count;         // of instances, one for each work-item each time
    const char *message;    // what happened at the site, without the place or the work-item
    const char *advice;     // one sentence on the usual fix
    const char *variable;   // or NULL
    FindingSite other;      // the other side of a race, or where a value came from
    const char *other_note; // what happened there
    FindingNote notes[FINDING_MAX_NOTES];
} Finding;

// A zeroed Findings is empty. It owns every string and call stack of its findings.
typedef struct {
    Arena arena;
    LIST(Finding) list;
} Findings;

// Counts `instance.count` more instances. If this is the earliest so far, returns the finding, for the caller
// to describe with strings from the arena; it is valid until the next call. Otherwise returns NULL.
Finding *findings_note(Findings *findings, Finding instance);
// Adds copies of another set's findings, and sorts the whole by file, line, kind and call stack.
void findings_merge(Findings *findings, const Findings *from);
// The strings must last as long as the finding. It does nothing without a place, or without room.
void finding_add_note(Finding *finding, const char *place, const char *text);
// Whether two findings differ in nothing that tells findings apart, but perhaps their call stacks.
bool findings_share_line(const Finding *a, const Finding *b);
bool findings_have_error(const Findings *findings);
bool findings_have_kind(const Findings *findings, FindingKind kind);
void findings_release(Findings *findings);
