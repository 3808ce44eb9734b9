// The compiler's passes, one to a file. Each takes and leaves valid SSA; frontend/pipeline.c puts them in
// order.
#pragma once

#include "frontend/ir/ir.h"

// Folds constant branches, drops unreachable and empty blocks, and joins straight chains.
void pass_tidy_blocks(IrFunction *function);
// Removes instructions, and elements of vector loads, that nothing needs.
void pass_remove_dead(IrFunction *function);
// Applies ir_rewrite everywhere, reads constant memory, and removes phis that choose nothing.
void pass_simplify(IrFunction *function);
// Adds a rule for each access whose variable is dead, or is not aligned for it.
void pass_judge_accesses(IrFunction *function);
// Removes the rules that constants keep.
void pass_prune_rules(IrFunction *function);
// Turns private variables into SSA values where every access has a fixed offset. Returns whether any did.
bool pass_promote_variables(IrFunction *function);
// Gives each call of a routine its own copy of the variables that stay in memory. Needs
// pass_promote_variables.
void pass_place_frames(IrFunction *function);
// Turns PTX's 32-bit addresses of local memory into pointers. Needs pass_promote_variables.
void pass_resolve_windows(IrFunction *function);
// Replaces short branches with guards and selects.
void pass_predicate(IrFunction *function);
// Unrolls in full some loops of constant length that index private arrays. Returns whether it found any.
bool pass_unroll_fully(IrFunction *function);
// Unrolls small counted loops. Needs pass_trace_pointers.
void pass_unroll(IrFunction *function);
// Finds the object, and so the space, of each access where it can.
void pass_trace_pointers(IrFunction *function);
// Brings each address into the form base + index * scale + offset.
void pass_fold_addresses(IrFunction *function);
// Reuses the result of an equal operation that dominates.
void pass_share_values(IrFunction *function);
// Moves arithmetic that a loop does not change out of it.
void pass_hoist_invariants(IrFunction *function);
// Makes multiply-adds of integer multiplications that feed one addition.
void pass_fuse(IrFunction *function);
// Flags the instructions that hardware would not need.
void pass_mark_folded(IrFunction *function);
// Does 64-bit arithmetic on extended words in 32 bits.
void pass_narrow(IrFunction *function);
// Makes one access of the members of a struct whose alignment the source promises. Needs pass_fold_addresses.
void pass_join_accesses(IrFunction *function);
// Makes vector accesses of neighbouring ones. Needs pass_fold_addresses.
void pass_merge_accesses(IrFunction *function);
// Keeps 16-bit floats two to a register. Needs pass_fold_addresses.
void pass_pack_halves(IrFunction *function);
// Gives each value the register file that suits it, whatever the caps. Needs pass_find_uniforms.
void pass_choose_files(IrFunction *function);
// Recomputes indices inside the loops where keeping them would spill. Needs pass_choose_files.
void pass_rematerialize(IrFunction *function);
// Orders each block to hide latency, within a budget of registers. Needs pass_choose_files.
void pass_schedule(IrFunction *function);
// Sets each branch's reconverge block from post-dominators.
void pass_find_reconvergence(IrFunction *function);
// Marks divergent values and uniform instructions. Needs pass_find_reconvergence.
void pass_find_uniforms(IrFunction *function);
// Flags the accesses through which the order of work-groups could show. Needs pass_trace_pointers.
void pass_mark_ordered(IrFunction *function);
// Flags the comparisons that decide when loops end.
void pass_mark_loop_tests(IrFunction *function);
