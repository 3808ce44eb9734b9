// Describes an unset value that was put to use. One that was never set is reported where it is used; one
// from an inactive lane at its shuffle, since that is the line to change.
#include <string.h>

#include "sim/check/unset/shadow.h"
#include "sim/check/wording.h"

static FindingSite site_of(const ExecGroup *group, UnsetOrigin origin) {
    uint32_t warp_size = group->machine->launch.warp_size;
    return exec_site_of(group->machine, group->index, origin.item / warp_size, origin.item % warp_size,
                        origin.pc);
}

// The name of a variable or a part of one, such as "v[2]" or "p.x"; NULL where the module has none.
static const char *name_of(const ExecMachine *machine, UnsetOrigin origin) {
    return origin.region ? exec_region(machine, origin.region)->name
                         : watch_instr(machine, origin.pc)->names[0];
}

static size_t variable_length(const char *name) {
    return name ? strcspn(name, "[+.") : 0;
}

// The parts of one variable count as one source.
static uint64_t source_of(const ExecMachine *machine, UnsetOrigin origin) {
    const char *name = name_of(machine, origin);
    uint64_t hash = watch_instr(machine, origin.pc)->location.line;
    if (exec_region(machine, origin.region)->first_part >= machine->region_count)
        return hash_mix(hash, exec_region(machine, origin.region)->variant);
    for (size_t i = 0, length = variable_length(name); i < length; i++)
        hash = hash_mix(hash, (unsigned char)name[i]);
    return hash;
}

static const char *describe_use(const UnsetReport *report) {
    Arena *strings = &report->findings->arena;
    switch (report->use) {
    case UNSET_BRANCH: return "decides a branch";
    case UNSET_ADDRESS: return "is used in an address";
    case UNSET_PRINTED: return "is printed";
    default:
        return arena_format(
            strings, "is written to %s in global memory",
            unset_name_at(strings, report->group->machine, report->region, report->offset_bits));
    }
}

static void describe_shuffle(Finding *finding, const UnsetReport *report, const char *use) {
    Arena *strings = &report->findings->arena;
    UnsetOrigin origin = report->origin;
    uint32_t warp_size = report->group->machine->launch.warp_size;
    uint64_t lanes = report->group->warps[finding->site.warp].lanes;
    const char *why = origin.detail >= warp_size ? arena_format(strings, "but a warp has %u lanes", warp_size)
                      : lanes >> origin.detail & 1 ? "which takes no part in this shuffle"
                                                   : "which holds no work-item";
    finding->message = arena_format(strings, "lane %u shuffles from lane %u, %s; the undefined result %s",
                                    finding->site.lane, origin.detail, why, use);
    finding->other_note = arena_format(strings, "the result %s here", use);
    finding->advice = origin.detail >= warp_size
                          ? "Take lane numbers from the sub-group size instead of assuming one."
                          : "Let the whole warp execute the shuffle, with a neutral value in idle lanes, or "
                            "ignore what comes from those lanes.";
}

static const char *advice_for(IsaSpace space) {
    switch (space) {
    case ISA_LOCAL:
        return "Local memory starts with garbage: write every element that will be read, then pass a "
               "barrier.";
    case ISA_PRIVATE: return "Set every element that will be read, for example with an initialiser of {0}.";
    default: return "A new buffer holds garbage: fill it before a kernel reads it.";
    }
}

static bool is_from_cuda_malloc(const ExecMachine *machine, const ExecRegion *region) {
    const MemoryTraits *traits = region->allocation ? &region->allocation->traits : NULL;
    return traits && traits->belongs_to_program && traits->origin &&
           machine->launch.program->signature.is_cuda;
}

