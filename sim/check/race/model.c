#include "sim/check/race/model.h"

#include <string.h>

// atomic_add and its kin are relaxed, and compile to the work-group's scope. Only the type of the pointer
// tells them from atomic_fetch_add_explicit with that scope.
static bool is_opencl_1_atomic(const IsaProgram *program, const IsaInstr *atomic) {
    const char *type =
        atomic->access.param ? program->signature.params[atomic->access.param - 1].type_name : NULL;
    return atomic->sync.memory_scope == ISA_SCOPE_GROUP &&
           !(atomic->sync.semantics & (ISA_ACQUIRE | ISA_RELEASE)) && atomic->atomic != ISA_ATOMIC_LOAD &&
           atomic->atomic != ISA_ATOMIC_STORE && !(type && strstr(type, "tomic"));
}

static bool names_scopes(const IsaProgram *program) {
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if (instr->op == OP_ATOMIC ? !is_opencl_1_atomic(program, instr)
                                   : instr->sync.memory_scope == ISA_SCOPE_DEVICE)
            return true;
    }
    return false;
}

uint8_t *model_find_scopes(const IsaProgram *program, Arena *arena) {
    bool is_opencl = !program->signature.is_cuda && !program->signature.is_shader;
    bool is_opencl_1 = is_opencl && !names_scopes(program);
    uint8_t *scopes = ARENA_NEW(arena, uint8_t, program->instr_count);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        bool is_wide = instr->op == OP_ATOMIC ? is_opencl && is_opencl_1_atomic(program, instr)
                       : isa_reaches_regions(instr)
                           ? true
                           : is_opencl_1 && instr->sync.memory_scope == ISA_SCOPE_GROUP;
        scopes[pc] = is_wide ? ISA_SCOPE_DEVICE : instr->sync.memory_scope;
    }
    return scopes;
}

static const IsaInstr *instr_of(const RaceKernel *kernel, AccessKind access) {
    return &kernel->program->instrs[access.pc];
}

// Whether the access goes past registers and the caches of its compute unit.
static bool is_fresh(const RaceKernel *kernel, AccessKind access) {
    return instr_of(kernel, access)->op == OP_ATOMIC || instr_of(kernel, access)->flags & ISA_VOLATILE;
}

static bool is_incoherent(const RaceKernel *kernel, const AccessPair *pair) {
    const IsaParam *param = pair->region->param;
    return kernel->program->signature.is_shader && pair->reach == ISA_SCOPE_DEVICE &&
           pair->earlier.is_write && !(param && param->is_volatile) &&
           !(is_fresh(kernel, pair->earlier) && is_fresh(kernel, pair->later));
}

// The rules below take one side as their subject, and are tried both ways round.
typedef ConflictKind SideRule(const RaceKernel *kernel, const AccessPair *pair, AccessKind own,
                              AccessKind other);

static ConflictKind either_way(SideRule *rule, const RaceKernel *kernel, const AccessPair *pair) {
    ConflictKind kind = rule(kernel, pair, pair->earlier, pair->later);
    return kind ? kind : rule(kernel, pair, pair->later, pair->earlier);
}

// Had this read come just before the other's write, both work-items would have gone on from the same value. A
// producer and a consumer also test and set one flag, but each sets another value.
static ConflictKind judge_steps(const RaceKernel *kernel, const AccessPair *pair, AccessKind read,
                                AccessKind write) {
    if (!write.is_second_step || !(kernel->roles[read.pc] & ROLE_FIRST_STEP) || pair->gap != GAP_WHOLE)
        return CONFLICT_NONE;
    uint32_t own_write = kernel->sequels[read.pc];
    if (own_write != write.pc &&
        !race_are_same_constant(kernel->program, kernel->program->instrs[own_write].src[ISA_SRC_DATA],
                                instr_of(kernel, write)->src[ISA_SRC_DATA]))
        return CONFLICT_NONE;
    bool are_strong = read.is_strong && write.is_strong;
    if (kernel->roles[own_write] & ROLE_UPDATES)
        return are_strong ? CONFLICT_TWO_STEPS : CONFLICT_NONE;
    if (kernel->roles[own_write] & ROLE_MARKS)
        return are_strong ? CONFLICT_NONE : CONFLICT_SAME_VALUE;
    return CONFLICT_TWO_STEPS;
}

// A volatile store that clears a counter wipes out the counts that came before it.
static ConflictKind judge_reset(const RaceKernel *kernel, const AccessPair *pair, AccessKind store,
                                AccessKind count) {
    bool wipes = pair->gap == GAP_WHOLE && instr_of(kernel, store)->op == OP_STORE &&
                 race_counts(kernel->program, instr_of(kernel, count)) &&
                 !(kernel->roles[count.pc] & ROLE_WAITS);
    return wipes ? CONFLICT_RACE : CONFLICT_NONE;
}

