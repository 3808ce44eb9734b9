#include "base/bits.h"
#include "frontend/ir/verify.h"
#include "frontend/passes/passes.h"

// From here on a load or an integer division that the source wrote stays, used or not, to be checked.
static void pin_checked(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            instr->is_pinned |= instr->op == OP_LOAD || isa_divides_integers(instr->op);
    }
}

// Promoting a variable that held a pointer can free the variable that it pointed at.
static void promote_until_done(IrFunction *function) {
    for (bool changed = true; changed;) {
        changed = pass_promote_variables(function);
        pass_simplify(function);
        pass_tidy_blocks(function);
        pass_simplify(function);
        pass_remove_dead(function);
        arena_release(&function->scratch);
    }
}

typedef enum { ALWAYS, AS_WRITTEN, OPTIMIZED } Builds;

#define PASS(run, builds) \
    { #run, run, builds }
static const struct {
    const char *name;
    void (*run)(IrFunction *function);
    Builds builds;
} pipeline[] = {
    PASS(pass_tidy_blocks, ALWAYS),
    PASS(pass_remove_dead, ALWAYS),
    PASS(pin_checked, AS_WRITTEN),
    PASS(promote_until_done, ALWAYS),
    PASS(pass_share_values, OPTIMIZED),
    PASS(pass_hoist_invariants, OPTIMIZED),
    PASS(pass_tidy_blocks, OPTIMIZED),
    PASS(pass_predicate, OPTIMIZED),
    PASS(pass_remove_dead, OPTIMIZED),
    PASS(pass_unroll, OPTIMIZED),
    PASS(pass_tidy_blocks, OPTIMIZED),
    PASS(pass_simplify, OPTIMIZED),
    PASS(pass_share_values, OPTIMIZED),
    PASS(pass_trace_pointers, ALWAYS),
    PASS(pass_fold_addresses, ALWAYS),
    PASS(pass_remove_dead, ALWAYS),
    PASS(pass_share_values, OPTIMIZED),
    PASS(pass_hoist_invariants, OPTIMIZED),
    PASS(pass_share_values, OPTIMIZED),
    PASS(pass_merge_accesses, OPTIMIZED),
    PASS(pass_fuse, OPTIMIZED),
    PASS(pass_remove_dead, OPTIMIZED),
    PASS(pass_tidy_blocks, ALWAYS),
    PASS(pass_mark_folded, OPTIMIZED),
    PASS(pass_find_reconvergence, ALWAYS),
    PASS(pass_find_uniforms, ALWAYS),
    PASS(pass_choose_files, ALWAYS),
    PASS(pass_schedule, OPTIMIZED),
    PASS(pass_mark_ordered, ALWAYS),
    PASS(pass_mark_loop_tests, ALWAYS),
};

void passes_run(IrFunction *function) {
    for (unsigned i = 0; i < COUNT_OF(pipeline); i++) {
        if (pipeline[i].builds == (function->target.optimize ? AS_WRITTEN : OPTIMIZED))
            continue;
        pipeline[i].run(function);
        ir_verify(function, pipeline[i].name);
        arena_release(&function->scratch);
    }
}
