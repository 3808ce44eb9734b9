// Puts a race into words, and picks the advice that fits how it came about.
#include "sim/check/race/causes.h"
#include "sim/check/wording.h"

typedef struct {
    const char *cause, *advice;
} Diagnosis;

typedef struct {
    const RaceKernel *kernel;
    const Cause *cause;
    const Conflict *conflict;
    const IsaInstr *own, *other; // the first is on the finding's line
    Arena *strings;
} Race;

// Picks the words for the kernel's language.
static const char *by_language(const Race *race, const char *cuda, const char *opencl, const char *shader) {
    const IsaSignature *signature = &race->kernel->program->signature;
    return signature->is_cuda ? cuda : signature->is_shader ? shader : opencl;
}

static const char *fence_name(const Race *race) {
    if (race->conflict->reach != ISA_SCOPE_DEVICE)
        return by_language(race, "__threadfence_block()", "mem_fence", "memoryBarrier()");
    return by_language(race, "__threadfence()",
                       "mem_fence, or atomic_work_item_fence with memory_scope_device",
                       "memoryBarrierBuffer()");
}

static const char *place_of(const Race *race, uint32_t pc) {
    return wording_place(race->strings, race->kernel->program, pc);
}

static Diagnosis diagnose_weak_barrier(const Race *race) {
    const IsaInstr *barrier = &race->kernel->program->instrs[race->conflict->barrier_pc];
    const char *place = place_of(race, race->conflict->barrier_pc);
    bool is_local = race->conflict->region->space == ISA_LOCAL;
    if (barrier->sync.semantics & (is_local ? ISA_ORDERS_LOCAL : ISA_ORDERS_GLOBAL))
        return (Diagnosis){
            arena_format(race->strings, "the memory scope of the barrier %s is too narrow", place),
            "Give the barrier the memory scope of the work-group."};
    return (Diagnosis){arena_format(race->strings, "the barrier %s does not order %s memory", place,
                                    is_local ? "local" : "global"),
                       is_local ? "Make the barrier order local memory too (CLK_LOCAL_MEM_FENCE)."
                                : "Make the barrier order global memory too (CLK_GLOBAL_MEM_FENCE, or "
                                  "memoryBarrierBuffer before it in a shader)."};
}

static Diagnosis diagnose_narrow_scope(const Race *race, uint32_t pc) {
    bool is_fence = race->kernel->program->instrs[pc].op == OP_FENCE;
    bool needs_device = race->conflict->reach == ISA_SCOPE_DEVICE;
    const char *wider = is_fence       ? fence_name(race)
                        : needs_device ? by_language(race, "no _block suffix, or thread_scope_device",
                                                     "memory_scope_device", "gl_ScopeDevice")
                                       : by_language(race, "thread_scope_block", "memory_scope_work_group",
                                                     "gl_ScopeWorkgroup");
    return (Diagnosis){
        arena_format(race->strings, "the scope of the %s %s is too narrow, and reaches only its own %s",
                     is_fence ? "fence" : "atomic", place_of(race, pc), needs_device ? "work-group" : "warp"),
        arena_format(race->strings, "Give it the scope of the %s (%s).",
                     needs_device ? "device" : "work-group", wider)};
}

// The first fence from `pc` on, in the given direction, if its scope is too narrow; or else ISA_NOWHERE.
static uint32_t narrow_fence_from(const Race *race, uint32_t pc, int direction) {
    const IsaProgram *program = race->kernel->program;
    while (pc < program->instr_count && program->instrs[pc].op != OP_FENCE)
        pc += (uint32_t)direction;
    return pc < program->instr_count && race->kernel->scopes[pc] < race->conflict->reach ? pc : ISA_NOWHERE;
}

static Diagnosis diagnose_hand_off(const Race *race) {
    const Conflict *conflict = race->conflict;
    bool lacks_release = conflict->kind == CONFLICT_UNRELEASED;
    uint32_t narrow_pc = race->cause->narrow_pc;
    if (narrow_pc == ISA_NOWHERE)
        narrow_pc = lacks_release ? narrow_fence_from(race, conflict->sides[conflict->earlier_side].pc, 1)
                                  : narrow_fence_from(race, conflict->sides[!conflict->earlier_side].pc, -1);
    if (narrow_pc != ISA_NOWHERE)
        return diagnose_narrow_scope(race, narrow_pc);
    if (lacks_release)
        return (Diagnosis){
            "a flag or lock hands the data over, but no release fence makes them arrive before it does",
            arena_format(race->strings,
                         "Put a fence (%s) between the data and the write that signals, and another "
                         "after the wait; or use release and acquire atomics.",
                         fence_name(race))};
    return (Diagnosis){
        conflict->kind == CONFLICT_STALE
            ? "the data were released, but no acquire fence follows the wait, so an old copy may be used"
            : "the data were released, but no acquire fence follows the atomic; known GPUs forgive that here",
        arena_format(race->strings,
                     "Put a fence (%s) between that atomic or wait and the data, or make it an acquire.",
                     fence_name(race))};
}

