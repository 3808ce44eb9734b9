// Puts a race into words, and picks the advice that fits how it came about.
#include "sim/check/race/conflicts.h"
#include "sim/check/wording.h"

ConflictReach conflict_reach(const Conflict *conflict) {
    const ConflictSide *sides = conflict->sides;
    return sides[0].group != sides[1].group ? REACH_DEVICE
           : sides[0].warp != sides[1].warp ? REACH_GROUP
                                            : REACH_WARP;
}

typedef struct {
    const char *cause, *advice;
} Diagnosis;

static bool has_atomics(const IsaProgram *program) {
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if ((instr->op == OP_ATOMIC && instr->dst_count) ||
            (instr->op == OP_LOAD && instr->flags & ISA_ORDERED))
            return true;
    }
    return false;
}

static Diagnosis diagnose_weak_barrier(const Conflict *conflict, const ExecMachine *machine, Arena *strings) {
    const IsaInstr *barrier = watch_instr(machine, conflict->barrier_pc);
    const char *place = wording_place(strings, machine->launch.program, conflict->barrier_pc);
    bool is_local = conflict->region->space == ISA_LOCAL;
    if (barrier->sync.semantics & (is_local ? ISA_ORDERS_LOCAL : ISA_ORDERS_GLOBAL))
        return (Diagnosis){arena_format(strings, "the memory scope of the barrier %s is too narrow", place),
                           "Give the barrier the memory scope of the work-group."};
    return (Diagnosis){arena_format(strings, "the barrier %s does not order %s memory", place,
                                    is_local ? "local" : "global"),
                       is_local ? "Make the barrier order local memory too (CLK_LOCAL_MEM_FENCE)."
                                : "Make the barrier order global memory too (CLK_GLOBAL_MEM_FENCE, or "
                                  "memoryBarrierBuffer before it in a shader)."};
}

static Diagnosis diagnose(const ConflictLine *line, const ExecMachine *machine, Arena *strings) {
    const Conflict *conflict = &line->example;
    const IsaInstr *a = watch_instr(machine, conflict->sides[0].pc),
                   *b = watch_instr(machine, conflict->sides[1].pc);
    ConflictReach reach = conflict_reach(conflict);
    if (conflict->kind == CONFLICT_SAME_VALUE)
        return (Diagnosis){"all write the same value, which works on known GPUs but is formally undefined",
                           "Let one work-item write it, or use an atomic store or exchange."};
    if (conflict->kind == CONFLICT_OPENS_EXCHANGE)
        return (Diagnosis){
            "the compare-and-swap confirms what was read, so a stale value only costs a retry",
            "Read the first value atomically, for example with atomic_or(p, 0) or atomic_load."};
    if ((a->flags | b->flags) & ISA_ASYNC_COPY && reach != REACH_DEVICE)
        return (Diagnosis){
            "the copy may happen at any time from its start until its wait",
            "Put a barrier between earlier accesses and the copy, and wait_group_events between "
            "the copy and later ones."};
    if ((a->flags & ISA_DEFERRED && a->op != OP_ATOMIC) || (b->flags & ISA_DEFERRED && b->op != OP_ATOMIC))
        return (Diagnosis){"the copy may write at any time from its start until its wait, and no barrier "
                           "keeps the other access out of that time",
                           "Put a barrier between earlier accesses and the copy, and another after the "
                           "copy's wait: a wait covers only the work-item's own copies."};
    if (conflict->barrier_pc != ISA_NOWHERE)
        return diagnose_weak_barrier(conflict, machine, strings);
    if ((a->op == OP_ATOMIC) != (b->op == OP_ATOMIC))
        return (Diagnosis){"an atomic is safe only against other atomics",
                           reach == REACH_DEVICE
                               ? "Make both accesses atomic, or move the plain one to another launch."
                               : "Make both accesses atomic, or put a barrier between them."};
    if (reach == REACH_DEVICE && has_atomics(machine->launch.program))
        return (Diagnosis){
            "no release and acquire orders them",
            "To hand data over through an atomic, fence global memory after writing the data and "
            "again before reading it; otherwise split the kernel in two."};
    if (line->is_one_target && a->location.line == b->location.line)
        return (Diagnosis){"several work-items write this place, so updates are lost",
                           "Use an atomic operation, or give each work-item a place of its own."};
    if (reach == REACH_DEVICE)
        return (Diagnosis){
            "work-groups run in any order, and no barrier reaches across them",
            "Write to a separate buffer, or split the kernel into two launches between the accesses."};
    if (reach == REACH_GROUP)
        return (Diagnosis){"no barrier lies between them", "Put a barrier between the two accesses."};
    return (Diagnosis){
        "the code relies on the warp running in lockstep, which is not guaranteed even if the "
        "result comes out right",
        "Put a barrier or a sub-group barrier between the two accesses; volatile does not order them."};
}

static const char *access_name(const IsaInstr *instr) {
    if (instr->flags & (ISA_ASYNC_COPY | ISA_DEFERRED) && instr->op != OP_ATOMIC)
        return instr->op == OP_STORE ? "asynchronous write" : "asynchronous read";
    return wording_access(instr);
}

static const char *preposition(const IsaInstr *instr) {
    return instr->op == OP_LOAD ? "of" : "to";
}

// Only NVIDIA's own code uses the shared memory that the driver sets aside, and it relies on the order within
// a warp.
static bool is_reserved(const IsaProgram *program, const ExecRegion *region) {
    return region->index - 1 < program->variable_count && program->variables[region->index - 1].is_reserved;
}

static FindingSite site_of(const ExecMachine *machine, ConflictSide side) {
    FindingSite site = exec_site_of(machine, side.group, side.warp, side.lane, side.pc);
    site.step = side.step;
    return site;
}

void conflict_describe(const ConflictLine *line, const ExecMachine *machine, Findings *findings) {
    static const char *const by_whom[] = {[REACH_WARP] = "another work-item of the same warp",
                                          [REACH_GROUP] = "a work-item of another warp",
                                          [REACH_DEVICE] = "another work-group"};
    const Conflict *conflict = &line->example;
    if (is_reserved(machine->launch.program, conflict->region))
        return;
    Finding *finding = findings_note(findings, (Finding){.kind = FINDING_RACE,
                                                         .is_warning = conflict->kind != CONFLICT_RACE,
                                                         .variant = conflict->region->variant,
                                                         .site = site_of(machine, conflict->sides[0]),
                                                         .other = site_of(machine, conflict->sides[1]),
                                                         .count = line->count});
    Arena *strings = &findings->arena;
    const ExecRegion *region = conflict->region;
    const IsaInstr *own = watch_instr(machine, finding->site.pc),
                   *other = watch_instr(machine, finding->other.pc);
    const char *element = wording_element(strings, region, conflict->offset_bytes, isa_access_bytes(own));
    ConflictReach reach = conflict_reach(conflict);
    bool is_own_copy = (own->flags | other->flags) & ISA_ASYNC_COPY && reach != REACH_DEVICE;
    Diagnosis diagnosis = diagnose(line, machine, strings);
    finding->variable = region->name;
    finding->message =
        arena_format(strings, "%s %s %s, in %s, races with the %s %s by %s: %s", access_name(own),
                     preposition(own), element, wording_region(strings, region), access_name(other),
                     wording_place(strings, machine->launch.program, finding->other.pc),
                     is_own_copy ? "the same work-group" : by_whom[reach], diagnosis.cause);
    finding->other_note =
        arena_format(strings, "the other side: %s %s %s", access_name(other), preposition(other), element);
    finding->advice = diagnosis.advice;
}