static void describe_never_set(Finding *finding, const UnsetReport *report, const char *use) {
    Arena *strings = &report->findings->arena;
    const ExecMachine *machine = report->group->machine;
    UnsetOrigin origin = report->origin;
    const char *name = name_of(machine, origin);
    finding->variable = name ? arena_format(strings, "%.*s", (int)variable_length(name), name) : NULL;
    finding->advice = "Give the variable a value where it is declared, or on every path that leads here.";
    if (origin.region) {
        const ExecRegion *region = exec_region(machine, origin.region);
        const char *element = unset_name_at(strings, machine, origin.region, UINT64_C(8) * origin.detail);
        finding->message = arena_format(strings, "an uninitialised value %s; it comes from %s, in %s", use,
                                        element, wording_region(strings, region));
        finding->other_note = arena_format(strings, "read %s here, which nothing had written", element);
        finding->advice = advice_for(region->space);
        if (is_from_cuda_malloc(machine, region)) {
            finding->advice = "cudaMalloc does not clear memory: set it with cudaMemset or cudaMemcpy before "
                              "a kernel reads it.";
            finding_add_note(finding, arena_string(strings, region->allocation->traits.origin),
                             "the memory was allocated here");
        }
    } else if (name) {
        finding->message = arena_format(strings, "an uninitialised value %s; it comes from '%s'", use, name);
        finding->other_note =
            arena_format(strings, "'%s' is declared here without a value", finding->variable);
    } else {
        finding->message = arena_format(strings, "an uninitialised value %s", use);
        finding->other_note = "the value is undefined from here on, as when a function ends without a return";
    }
    if (report->is_partial_copy)
        finding->advice = "Set every member before the copy, unless nothing will read this one.";
}

void unset_note(const UnsetReport *report) {
    const ExecMachine *machine = report->group->machine;
    bool is_shuffle = watch_instr(machine, report->origin.pc)->op == OP_SHUFFLE;
    FindingSite used = report->site, made = site_of(report->group, report->origin);
    made.step = is_shuffle ? used.step : 0;
    // Libraries read whole buffers and then scale the unwritten parts by zero, so those only draw a warning.
    // So do CUDA's warm-up launches. But to add to such bytes, or to index by them, is to have forgotten
    // cudaMemset.
    const ExecRegion *source = exec_region(machine, report->origin.region);
    bool accumulates =
        report->use == UNSET_STORED && exec_region(machine, report->region)->allocation == source->allocation;
    bool is_excused = source->allocation && !(is_from_cuda_malloc(machine, source) &&
                                              (accumulates || report->use == UNSET_ADDRESS));
    Finding *finding = findings_note(
        report->findings, (Finding){.kind = is_shuffle ? FINDING_INACTIVE_LANE : FINDING_UNINITIALIZED,
                                    .is_warning = is_excused || report->is_warning,
                                    .variant = is_shuffle ? 0 : source_of(machine, report->origin),
                                    .site = is_shuffle ? made : used,
                                    .other = is_shuffle ? used : made,
                                    .count = report->count});
    if (finding)
        (is_shuffle ? describe_shuffle : describe_never_set)(finding, report, describe_use(report));
}

void unset_report_origin(const ExecWarp *warp, uint32_t pc, uint64_t lanes, UnsetOrigin origin, UnsetUse use,
                         const ExecAccess *access) {
    unset_note(&(UnsetReport){.group = warp->group,
                              .findings = &warp->group->worker->findings,
                              .site = exec_site(warp, pc, lowest_bit(lanes)),
                              .count = count_bits(lanes),
                              .origin = origin,
                              .use = use,
                              .region = access ? access->region : 0,
                              .offset_bits = access ? UINT64_C(8) * access->offsets[lowest_bit(lanes)] : 0});
}

void unset_report(const ExecWarp *warp, uint32_t pc, IsaOperand operand, uint64_t lanes, UnsetUse use,
                  const ExecAccess *access) {
    while (lanes) {
        UnsetOrigin origin = unset_read(warp, operand, lowest_bit(lanes)).origin;
        uint64_t alike = unset_is_common(warp, operand, lanes) ? lanes : 0;
        EACH_LANE (lane, lanes & ~alike)
            alike |= (uint64_t)(unset_read(warp, operand, lane).origin.pc == origin.pc) << lane;
        unset_report_origin(warp, pc, alike, origin, use, access);
        lanes &= ~alike;
    }
}