static Diagnosis diagnose_flag(const Race *race) {
    const char *advice = arena_format(
        race->strings,
        "Make the flag atomic, or at least %s, and put fences around the data that it hands over.",
        by_language(race, "volatile", "volatile", "coherent or volatile"));
    if (race->conflict->kind == CONFLICT_FENCED_FLAG)
        return (Diagnosis){
            "the flag is neither atomic nor volatile, and only a fence keeps its access in place", advice};
    return (Diagnosis){
        "a loop waits on this flag, but it is neither atomic nor volatile, so a compiler may read it "
        "only once, or put off the write",
        advice};
}

static Diagnosis diagnose_atomic_and_plain(const Race *race) {
    static const char cause[] = "an atomic is safe only against other atomics";
    const IsaInstr *plain = race->own->op == OP_ATOMIC ? race->other : race->own;
    if (race->conflict->reach != ISA_SCOPE_DEVICE)
        return (Diagnosis){cause, "Make both accesses atomic, or put a barrier between them."};
    if (plain->op == OP_STORE)
        return (Diagnosis){
            arena_format(race->strings, "%s, and other work-groups may make theirs before this write", cause),
            "Set the value before the launch, from the host or in an earlier kernel: no barrier reaches "
            "across work-groups."};
    return (Diagnosis){
        arena_format(race->strings, "%s, and other work-groups may still be making theirs", cause),
        "Read the result after the launch, or in the work-group that draws the last ticket; if any "
        "value so far will do, read it atomically."};
}

// The innermost loop around both sides, or ISA_NOWHERE.
static uint32_t common_loop(const Race *race) {
    EACH_LOOP (header, race->kernel->loops, race->conflict->sides[0].pc) {
        if (loops_contain(race->kernel->loops, header, race->conflict->sides[1].pc))
            return header;
    }
    return ISA_NOWHERE;
}

static bool has_barrier_between_sides(const Race *race) {
    const ConflictSide *sides = race->conflict->sides;
    for (uint32_t pc = MIN(sides[0].pc, sides[1].pc); pc < MAX(sides[0].pc, sides[1].pc); pc++) {
        if (race_is_group_barrier(&race->kernel->program->instrs[pc]))
            return true;
    }
    return false;
}

static Diagnosis diagnose_missing_barrier(const Race *race) {
    uint32_t loop = common_loop(race);
    bool is_one_line = race->own->location.line == race->other->location.line;
    bool has_barrier = loop != ISA_NOWHERE && race->kernel->loops[loop].holds_barrier;
    if (loop != ISA_NOWHERE && (has_barrier ? has_barrier_between_sides(race) : is_one_line))
        return (Diagnosis){"no barrier lies between them, from one pass of their loop to the next",
                           "Put a barrier between the passes, at the end of the loop's body."};
    if (is_one_line && race->own->op != race->other->op)
        return (Diagnosis){"no barrier lies between them",
                           "Read into a variable first, and put a barrier between that and the write."};
    return (Diagnosis){"no barrier lies between them", "Put a barrier between the two accesses."};
}

// Work-items that take turns at a place, pass by pass, need a barrier; an atomic would not mend that.
static bool loses_updates(const ConflictLine *line, const RaceKernel *kernel) {
    const ConflictSide *sides = line->example.sides;
    bool takes_turns = line->example.reach != ISA_SCOPE_DEVICE && !line->is_so_in_one_pass &&
                       kernel->roles[sides[0].pc] & ROLE_MOVES;
    return line->is_one_target && kernel->lines[sides[0].pc] == kernel->lines[sides[1].pc] && !takes_turns;
}

static bool is_copy(const IsaInstr *instr) {
    return instr->flags & (ISA_ASYNC_COPY | ISA_DEFERRED) && instr->op != OP_ATOMIC;
}

bool cause_is_missing_barrier(const ConflictLine *line, const RaceKernel *kernel) {
    const Conflict *conflict = &line->example;
    const IsaInstr *a = &kernel->program->instrs[conflict->sides[0].pc],
                   *b = &kernel->program->instrs[conflict->sides[1].pc];
    return conflict->kind == CONFLICT_RACE && conflict->reach <= ISA_SCOPE_GROUP && !is_copy(a) &&
           !is_copy(b) && a->op != OP_ATOMIC && b->op != OP_ATOMIC && !loses_updates(line, kernel);
}

