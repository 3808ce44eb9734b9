#include "sim/check/race/conflicts.h"

static ConflictLine *find_line(ConflictSet *conflicts, const RaceKernel *kernel, uint32_t pc,
                               const ExecRegion *region) {
    uint64_t key = hash_mix(hash_mix(0, kernel->lines[pc]), region->variant);
    ConflictLine *line = key_map_find(&conflicts->by_place, key);
    if (line)
        return line;
    line = ARENA_NEW(&conflicts->arena, ConflictLine, 1);
    *line = (ConflictLine){.example = {.sides = {{.pc = pc}}, .region = region}, .racing_read = ISA_NOWHERE};
    LIST_PUSH(&conflicts->arena, conflicts->lines, line);
    key_map_set(&conflicts->by_place, &conflicts->arena, key, line);
    return line;
}

// The graver, then the wider, then the one whose other line is nearer, then the one in the first group.
static bool tells_more(const RaceKernel *kernel, const Conflict *a, const Conflict *b) {
    if (a->kind != b->kind)
        return a->kind > b->kind;
    if (a->reach != b->reach)
        return a->reach > b->reach;
    if (kernel->lines[a->sides[1].pc] != kernel->lines[b->sides[1].pc])
        return kernel->lines[a->sides[1].pc] > kernel->lines[b->sides[1].pc];
    return MAX(a->sides[0].group, a->sides[1].group) < MAX(b->sides[0].group, b->sides[1].group);
}

static bool is_news(const ConflictLine *line, ConflictKind kind) {
    return !line->count || conflict_is_error(kind) > conflict_is_error(line->example.kind);
}

bool conflicts_comes_later(const RaceKernel *kernel, uint32_t pc, uint32_t other_pc) {
    uint64_t line = kernel->lines[pc], other_line = kernel->lines[other_pc];
    return line != other_line ? line > other_line : pc >= other_pc;
}

static void note_racing_side(ConflictLine *line, const RaceKernel *kernel, uint32_t pc) {
    line->is_racing = true;
    if (kernel->program->instrs[pc].op == OP_LOAD || kernel->program->instrs[pc].op == OP_TEXTURE)
        line->racing_read = MIN(line->racing_read, pc);
}

void conflicts_note(ConflictSet *conflicts, const RaceKernel *kernel, const Conflict *conflict) {
    uint32_t pc = conflict->sides[0].pc, other_pc = conflict->sides[1].pc;
    ConflictLine *line = find_line(conflicts, kernel, pc, conflict->region);
    if (conflict_is_error(conflict->kind)) {
        note_racing_side(line, kernel, pc);
        note_racing_side(find_line(conflicts, kernel, other_pc, conflict->region), kernel, other_pc);
    }
    conflicts->news_count += is_news(line, conflict->kind);
    conflicts->has_global_race |= conflict->region->space != ISA_LOCAL && conflict->gap == GAP_WHOLE &&
                                  conflict->kind != CONFLICT_SAME_VALUE;
    if (tells_more(kernel, conflict, &line->example))
        line->example = *conflict;
    bool is_one_target = pc == other_pc && kernel->program->instrs[pc].op == OP_STORE;
    line->is_one_target |= is_one_target;
    line->is_so_in_one_pass |= is_one_target && conflict->is_in_one_pass;
    line->count += line->last_counted != conflicts->access_number;
    line->last_counted = conflicts->access_number;
}

// Findings are described when the machine is gone.
static const ExecRegion *keep_region(Arena *arena, const ExecRegion *region) {
    ExecRegion *kept = arena_copy(arena, region, 1, sizeof *region);
    kept->name = arena_string(arena, region->name);
    kept->origin = region->origin ? arena_string(arena, region->origin) : NULL;
    return kept;
}

void conflicts_merge(ConflictSet *conflicts, const RaceKernel *kernel, const ConflictSet *from,
                     bool is_other_order) {
    conflicts->has_global_race |= from->has_global_race;
    LIST_EACH (added, from->lines) {
        ConflictLine more = **added;
        more.example.region = keep_region(&conflicts->arena, more.example.region);
        ConflictLine *line = find_line(conflicts, kernel, more.example.sides[0].pc, more.example.region);
        if (is_other_order && !is_news(line, more.example.kind))
            continue;
        if (more.count && tells_more(kernel, &more.example, &line->example)) {
            line->example = more.example;
            line->needs_other_order = is_other_order;
        }
        line->count = is_other_order ? more.count : line->count + more.count;
        line->racing_read = MIN(line->racing_read, more.racing_read);
        line->is_racing |= more.is_racing;
        line->is_one_target |= more.is_one_target;
        line->is_so_in_one_pass |= more.is_so_in_one_pass;
    }
}

void conflicts_release(ConflictSet *conflicts) {
    arena_release(&conflicts->arena);
    *conflicts = (ConflictSet){0};
}
