// A short `if` costs less to execute than to branch around. Its arithmetic runs in all lanes, its accesses
// get a guard, and selects take the place of its phis. Cheap links of an && or || chain become one condition.
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

static bool is_short(const IrBlock *block, uint32_t max_weight, bool may_access) {
    if (block->preds.count != 1 || !max_weight)
        return false;
    uint32_t weight = 0;
    for (const IrInstr *instr = block->first; instr != block->last; instr = instr->next) {
        bool can_guard =
            may_access && (instr->op == OP_LOAD || instr->op == OP_STORE) && !(instr->flags & ISA_VOLATILE);
        weight += ir_weight(instr);
        if (weight > max_weight || (!can_guard && !ir_is_pure(instr)))
            return false;
    }
    return true;
}

static IrValue *edge_condition(IrBuilder *builder, const IrBlock *from, uint32_t edge) {
    IrValue *condition = ir_resolve(from->last->src[0]);
    return edge ? ir_not(builder, condition) : condition;
}

static void guard(IrBuilder *builder, IrInstr *access, uint32_t edge) {
    IrValue *earlier = ir_resolve(access->src[ISA_SRC_GUARD]);
    if (!earlier) {
        access->src[ISA_SRC_GUARD] = edge_condition(builder, builder->block, 0);
        access->flags |= edge ? ISA_NEGATED : 0;
        return;
    }
    if (access->flags & ISA_NEGATED)
        earlier = ir_not(builder, earlier);
    access->src[ISA_SRC_GUARD] = IR2(builder, AND, edge_condition(builder, builder->block, edge), earlier);
    access->flags &= ~(unsigned)ISA_NEGATED;
}

// Moves all but the last instruction of a successor up to the builder.
static void absorb(IrBuilder *builder, uint32_t edge) {
    IrBlock *arm = builder->block->succs[edge];
    while (arm->first != arm->last) {
        IrInstr *instr = arm->first;
        if (ir_has_address(instr))
            guard(builder, instr, edge);
        ir_remove(instr);
        ir_insert(builder->block, builder->before, instr);
    }
}

// A load gives zero where its guard fails, so it needs no select against zero.
static IrValue *choose(IrBuilder *builder, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    IrValue *choices[2] = {ir_resolve(if_true), ir_resolve(if_false)};
    for (unsigned side = 0; side < 2; side++) {
        const IrInstr *load = ir_made_by(choices[side], OP_LOAD);
        if (load && load->src[ISA_SRC_GUARD] == condition && !(load->flags & ISA_NEGATED) == !side &&
            ir_equals(choices[!side], 0))
            return choices[side];
    }
    return ir_select(builder, condition, choices[0], choices[1]);
}

// Where `sources` are the blocks through which the branch's two sides reach `meeting`, each phi there gets
// one operand for both, on the edge from sources[kept].
static void merge_phis(IrBuilder *builder, IrBlock *meeting, IrBlock *const sources[2], uint32_t kept) {
    uint32_t from[2] = {ir_pred_index(meeting, sources[0]), ir_pred_index(meeting, sources[1])};
    EACH_PHI (phi, meeting)
        phi->src[from[kept]] =
            choose(builder, edge_condition(builder, builder->block, 0), phi->src[from[0]], phi->src[from[1]]);
}

static bool flatten_arms(IrFunction *function, IrBlock *head) {
    const FrontendHabits *habits = &function->target.habits;
    IrBlock *sources[2], *meetings[2];
    for (uint32_t edge = 0; edge < 2; edge++) {
        IrBlock *succ = head->succs[edge];
        bool has_no_else = succ->succs[0] == head->succs[!edge];
        bool is_arm = succ->succ_count == 1 &&
                      (is_short(succ, habits->guarded_instructions, habits->guards_accesses) ||
                       (has_no_else && is_short(succ, habits->speculated_instructions, false)));
        sources[edge] = is_arm ? succ : head;
        meetings[edge] = is_arm ? succ->succs[0] : succ;
    }
    // Lanes that only leave the kernel are better gone.
    if (meetings[0] != meetings[1] || meetings[0]->first->op == OP_EXIT)
        return false;
    IrBuilder builder = ir_builder_before(function, head->last);
    for (uint32_t edge = 0; edge < 2; edge++) {
        if (sources[edge] != head)
            absorb(&builder, edge);
    }
    merge_phis(&builder, meetings[0], sources, 0);
    ir_keep_one_edge(head, 0);
    return true;
}

// head: if (a) goto shared; link: if (b) goto shared; becomes link: if (a || b) goto shared.
static bool flatten_link(IrFunction *function, IrBlock *head, uint32_t edge) {
    IrBlock *link = head->succs[edge], *shared = head->succs[!edge];
    if (!ir_ends_in(link, OP_BRANCH) || (link->succs[0] != shared && link->succs[1] != shared) ||
        !is_short(link, function->target.habits.condition_instructions, false))
        return false;
    IrBuilder builder = ir_builder_before(function, head->last);
    absorb(&builder, edge);
    merge_phis(&builder, shared, edge ? (IrBlock *[]){head, link} : (IrBlock *[]){link, head}, edge);
    bool shared_if_true = link->succs[0] == shared;
    IrValue *first = edge_condition(&builder, head, shared_if_true ? !edge : edge);
    link->last->src[0] =
        ir_binary(&builder, shared_if_true ? OP_OR32 : OP_AND32, first, edge_condition(&builder, link, 0));
    ir_keep_one_edge(head, edge);
    return true;
}

void pass_predicate(IrFunction *function) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = function->blocks.count; i--;) {
            IrBlock *head = function->blocks.items[i];
            if (ir_ends_in(head, OP_BRANCH))
                changed |= flatten_arms(function, head) || flatten_link(function, head, 0) ||
                           flatten_link(function, head, 1);
        }
        pass_tidy_blocks(function);
        arena_release(&function->scratch);
    }
}
