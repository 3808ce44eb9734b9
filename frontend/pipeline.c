#include "frontend/pipeline.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/ir/print.h"
#include "frontend/ir/verify.h"
#include "frontend/passes/passes.h"
#include "frontend/regalloc/regalloc.h"

// From here on a load or an integer division that the source wrote stays, used or not, to be checked.
static void pin_checked(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            instr->is_pinned |=
                instr->op == OP_LOAD || instr->op == OP_TEXTURE || isa_divides_integers(instr->op);
    }
}

// Promoting a variable that held a pointer can free the variable that it pointed at, and so can the first
// simplification.
static void promote_until_done(IrFunction *function) {
    for (bool changed = true, is_first = true; changed; is_first = false) {
        if (!function->target.optimize)
            pass_judge_accesses(function);
        changed = pass_promote_variables(function) || is_first;
        pass_simplify(function);
        pass_tidy_blocks(function);
        pass_simplify(function);
        pass_remove_dead(function);
        arena_release(&function->scratch);
    }
}

static void unroll_shader_fully(IrFunction *function) {
    while (function->signature->is_shader && pass_unroll_fully(function)) {
        // The second round drops the body of the last pass, whose indices lie past the array's end.
        for (int round = 0; round < 2; round++) {
            pass_tidy_blocks(function);
            pass_simplify(function);
        }
        pass_remove_dead(function);
        promote_until_done(function);
    }
}

typedef enum { ALWAYS, AS_WRITTEN, OPTIMIZED } Builds;

typedef struct {
    const char *name;
    void (*run)(IrFunction *function);
    Builds builds;
} Pass;

// clang-format off
static const Pass pipeline[] = {
    {"tidy_blocks",        pass_tidy_blocks,        ALWAYS},
    {"remove_dead",        pass_remove_dead,        ALWAYS},
    {"pin_checked",        pin_checked,             AS_WRITTEN},
    {"promote_variables",  promote_until_done,      ALWAYS},
    {"place_frames",       pass_place_frames,       ALWAYS},
    {"unroll_fully",       unroll_shader_fully,     OPTIMIZED},
    {"prune_rules",        pass_prune_rules,        AS_WRITTEN},
    {"resolve_windows",    pass_resolve_windows,    ALWAYS},
    {"share_values",       pass_share_values,       OPTIMIZED},
    {"hoist_invariants",   pass_hoist_invariants,   OPTIMIZED},
    {"tidy_blocks",        pass_tidy_blocks,        OPTIMIZED},
    {"predicate",          pass_predicate,          OPTIMIZED},
    {"remove_dead",        pass_remove_dead,        OPTIMIZED},
    {"trace_pointers",     pass_trace_pointers,     OPTIMIZED},
    {"unroll",             pass_unroll,             OPTIMIZED},
    {"tidy_blocks",        pass_tidy_blocks,        OPTIMIZED},
    {"simplify",           pass_simplify,           OPTIMIZED},
    {"share_values",       pass_share_values,       OPTIMIZED},
    {"trace_pointers",     pass_trace_pointers,     ALWAYS},
    {"fold_addresses",     pass_fold_addresses,     ALWAYS},
    {"narrow",             pass_narrow,             OPTIMIZED},
    {"remove_dead",        pass_remove_dead,        ALWAYS},
    {"share_values",       pass_share_values,       OPTIMIZED},
    {"hoist_invariants",   pass_hoist_invariants,   OPTIMIZED},
    {"share_values",       pass_share_values,       OPTIMIZED},
    {"join_accesses",      pass_join_accesses,      OPTIMIZED},
    {"merge_accesses",     pass_merge_accesses,     OPTIMIZED},
    {"pack_halves",        pass_pack_halves,        OPTIMIZED},
    {"fuse",               pass_fuse,               OPTIMIZED},
    {"remove_dead",        pass_remove_dead,        OPTIMIZED},
    {"tidy_blocks",        pass_tidy_blocks,        ALWAYS},
    {"mark_folded",        pass_mark_folded,        OPTIMIZED},
    {"find_reconvergence", pass_find_reconvergence, ALWAYS},
    {"find_uniforms",      pass_find_uniforms,      ALWAYS},
    {"choose_files",       pass_choose_files,       ALWAYS},
    {"rematerialize",      pass_rematerialize,      OPTIMIZED},
    {"schedule",           pass_schedule,           OPTIMIZED},
    {"mark_ordered",       pass_mark_ordered,       ALWAYS},
    {"mark_loop_tests",    pass_mark_loop_tests,    ALWAYS},
    {"copy_elements",      regalloc_copy_elements,  ALWAYS},
    {"spill",              regalloc_spill,          ALWAYS},
};
// clang-format on

static bool runs_in(const Pass *pass, bool optimize) {
    return pass->builds != (optimize ? AS_WRITTEN : OPTIMIZED);
}

static void dump_if_asked(IrFunction *function, const PipelineDump *dump, const char *name) {
    if (!dump || (strcmp(dump->after, name) != 0 && strcmp(dump->after, PIPELINE_ALL) != 0))
        return;
    text_format(dump->text, "; %s, after %s\n", function->signature->name, name);
    ir_print(function, dump->text);
    text_format(dump->text, "\n");
}

void pipeline_run(IrFunction *function, const PipelineDump *dump) {
    function->instrs_read = function->instrs_made;
    dump_if_asked(function, dump, PIPELINE_INPUT);
    for (const Pass *pass = pipeline; pass < pipeline + COUNT_OF(pipeline); pass++) {
        if (!runs_in(pass, function->target.optimize))
            continue;
        pass->run(function);
        ir_verify(function, pass->name);
        dump_if_asked(function, dump, pass->name);
        arena_release(&function->scratch);
    }
}

// Its first place in the build's pipeline; NULL if it has none.
static const Pass *find_pass(const char *name, bool optimize) {
    for (const Pass *pass = pipeline; pass < pipeline + COUNT_OF(pipeline); pass++) {
        if (runs_in(pass, optimize) && strcmp(pass->name, name) == 0)
            return pass;
    }
    return NULL;
}

bool pipeline_check_name(const char *name, bool optimize, Error *error) {
    if (find_pass(name, optimize) || strcmp(name, PIPELINE_INPUT) == 0 || strcmp(name, PIPELINE_ALL) == 0)
        return true;
    error_set(error, "the %s has no pass '%s'; choose from " PIPELINE_ALL ", " PIPELINE_INPUT,
              optimize ? "optimised build" : "build as written", name);
    for (const Pass *pass = pipeline; pass < pipeline + COUNT_OF(pipeline); pass++) {
        if (find_pass(pass->name, optimize) == pass)
            error_reword(error, "%s, %s", error->message, pass->name);
    }
    return false;
}