static bool has_atomics(const IsaProgram *program) {
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if ((instr->op == OP_ATOMIC && instr->dst_count) ||
            (instr->op == OP_LOAD && instr->flags & ISA_ORDERED))
            return true;
    }
    return false;
}

// Whether the nearest atomic before the instruction spins to take a lock.
static bool follows_lock(const RaceKernel *kernel, uint32_t pc) {
    while (pc > 0 && kernel->program->instrs[pc].op != OP_ATOMIC)
        pc--;
    return kernel->roles[pc] & ROLE_WAITS && isa_is_compare_exchange(&kernel->program->instrs[pc]);
}

static const char lockstep_advice[] =
    "Put a barrier or a sub-group barrier between the two accesses; volatile does not order them.";

static Diagnosis diagnose_unordered(const Race *race) {
    const ConflictLine *line = race->cause->line;
    IsaScope reach = race->conflict->reach;
    if ((race->own->op == OP_ATOMIC) != (race->other->op == OP_ATOMIC))
        return diagnose_atomic_and_plain(race);
    if (follows_lock(race->kernel, race->conflict->sides[0].pc) !=
        follows_lock(race->kernel, race->conflict->sides[1].pc))
        return (Diagnosis){
            "one is made under a lock, and the other outside it",
            "Take the lock for both, or move the other to before a barrier or to another launch."};
    if (line->needs_other_order)
        return (Diagnosis){
            "a lock or an atomic orders them only if it goes to the right work-item first",
            "Make both accesses under the same lock, wait until the other is done, or move one to "
            "another launch."};
    if (loses_updates(line, race->kernel))
        return (Diagnosis){"several work-items write this place, so updates are lost",
                           "Use an atomic operation, or give each work-item a place of its own."};
    if (reach == ISA_SCOPE_DEVICE && has_atomics(race->kernel->program))
        return (Diagnosis){
            "no release and acquire orders them",
            "To hand data over through an atomic, fence global memory after writing the data and "
            "again before reading it; otherwise split the kernel in two."};
    if (reach == ISA_SCOPE_DEVICE)
        return (Diagnosis){
            "work-groups run in any order, and no barrier reaches across them",
            "Write to a separate buffer, or split the kernel into two launches between the accesses."};
    if (reach == ISA_SCOPE_GROUP)
        return diagnose_missing_barrier(race);
    return (Diagnosis){"the code relies on the warp running in lockstep, which is not guaranteed even if the "
                       "result comes out right",
                       lockstep_advice};
}

static Diagnosis diagnose_race(const Race *race) {
    if ((race->own->flags | race->other->flags) & ISA_ASYNC_COPY && race->conflict->reach != ISA_SCOPE_DEVICE)
        return (Diagnosis){
            "the copy may happen at any time from its start until its wait",
            "Put a barrier between earlier accesses and the copy, and wait_group_events between "
            "the copy and later ones."};
    if (is_copy(race->own) || is_copy(race->other))
        return (Diagnosis){"the copy may happen at any time from its start until its wait, and no barrier "
                           "keeps the other access out of that time",
                           "Put a barrier between earlier accesses and the copy, and another after the "
                           "copy's wait: a wait covers only the work-item's own copies."};
    if (race->conflict->barrier_pc != ISA_NOWHERE)
        return diagnose_weak_barrier(race);
    return race->conflict->kind == CONFLICT_RACE ? diagnose_unordered(race) : diagnose_hand_off(race);
}

static Diagnosis diagnose_early_read(const Race *race) {
    Diagnosis diagnosis =
        race->conflict->barrier_pc != ISA_NOWHERE
            ? diagnose_weak_barrier(race)
            : (Diagnosis){"no fence orders them",
                          "Put a fence between the read and the signal that frees the place."};
    diagnosis.cause = arena_format(
        race->strings, "%s; the read has its value by then, so this works on known GPUs", diagnosis.cause);
    return diagnosis;
}

