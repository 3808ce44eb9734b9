// What `opt` does to the optimised build. Each pass here leaves code that llvm-spirv can translate, which the
// stock -O levels do not.
#pragma once

// Unrolling a loop can fix the trip counts of those inside it, so each round reaches one level deeper.
#define LLVM_UNROLLING_ROUND "loop-unroll<O3>,sroa,instsimplify,simplifycfg,"

// loop-simplify comes before there are phis, so that it gives a loop with `continue` one latch and does not
// split it in two.
#define LLVM_OPTIMIZED_PASSES                                                                            \
    "globaldce,function(instsimplify),cgscc(inline),"                                                    \
    "function(loop-simplify,sroa,early-cse,simplifycfg,instsimplify,tailcallelim,loop-mssa(loop-rotate," \
    "licm)"                                                                                              \
    "," LLVM_UNROLLING_ROUND LLVM_UNROLLING_ROUND LLVM_UNROLLING_ROUND "gvn,adce,simplifycfg),"          \
    "globaldce"

// Comes before those where calls are nested dozens deep, as in Thrust and CUB. Each function is simplified
// before its callers copy it, which takes a third of the time, and leaves it small enough to be inlined.
#define LLVM_DEEP_INLINING "globaldce,cgscc(inline,function(instsimplify,loop-simplify,sroa)),"

// Arguments of `opt`, separated by commas. A loop whose copies fold well, as when it indexes a private array,
// may pass the threshold. Partial redundancy elimination would carry the indices that are used after a loop
// through it, in a register each, to save an addition.
#define LLVM_OPTIMIZED_FLAGS                                                                              \
    "-unroll-threshold=3000", "-unroll-full-max-count=256", "-unroll-max-iteration-count-to-analyze=128", \
        "-enable-pre=false"
