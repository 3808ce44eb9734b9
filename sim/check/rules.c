// The language's rules (isa/rule.h) that are broken at an access: a subscript past its own dimension, a
// variable whose function has returned, and an alignment that was never promised.
#include <inttypes.h>

#include "sim/check/checks.h"
#include "sim/check/unset/shadow.h"

static const IsaRule *rule_at(const ExecMachine *machine, uint32_t pc) {
    const IsaInstr *instr = watch_instr(machine, pc);
    return instr->op == OP_RULE ? &machine->launch.program->rules[instr->rule] : NULL;
}

static unsigned interest(void *self, uint32_t pc) {
    const IsaRule *rule = rule_at(((const CheckSetting *)self)->machine, pc);
    return rule && rule->kind < ISA_RULE_SHIFT ? WATCH_BEFORE : 0;
}

static uint64_t lanes_past(const ExecWarp *warp, IsaOperand index, uint32_t limit, uint64_t mask) {
    const uint32_t *low = exec_row(warp, index.low);
    uint32_t signs = 0, end = watch_last_lane(mask) + 1;
#pragma omp simd reduction(| : signs)
    for (size_t lane = lowest_bit(mask); lane < end; lane++)
        signs |= low[lane] | (limit - 1 - low[lane]);
    if (signs <= INT32_MAX && (index.high == ISA_NO_ROW || !watch_any_nonzero(warp, index.high, mask)))
        return 0;
    uint64_t lanes = 0;
    EACH_LANE (lane, mask)
        lanes |= (uint64_t)(exec_read(warp, index, lane) >= limit) << lane;
    return lanes & ~unset_lanes(warp, index);
}

static int64_t index_of(const ExecWarp *warp, IsaOperand index, uint64_t lane) {
    return sign_extend(exec_read(warp, index, lane), index.high == ISA_NO_ROW ? 32 : 64);
}

static uint64_t hash_name(const char *name) {
    uint64_t hash = 0;
    while (name && *name)
        hash = hash_mix(hash, (unsigned char)*name++);
    return hash;
}

static void report_subscript(const ExecWarp *warp, uint32_t pc, uint64_t lanes, uint32_t faulty) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    const IsaRule *rule = rule_at(warp->machine, pc);
    Finding *finding = watch_note(
        warp, pc, lanes,
        (Finding){.kind = FINDING_OUT_OF_BOUNDS, .variant = FINDING_SUBSCRIPT | hash_name(rule->variable)});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    const char *element =
        *rule->subscripts[0].before == '[' || *rule->subscripts[0].before == '.' ? "..." : "";
    for (uint32_t i = 0; i < instr->src_count; i++)
        element = arena_format(strings, "%s%s%" PRId64, element, rule->subscripts[i].before,
                               index_of(warp, instr->src[i], lowest_bit(lanes)));
    int64_t index = index_of(warp, instr->src[faulty], lowest_bit(lanes));
    finding->variable = rule->variable ? arena_string(strings, rule->variable) : NULL;
    finding->message = arena_format(
        strings, "%s %s] is out of bounds: in %s, that index goes from 0 to %u, and is %" PRId64,
        rule->access, element, rule->subscripts[faulty].type_name, rule->subscripts[faulty].limit - 1, index);
    finding->advice =
        "Check the index against its own dimension: past that lies another row or member. To go through all "
        "rows with one index, use a pointer.";
}

static void report_variable(const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaRule *rule = rule_at(warp->machine, pc);
    bool is_dead = rule->kind == ISA_RULE_LIFETIME;
    Finding *finding = watch_note(warp, pc, mask,
                                  (Finding){.kind = is_dead ? FINDING_UNDEFINED : FINDING_MISALIGNED,
                                            .is_warning = true,
                                            .variant = hash_name(rule->variable) >> 1});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    finding->variable = arena_string(strings, rule->variable);
    if (is_dead) {
        finding->message = arena_format(strings, "%s '%s', a variable of a function that has returned",
                                        rule->access, rule->variable);
        finding->advice = "Return the value itself, or let the caller own the variable and pass its address.";
    } else {
        finding->message = arena_format(
            strings,
            "%s '%s' needs an alignment of %u bytes, but its declaration promises only %u, so it "
            "faults wherever the compiler puts it between",
            rule->access, rule->variable, rule->bits / 8, rule->promised_bytes);
        finding->advice =
            arena_format(strings, "Declare it with __attribute__((aligned(%u))), or __align__(%u) in CUDA.",
                         rule->bits / 8, rule->bits / 8);
    }
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)self, (void)state;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    const IsaRule *rule = rule_at(warp->machine, pc);
    if (rule->kind != ISA_RULE_SUBSCRIPTS)
        report_variable(warp, pc, mask);
    for (uint32_t i = 0; mask && i < instr->src_count; i++) {
        uint64_t lanes =
            rule->subscripts[i].limit ? lanes_past(warp, instr->src[i], rule->subscripts[i].limit, mask) : 0;
        if (lanes)
            report_subscript(warp, pc, lanes, i);
        mask &= ~lanes;
    }
}

Check check_rules(const CheckSetting *setting) {
    return (Check){.self = arena_copy(setting->arena, setting, 1, sizeof *setting),
                   .interest = interest,
                   .before = before};
}
