// Describes a suspect value that was put to use. It is reported where it was made, since that is the line to
// change.
#include <inttypes.h>
#include <string.h>

#include "isa/semantics.h"
#include "sim/check/values/cause.h"
#include "sim/check/wording.h"

static const char *float_text(Arena *arena, uint64_t bits, bool is_wide) {
    double value = is_wide ? isa_unpack_F64((uint32_t)bits, bits >> 32) : isa_unpack_F32((uint32_t)bits, 0);
    return isnan(value) ? "NaN" : arena_format(arena, "%g", value);
}

static const char *rule_operand(Arena *arena, const IsaInstr *instr, const Cause *cause, uint32_t index,
                                IsaScalarKind kind) {
    bool is_wide = instr->src[ISA_RULE_OPERANDS + index].high != ISA_NO_ROW;
    uint64_t bits = cause->operands[index];
    return kind == ISA_FLOAT    ? float_text(arena, bits, is_wide)
           : kind == ISA_SIGNED ? arena_format(arena, "%" PRId64, sign_extend(bits, is_wide ? 64 : 32))
                                : arena_format(arena, "%" PRIu64, bits);
}

static const char *describe_rule(Arena *arena, Finding *finding, const IsaRule *rule, const IsaInstr *instr,
                                 const Cause *cause) {
#define OPERAND(index, kind) rule_operand(arena, instr, cause, index, kind)
    switch (rule->kind) {
    case ISA_RULE_SHIFT:
        finding->advice = "Keep the count below the width, or shift a wider value, as in 1ull << n.";
        return arena_format(arena, "a %u-bit value is shifted by %s", rule->bits, OPERAND(1, ISA_SIGNED));
    case ISA_RULE_CONVERSION:
        finding->advice = "Clamp the number, or test it, before it is converted and not after.";
        return arena_format(arena, "%s is converted to %s %u-bit integer, which cannot hold it",
                            OPERAND(0, ISA_FLOAT),
                            rule->scalar_kind == ISA_SIGNED ? "a signed" : "an unsigned", rule->bits);
    case ISA_RULE_POWER:
        finding->advice =
            "A shader's pow needs a positive base: take abs or max first, or multiply for a whole power.";
        return arena_format(arena, "pow(%s, %s) is outside the function's domain", OPERAND(0, ISA_FLOAT),
                            OPERAND(1, ISA_FLOAT));
    case ISA_RULE_SMOOTHSTEP:
        finding->advice = "The first edge must be below the second. For a falling step, write 1.0 - "
                          "smoothstep(low, high, x).";
        return arena_format(arena, "smoothstep's edges are %s and %s, which do not rise",
                            OPERAND(0, ISA_FLOAT), OPERAND(1, ISA_FLOAT));
    default:
        finding->advice = "The order is clamp(x, low, high), and low may not be above high.";
        return arena_format(arena, "clamp's lower bound, %s, is above its upper one, %s",
                            OPERAND(1, rule->scalar_kind), OPERAND(2, rule->scalar_kind));
    }
}

static const char *describe_overflow(Arena *arena, Finding *finding, IsaOp op, const Cause *cause) {
    int32_t a = (int32_t)cause->operands[0], b = (int32_t)cause->operands[1];
    int64_t exact = cause_exact_result(op, a, b);
    finding->advice =
        "Compute it in 64 bits: cast an operand to size_t or long before the operation, and not its result.";
    return arena_format(arena, "signed overflow: %d %c %d is %" PRId64 ", which an int holds as %d", a,
                        op == OP_ADD32   ? '+'
                        : op == OP_SUB32 ? '-'
                                         : '*',
                        b, exact, (int32_t)exact);
}

static const char *describe_nan(Arena *arena, Finding *finding, const IsaInstr *instr, const Cause *cause) {
    const IsaOpInfo *info = &isa_ops[instr->op];
    int length = (int)strcspn(info->mnemonic, ".");
    const char *texts[3] = {"", "", ""};
    for (uint32_t i = 0; i < instr->src_count; i++)
        texts[i] = info->operands[i] == ISA_U32
                       ? arena_format(arena, "0x%08" PRIx64, cause->operands[i])
                       : float_text(arena, cause->operands[i], isa_is_wide(info->operands[i]));
    finding->advice = "Treat these operands as a case of their own, or keep them from arising.";
    static const char *const signs[][2] = {{"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"div", "/"}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!strncmp(info->mnemonic, signs[i][0], (size_t)length))
            return arena_format(arena, "%s %s %s makes a NaN", texts[0], signs[i][1], texts[1]);
    }
    if (instr->src_count == 3)
        return arena_format(arena, "%s * %s + %s makes a NaN", texts[0], texts[1], texts[2]);
    return arena_format(arena, "%.*s(%s%s%s) makes a NaN", length, info->mnemonic, texts[0],
                        *texts[1] ? ", " : "", texts[1]);
}

static const char *describe_use(const ExecWarp *warp, uint32_t lane, CauseUse use, const ExecAccess *access) {
    Arena *arena = watch_strings(warp->group);
    switch (use) {
    case CAUSE_IN_ADDRESS: return "is used in an address";
    case CAUSE_IN_BRANCH: return "decides a branch";
    case CAUSE_IN_LOOP_TEST: return "decides whether a loop goes on";
    case CAUSE_PRINTED: return "is printed";
    case CAUSE_STORED:
        return arena_format(arena, "reaches %s",
                            wording_element(arena, exec_region(warp->machine, access->region),
                                            access->offsets[lane],
                                            isa_access_bytes(watch_instr(warp->machine, access->pc))));
    default: return "differs between GPUs";
    }
}

void cause_report(const ExecWarp *warp, uint32_t pc, uint32_t lane, uint32_t count, const Cause *cause,
                  CauseUse use, const ExecAccess *access) {
    const ExecMachine *machine = warp->machine;
    uint32_t warp_size = machine->launch.warp_size;
    Finding instance = {.kind = cause->kind == CAUSE_NAN ? FINDING_NAN : FINDING_UNDEFINED,
                        .is_warning = true,
                        .variant = cause->kind == CAUSE_OVERFLOW ? FINDING_OVERFLOW : 0,
                        .site = exec_site_of(machine, warp->group->index, cause->item / warp_size,
                                             cause->item % warp_size, cause->pc),
                        .other = use == CAUSE_UNFOLLOWED ? (FindingSite){0} : exec_site(warp, pc, lane),
                        .count = count};
    instance.site.step = cause->step;
    Finding *finding = findings_note(&warp->group->worker->findings, instance);
    if (!finding)
        return;
    Arena *arena = watch_strings(warp->group);
    const IsaInstr *instr = watch_instr(machine, cause->pc);
    const char *outcome = describe_use(warp, lane, use, access);
    finding->message =
        cause->kind == CAUSE_NAN
            ? arena_format(arena, "%s, which %s", describe_nan(arena, finding, instr, cause), outcome)
        : cause->kind == CAUSE_OVERFLOW
            ? arena_format(arena, "%s; that %s", describe_overflow(arena, finding, instr->op, cause), outcome)
            : arena_format(arena, "%s; the undefined result %s",
                           describe_rule(arena, finding, cause_rule(machine, instr), instr, cause), outcome);
    finding->other_note = use == CAUSE_UNFOLLOWED ? NULL : arena_format(arena, "it %s here", outcome);
}