static ConflictKind judge_strong_pair(const RaceKernel *kernel, const AccessPair *pair) {
    unsigned scope =
        MAX(MIN(kernel->scopes[pair->earlier.pc], kernel->scopes[pair->later.pc]), ISA_SCOPE_WARP);
    if (scope < pair->reach && pair->gap >= GAP_FENCE)
        return CONFLICT_NARROW_SCOPE;
    return either_way(judge_reset, kernel, pair);
}

// A plain read that follows a wait directly may be moved before it, and data under a lock are likely to be in
// the cache from an earlier holder. After a ticket or a barrier neither is so, as in the last group's sum.
static ConflictKind judge_unacquired(const RaceKernel *kernel, const AccessPair *pair) {
    if (is_fresh(kernel, pair->later))
        return pair->heard_by & HEARD_BY_LOCK ? CONFLICT_UNACQUIRED : CONFLICT_NONE;
    bool may_be_stale = pair->heard_by & HEARD_BY_LOCK || (pair->heard_by && !pair->later.is_write);
    return may_be_stale ? CONFLICT_STALE : CONFLICT_UNACQUIRED;
}

static ConflictKind judge_flag(const RaceKernel *kernel, const AccessPair *pair, AccessKind plain,
                               AccessKind other) {
    unsigned roles = kernel->roles[plain.pc];
    if (!pair->is_on_flag || plain.is_strong)
        return CONFLICT_NONE;
    bool is_held = roles & ROLE_FENCED && !kernel->program->signature.is_shader;
    if (roles & ROLE_WAITS)
        return is_held ? CONFLICT_FENCED_FLAG : CONFLICT_PLAIN_FLAG;
    if (!plain.is_write || !other.is_strong)
        return CONFLICT_NONE;
    bool is_polled = kernel->roles[other.pc] & ROLE_WAITS;
    if (is_held && (is_polled || race_only_stores(instr_of(kernel, other))))
        return CONFLICT_FENCED_FLAG;
    return is_polled && race_only_reads(kernel->program, instr_of(kernel, other)) ? CONFLICT_PLAIN_FLAG
                                                                                  : CONFLICT_NONE;
}

static ConflictKind judge_precheck(const RaceKernel *kernel, const AccessPair *pair, AccessKind read,
                                   AccessKind update) {
    (void)pair;
    unsigned roles = update.is_strong ? kernel->roles[read.pc] : 0;
    if (roles & ROLE_OPENS_EXCHANGE)
        return CONFLICT_OPENS_EXCHANGE;
    bool is_harmless = roles & ROLE_RECHECKED || !race_counts(kernel->program, instr_of(kernel, update));
    return roles & ROLE_PRECHECKS && is_harmless ? CONFLICT_PRECHECK : CONFLICT_NONE;
}

static ConflictKind judge_unordered(const RaceKernel *kernel, const AccessPair *pair) {
    bool are_fresh = is_fresh(kernel, pair->earlier) && is_fresh(kernel, pair->later);
    if (pair->has_same_value)
        return CONFLICT_SAME_VALUE;
    ConflictKind kind = either_way(judge_flag, kernel, pair);
    if (kind)
        return kind;
    if ((kind = either_way(judge_precheck, kernel, pair)))
        return are_fresh && kernel->program->signature.is_cuda ? CONFLICT_NONE : kind;
    if (pair->gap == GAP_FENCE && !pair->earlier.is_write &&
        kernel->roles[pair->earlier.pc] & ROLE_CONSUMED &&
        !(instr_of(kernel, pair->earlier)->flags & (ISA_ASYNC_COPY | ISA_DEFERRED)))
        return CONFLICT_READ_FIRST;
    if (kernel->is_lockstep && pair->reach == ISA_SCOPE_WARP && are_fresh && !pair->is_one_instruction)
        return CONFLICT_LOCKSTEP;
    return pair->gap == GAP_FENCE ? CONFLICT_UNRELEASED : CONFLICT_RACE;
}

ConflictKind model_judge(const RaceKernel *kernel, const AccessPair *pair) {
    ConflictKind of_steps = either_way(judge_steps, kernel, pair);
    if (of_steps)
        return of_steps;
    if (pair->earlier.is_strong && pair->later.is_strong)
        return judge_strong_pair(kernel, pair);
    if (pair->gap >= GAP_FENCE)
        return judge_unordered(kernel, pair);
    if (is_incoherent(kernel, pair))
        return CONFLICT_NOT_COHERENT;
    if (pair->gap == GAP_NONE)
        return CONFLICT_NONE;
    ConflictKind unacquired = judge_unacquired(kernel, pair), unordered = judge_unordered(kernel, pair);
    return conflict_is_error(unordered) ? unacquired : MIN(unacquired, unordered);
}
