#include "sim/check/race/conflicts.h"

#include <stdlib.h>
#include <string.h>

static uint64_t line_of(const IsaProgram *program, uint32_t pc) {
    return isa_line_key(&program->source, program->instrs[pc].location);
}

static ConflictLine *find_line(ConflictSet *conflicts, const IsaProgram *program, uint32_t pc,
                               const ExecRegion *region) {
    uint64_t line = line_of(program, pc);
    for (uint32_t i = 0, at = conflicts->last_found; i < conflicts->lines.count; i++) {
        const Conflict *known = &conflicts->lines.items[at].example;
        if (known->region->variant == region->variant && line_of(program, known->sides[0].pc) == line)
            return &conflicts->lines.items[conflicts->last_found = at];
        at = at + 1 < conflicts->lines.count ? at + 1 : 0;
    }
    LIST_PUSH(NULL, conflicts->lines, (ConflictLine){.example = {.sides = {{.pc = pc}}, .region = region}});
    return &LIST_LAST(conflicts->lines);
}

// The graver, then the wider, then the one whose other line is nearer, then the one in the first group.
static bool tells_more(const IsaProgram *program, const Conflict *a, const Conflict *b) {
    if (a->kind != b->kind)
        return a->kind > b->kind;
    if (conflict_reach(a) != conflict_reach(b))
        return conflict_reach(a) > conflict_reach(b);
    if (line_of(program, a->sides[1].pc) != line_of(program, b->sides[1].pc))
        return line_of(program, a->sides[1].pc) > line_of(program, b->sides[1].pc);
    return MAX(a->sides[0].group, a->sides[1].group) < MAX(b->sides[0].group, b->sides[1].group);
}

static void add_to_line(ConflictLine *line, const IsaProgram *program, const ConflictLine *more) {
    if (more->count && (!line->count || tells_more(program, &more->example, &line->example)))
        line->example = more->example;
    line->count += more->count;
    line->is_racing |= more->is_racing;
    line->is_one_target |= more->is_one_target;
}

bool conflicts_comes_later(const IsaProgram *program, uint32_t pc, uint32_t other_pc) {
    uint64_t line = line_of(program, pc), other_line = line_of(program, other_pc);
    return line != other_line ? line > other_line : pc >= other_pc;
}

void conflicts_note(ConflictSet *conflicts, const IsaProgram *program, const Conflict *conflict) {
    uint32_t pc = conflict->sides[0].pc, other_pc = conflict->sides[1].pc;
    bool is_race = conflict->kind == CONFLICT_RACE;
    if (is_race && line_of(program, pc) != line_of(program, other_pc))
        find_line(conflicts, program, other_pc, conflict->region)->is_racing = true;
    ConflictLine *line = find_line(conflicts, program, pc, conflict->region);
    if (!line->count || tells_more(program, conflict, &line->example))
        line->example = *conflict;
    line->is_racing |= is_race;
    line->is_one_target |= pc == other_pc && program->instrs[pc].op == OP_STORE;
    line->count += line->last_counted != conflicts->access_number;
    line->last_counted = conflicts->access_number;
}

// Whether a read of local memory found it unwritten only because it raced with the write.
static bool is_explained(const ConflictSet *conflicts, const ExecMachine *machine, const Finding *finding) {
    if (finding->kind != FINDING_UNINITIALIZED || !finding->variable)
        return false;
    LIST_EACH (line, conflicts->lines) {
        if (line->is_racing &&
            line_of(machine->launch.program, line->example.sides[0].pc) ==
                line_of(machine->launch.program, finding->other.pc) &&
            strcmp(line->example.region->name, finding->variable) == 0)
            return true;
    }
    return false;
}

// Whether check_early_accesses has reported this line, or this pair of lines the other way round.
static bool is_known(const Findings *findings, const IsaProgram *program, const Conflict *conflict) {
    uint64_t line = line_of(program, conflict->sides[0].pc), other = line_of(program, conflict->sides[1].pc);
    LIST_EACH (finding, findings->list) {
        if (finding->kind != FINDING_RACE || finding->variant != conflict->region->variant)
            continue;
        uint64_t known = line_of(program, finding->site.pc);
        if (known == line || (known == other && line_of(program, finding->other.pc) == line))
            return true;
    }
    return false;
}

void conflicts_report(ConflictSet *conflict_sets, unsigned set_count, const ExecMachine *machine,
                      Findings *findings) {
    const IsaProgram *program = machine->launch.program;
    ConflictSet all = {0};
    for (ConflictSet *conflicts = conflict_sets; conflicts < conflict_sets + set_count; conflicts++) {
        LIST_EACH (line, conflicts->lines)
            add_to_line(find_line(&all, program, line->example.sides[0].pc, line->example.region), program,
                        line);
        free(conflicts->lines.items);
        *conflicts = (ConflictSet){0};
    }
    uint32_t kept = 0;
    LIST_EACH (finding, findings->list) {
        if (!is_explained(&all, machine, finding))
            findings->list.items[kept++] = *finding;
    }
    findings->list.count = kept;
    Findings races = {0};
    LIST_EACH (line, all.lines) {
        if (line->count && !is_known(findings, program, &line->example))
            conflict_describe(line, machine, &races);
    }
    findings_merge(findings, &races);
    findings_release(&races);
    free(all.lines.items);
}
