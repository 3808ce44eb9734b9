// One buffer given for several parameters breaks a `restrict` among them only if some byte is written, and is
// reached through both. So the usual run marks which parameters read and write each element, and the further
// run reports the writes to those that are contested.
#include <stdlib.h>

#include "base/unwind.h"
#include "sim/check/values/values.h"
#include "sim/check/wording.h"

// The low byte of a mark has a bit for each of a buffer's parameters that touched it.
enum { MAX_SHARERS = 8, WRITTEN = 1 << MAX_SHARERS };
typedef _Atomic uint16_t Mark;

typedef struct {
    Mark *marks; // by byte of the allocation. Its sharers have the same; others NULL
    size_t mark_count;
    uint32_t first;      // of the parameters that share the allocation
    uint16_t own_bit;    // among them
    uint16_t rival_bits; // those that it may not meet
} Sharer;

struct AliasMap {
    uint32_t param_count;
    Sharer params[];
};

typedef struct {
    const ExecMachine *machine;
    const AliasMap *map;
    ValueSuspects *suspects; // NULL in the further run
} AliasCheck;

static const MemoryAllocation *allocation_of(const ExecMachine *machine, uint32_t param) {
    return machine->regions[machine->param_regions[param]].allocation;
}

static void find_sharers(const ExecMachine *machine, AliasMap *map, uint32_t first) {
    const IsaParam *params = machine->launch.program->signature.params;
    uint32_t sharers[MAX_SHARERS], count = 0;
    for (uint32_t i = first; i < map->param_count && count < MAX_SHARERS; i++) {
        if (allocation_of(machine, i) == allocation_of(machine, first))
            sharers[count++] = i;
    }
    bool has_rivals = false;
    for (uint32_t i = 0; i < count; i++) {
        Sharer *sharer = &map->params[sharers[i]];
        *sharer = (Sharer){.first = first, .own_bit = (uint16_t)(1 << i)};
        for (uint32_t j = 0; j < count; j++)
            sharer->rival_bits |=
                (uint16_t)((i != j && (params[sharers[i]].is_restrict || params[sharers[j]].is_restrict))
                           << j);
        has_rivals |= sharer->rival_bits != 0;
    }
    size_t mark_count = allocation_of(machine, first)->size_bytes + 1;
    Mark *marks = has_rivals ? alloc_sparse_pages(mark_count * sizeof *marks) : NULL;
    if (has_rivals && !marks)
        unwind_out_of_memory();
    for (uint32_t i = 0; i < count; i++)
        map->params[sharers[i]].marks = marks, map->params[sharers[i]].mark_count = mark_count;
}

void alias_map_destroy(AliasMap *map) {
    for (uint32_t i = 0; map && i < map->param_count; i++) {
        if (map->params[i].marks && map->params[i].first == i)
            free_pages(map->params[i].marks, map->params[i].mark_count * sizeof(Mark));
    }
    free(map);
}

static unsigned interest(void *self, uint32_t pc) {
    const AliasCheck *check = self;
    const IsaInstr *instr = watch_instr(check->machine, pc);
    const Sharer *sharer =
        isa_has_address(instr) && instr->access.param ? &check->map->params[instr->access.param - 1] : NULL;
    return sharer && sharer->rival_bits && (check->suspects || isa_writes_memory(instr)) ? WATCH_ACCESS : 0;
}

static void report(const AliasCheck *check, const ExecWarp *warp, const ExecAccess *access, uint64_t lanes,
                   unsigned rival_bits) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const IsaParam *params = warp->machine->launch.program->signature.params,
                   *own = &params[instr->access.param - 1];
    uint32_t rival = 0;
    while (check->map->params[rival].marks != check->map->params[instr->access.param - 1].marks ||
           !(check->map->params[rival].own_bit & rival_bits))
        rival++;
    Finding *finding =
        watch_note(warp, access->pc, lanes,
                   (Finding){.kind = FINDING_ALIAS, .is_warning = true, .variant = instr->access.param});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    finding->variable = arena_string(strings, own->name);
    finding->message =
        arena_format(strings,
                     "write through '%s' to %s, which this launch also reaches through '%s', though '%s' is "
                     "declared restrict",
                     own->name,
                     wording_element(strings, exec_region(warp->machine, access->region),
                                     access->offsets[lowest_bit(lanes)], isa_access_bytes(instr)),
                     params[rival].name, own->is_restrict ? own->name : params[rival].name);
    finding->advice = "Pass different buffers, or drop restrict: a compiler may reorder these accesses, or "
                      "read stale data from a cache.";
}

// An element is known by its first byte.
static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)state;
    const AliasCheck *check = self;
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const ExecRegion *region = exec_region(warp->machine, access->region);
    const Sharer *sharer = &check->map->params[instr->access.param - 1];
    uint16_t own = sharer->own_bit | (isa_writes_memory(instr) ? WRITTEN : 0);
    uint64_t contested = 0;
    unsigned rival_bits = 0;
    EACH_LANE (lane, region->allocation == allocation_of(warp->machine, sharer->first) ? access->mask : 0) {
        for (uint32_t at = 0; at < isa_access_bytes(instr); at += instr->access.element_bytes) {
            Mark *mark =
                &sharer->marks[MIN(region->start_bytes + access->offsets[lane] + at, sharer->mark_count - 1)];
            unsigned bits = (*mark & own) == own ? *mark : atomic_fetch_or(mark, own) | own;
            if (bits & WRITTEN && bits & sharer->rival_bits)
                rival_bits = contested ? rival_bits : bits & sharer->rival_bits, contested |= UINT64_C(1)
                                                                                              << lane;
        }
    }
    if (contested && check->suspects)
        check->suspects->has_alias = true;
    else if (contested)
        report(check, warp, access, contested, rival_bits);
}

static Check make_check(const CheckSetting *setting, const AliasMap *map, ValueSuspects *suspects) {
    AliasCheck check = {setting->machine, map, suspects};
    return (Check){.self = arena_copy(setting->arena, &check, 1, sizeof check),
                   .interest = interest,
                   .access = on_access};
}

Check alias_screen(const CheckSetting *setting, ValueSuspects *suspects) {
    uint32_t count = setting->machine->launch.program->signature.param_count;
    if (!suspects->aliases) {
        suspects->aliases = alloc_zeroed(1, sizeof(AliasMap) + count * sizeof(Sharer));
        suspects->aliases->param_count = count;
        for (uint32_t i = 0; i < count; i++) {
            if (allocation_of(setting->machine, i) && !suspects->aliases->params[i].own_bit)
                find_sharers(setting->machine, suspects->aliases, i);
        }
    }
    return make_check(setting, suspects->aliases, suspects);
}

Check alias_trace(const CheckSetting *setting, const ValueSuspects *suspects) {
    return suspects->has_alias ? make_check(setting, suspects->aliases, NULL) : (Check){0};
}