static Diagnosis diagnose(const Race *race) {
    const ConflictSide *sides = race->conflict->sides;
    switch (race->conflict->kind) {
    case CONFLICT_SAME_VALUE:
        return (Diagnosis){"all write the same value, which works on known GPUs but is formally undefined",
                           "Let one work-item write it, or use an atomic store or exchange."};
    case CONFLICT_READ_FIRST: return diagnose_early_read(race);
    case CONFLICT_OPENS_EXCHANGE:
        return (Diagnosis){
            "the compare-and-swap confirms what was read, so a stale value only costs a retry",
            "Read the first value atomically, for example with atomic_or(p, 0) or atomic_load."};
    case CONFLICT_PRECHECK:
        return (Diagnosis){
            "the read decides whether to make the atomic, so a stale value only costs a needless one",
            "Read the value atomically, or leave the test to the atomic."};
    case CONFLICT_LOCKSTEP:
        return (Diagnosis){
            "the code relies on the warp running in lockstep, as it does on this GPU but not on all",
            lockstep_advice};
    case CONFLICT_FENCED_FLAG:
    case CONFLICT_PLAIN_FLAG: return diagnose_flag(race);
    case CONFLICT_UNACQUIRED:
    case CONFLICT_STALE: return diagnose_hand_off(race);
    case CONFLICT_NARROW_SCOPE:
        return diagnose_narrow_scope(race,
                                     sides[race->kernel->scopes[sides[0].pc] >= race->conflict->reach].pc);
    case CONFLICT_NOT_COHERENT:
        return (Diagnosis){
            "the buffer is not coherent, so a write need not reach another work-group, whatever the fences",
            "Declare it coherent (globallycoherent in HLSL)."};
    case CONFLICT_TWO_STEPS:
        if ((race->kernel->roles[sides[0].pc] | race->kernel->roles[sides[1].pc]) & ROLE_UPDATES)
            return (Diagnosis){"the read and the write are two steps even if volatile, so updates are lost",
                               "Use an atomic operation."};
        return (Diagnosis){
            "testing the flag and setting it are two steps, so two work-items can both get past the test",
            arena_format(race->strings, "Test and set it in one atomic step, such as %s.",
                         by_language(race, "atomicCAS or atomicExch", "atomic_cmpxchg or atomic_xchg",
                                     "atomicCompSwap or atomicExchange"))};
    default: return diagnose_race(race);
    }
}

static const char *access_name(const IsaInstr *instr) {
    if (is_copy(instr))
        return instr->op == OP_STORE ? "asynchronous write" : "asynchronous read";
    return wording_access(instr);
}

static const char *preposition(const IsaInstr *instr) {
    return instr->op == OP_LOAD || instr->op == OP_TEXTURE ? "of" : "to";
}

static FindingSite site_of(const ExecMachine *machine, ConflictSide side) {
    FindingSite site = exec_site_of(machine, side.group, side.warp, side.lane, side.pc);
    site.step = side.step;
    return site;
}

void cause_describe(const Cause *cause, const RaceKernel *kernel, const ExecMachine *machine,
                    Findings *findings) {
    static const char *const by_whom[] = {[ISA_SCOPE_WARP] = "another work-item of the same warp",
                                          [ISA_SCOPE_GROUP] = "a work-item of another warp",
                                          [ISA_SCOPE_DEVICE] = "another work-group"};
    const Conflict *conflict = &cause->line->example;
    const ExecRegion *region = conflict->region;
    Finding *finding = findings_note(findings, (Finding){.kind = FINDING_RACE,
                                                         .is_warning = !conflict_is_error(conflict->kind),
                                                         .variant = region->variant,
                                                         .site = site_of(machine, conflict->sides[0]),
                                                         .other = site_of(machine, conflict->sides[1]),
                                                         .count = cause->line->count});
    if (!finding)
        return;
    Arena *strings = &findings->arena;
    const IsaInstr *own = watch_instr(machine, finding->site.pc),
                   *other = watch_instr(machine, finding->other.pc);
    Race race = {kernel, cause, conflict, own, other, strings};
    const char *element = wording_element(strings, region, conflict->offset_bytes, isa_access_bytes(own));
    bool is_own_copy = (own->flags | other->flags) & ISA_ASYNC_COPY && conflict->reach != ISA_SCOPE_DEVICE;
    Diagnosis diagnosis = diagnose(&race);
    finding->variable = region->name;
    finding->message = arena_format(
        strings, "%s %s %s, in %s, races with the %s %s by %s%s: %s%s", access_name(own), preposition(own),
        element, wording_region(strings, region), access_name(other), place_of(&race, finding->other.pc),
        is_own_copy ? "the same work-group" : by_whom[conflict->reach],
        cause->line->needs_other_order ? ", when they come in another order" : "", diagnosis.cause,
        cause->likewise ? arena_format(strings, "; '%s' has the same race", cause->likewise->name) : "");
    finding->other_note =
        arena_format(strings, "the other side: %s %s %s", access_name(other), preposition(other), element);
    finding->advice = diagnosis.advice;
}
