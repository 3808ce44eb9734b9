#include "host/compare/opencl/builtin_bodies.h"

#include <string.h>

#include "base/bits.h"

typedef enum { ON_BOTH, ON_POCL, ON_PTX } Target;

typedef struct {
    const char *name;
    const char *types; // the mangled letters of the value types that it is for; NULL for all
    Target target;
    const char *body;
} Builtin;

// clang-format off
#define ATOMIC(name, types, operation) \
    {"atomic_" name "_explicit", types, ON_BOTH, "%r = atomicrmw " operation " ptr %a0, @R %a1 seq_cst"}
#define COMPARE_EXCHANGE(strength) {"atomic_compare_exchange_" strength "_explicit", "stijlm", ON_BOTH, \
    "%expected = load @W, ptr %a1\n" \
    "%pair = cmpxchg ptr %a0, @W %expected, @W %a2 seq_cst seq_cst\n" \
    "%old = extractvalue {@W, i1} %pair, 0\n" \
    "store @W %old, ptr %a1\n" \
    "%r = extractvalue {@W, i1} %pair, 1"}
#define POCL_BARRIER "call spir_func void @_Z7barrierj(i32 3)\n"
#define PTX_BARRIER "call void @llvm.nvvm.barrier0()\n"
#define GROUP_SUM(barrier) \
    barrier "store i32 0, ptr addrspace(3) " BUILTIN_GROUP_WORD "\n" \
    barrier "%old = atomicrmw add ptr addrspace(3) " BUILTIN_GROUP_WORD ", i32 %a0 seq_cst\n" \
    barrier "%r = load i32, ptr addrspace(3) " BUILTIN_GROUP_WORD

// SPIR-V's sub-group operations are over the lanes that are there, which is PTX's active mask.
#define PTX(type, code, constraints, arguments) \
    "call " type " asm sideeffect \"{ .reg .b32 m, lo, hi; .reg .pred p; activemask.b32 m; " code " }\", \"" \
    constraints "\"(" arguments ") convergent\n"
#define SHUFFLE_32(mode, clamp, lane) \
    PTX("@R", "shfl.sync." mode ".b32 $0, $1, $2, " clamp ", m;", "=@C,@C,r", "@R %a0, i32 " lane)
#define SHUFFLE_64(mode, clamp, lane) \
    PTX("@R", "mov.b64 {lo, hi}, $1; shfl.sync." mode ".b32 lo, lo, $2, " clamp ", m; " \
              "shfl.sync." mode ".b32 hi, hi, $2, " clamp ", m; mov.b64 $0, {lo, hi};", "=@C,@C,r", "@R %a0, i32 " lane)
#define SHUFFLE(name, mode, clamp) \
    {name, "ijf", ON_PTX, "%r = " SHUFFLE_32(mode, clamp, "%a1")}, {name, "lmd", ON_PTX, "%r = " SHUFFLE_64(mode, clamp, "%a1")}
#define VOTE(name, mode) {name, NULL, ON_PTX, \
    "%r = " PTX("i32", "setp.ne.b32 p, $1, 0; vote.sync." mode ".pred p, p, m; selp.b32 $0, 1, 0, p;", "=r,r", "i32 %a0")}
#define REGISTER(name) "call i32 asm \"mov.u32 $0, %" name ";\", \"=r\"()\n"
#define AS_MASK(word) "%word = " word "%r = insertelement <4 x i32> zeroinitializer, i32 %word, i32 0"
#define BY_AXIS(result, type, x, y, z, other) \
    "%is_x" result " = icmp eq i32 %a0, 0\n%is_y" result " = icmp eq i32 %a0, 1\n%is_z" result " = icmp eq i32 %a0, 2\n" \
    "%z" result " = select i1 %is_z" result ", " type " " z ", " type " " other "\n" \
    "%y" result " = select i1 %is_y" result ", " type " " y ", " type " %z" result "\n" \
    "%" result " = select i1 %is_x" result ", " type " " x ", " type " %y" result "\n"
#define LOCAL_LINEAR_ID \
    "%id = call i32 asm \"{ .reg .b32 a, b, c; mov.u32 a, %tid.z; mov.u32 b, %ntid.y; mov.u32 c, %tid.y; " \
    "mad.lo.u32 a, a, b, c; mov.u32 b, %ntid.x; mov.u32 c, %tid.x; mad.lo.u32 $0, a, b, c; }\", \"=r\"()\n"

// The _sync functions take a mask first, which in HIP has 64 bits.
#define MASKED(name, body, narrow_end, wide_end) \
    {name, "j", ON_PTX, "entry:\n%mask = add i32 %a0, 0\n" body narrow_end}, \
    {name, "y", ON_PTX, "entry:\n%mask = trunc i64 %a0 to i32\n" body wide_end}
#define SHUFFLE_SYNC(lane) \
    PTX("i32", "shfl.sync.idx.b32 $0, $1, $2, 31, $3;", "=r,r,r,r", "i32 %a1, i32 " lane ", i32 %mask")
#define BALLOT_SYNC(predicate) \
    PTX("i32", "setp.ne.b32 p, $1, 0; vote.sync.ballot.b32 $0, p, $2;", "=r,r,r", "i32 " predicate ", i32 %mask")
// sm_70 has no reduction, so each lane folds in the others' values. %a2 numbers the operation, and is a constant.
#define IF_OPERATION(number, result, otherwise) \
    "%is_" number " = icmp eq i32 %a2, " number "\n%by_" number " = select i1 %is_" number ", i32 " result ", i32 " otherwise "\n"
#define PICK_VALUE(name, comparison) \
    "%is_" name " = icmp " comparison " i32 %value, %sum\n%" name " = select i1 %is_" name ", i32 %value, i32 %sum\n"
#define REDUCE_SYNC \
    "%own = " REGISTER("laneid") "%members = " BALLOT_SYNC("1") "br label %loop\nloop:\n" \
    "%lane = phi i32 [0, %entry], [%next, %loop]\n%sum = phi i32 [%a1, %entry], [%r, %loop]\n" \
    "%value = " SHUFFLE_SYNC("%lane") \
    "%add = add i32 %sum, %value\n%and = and i32 %sum, %value\n%or = or i32 %sum, %value\n%xor = xor i32 %sum, %value\n" \
    PICK_VALUE("smin", "slt") PICK_VALUE("smax", "sgt") PICK_VALUE("umin", "ult") PICK_VALUE("umax", "ugt") \
    IF_OPERATION("1", "%smin", "%add") IF_OPERATION("2", "%smax", "%by_1") IF_OPERATION("3", "%umin", "%by_2") \
    IF_OPERATION("4", "%umax", "%by_3") IF_OPERATION("5", "%and", "%by_4") IF_OPERATION("6", "%or", "%by_5") \
    IF_OPERATION("7", "%xor", "%by_6") \
    "%bit = lshr i32 %members, %lane\n%is_member = trunc i32 %bit to i1\n%is_other = icmp ne i32 %lane, %own\n" \
    "%counts = and i1 %is_member, %is_other\n%r = select i1 %counts, i32 %by_7, i32 %sum\n" \
    "%next = add i32 %lane, 1\n%is_done = icmp eq i32 %next, 32\nbr i1 %is_done, label %done, label %loop\ndone:"

static const Builtin table[] = {
    ATOMIC("fetch_add", "ijlm", "add"), ATOMIC("fetch_add", "fd", "fadd"), ATOMIC("fetch_sub", "ijlm", "sub"),
    ATOMIC("fetch_min", "il", "min"), ATOMIC("fetch_min", "jm", "umin"), ATOMIC("fetch_min", "fd", "fmin"),
    ATOMIC("fetch_max", "il", "max"), ATOMIC("fetch_max", "jm", "umax"), ATOMIC("fetch_max", "fd", "fmax"),
    ATOMIC("fetch_and", NULL, "and"), ATOMIC("fetch_or", NULL, "or"), ATOMIC("fetch_xor", NULL, "xor"),
    ATOMIC("exchange", NULL, "xchg"), COMPARE_EXCHANGE("strong"), COMPARE_EXCHANGE("weak"),
    {"atomic_load_explicit", NULL, ON_BOTH, "%r = load volatile @R, ptr %a0"},
    {"atomic_store_explicit", NULL, ON_BOTH, "store volatile @V %a1, ptr %a0"},
    {"atomic_flag_test_and_set_explicit", NULL, ON_BOTH,
     "%old = atomicrmw xchg ptr %a0, i32 1 seq_cst\n%r = icmp ne i32 %old, 0"},
    {"atomic_flag_clear_explicit", NULL, ON_BOTH, "%old = atomicrmw xchg ptr %a0, i32 0 seq_cst"},
    {"printf", NULL, ON_BOTH, "%r = add i32 0, 0"},
    {"__simt_printf", NULL, ON_BOTH, "%r = add i32 0, 0"},

    {"work_group_barrier", NULL, ON_POCL, POCL_BARRIER},
    {"work_group_reduce_add", "ij", ON_POCL, GROUP_SUM(POCL_BARRIER)},
    {"__simt_assert_fail", NULL, ON_POCL, ""},
    {"atomic_work_item_fence", NULL, ON_POCL, "fence seq_cst"},

    {"work_group_barrier", NULL, ON_PTX, PTX_BARRIER},
    {"work_group_reduce_add", "ij", ON_PTX, GROUP_SUM(PTX_BARRIER)},
    {"__simt_assert_fail", NULL, ON_PTX, PTX("void", "exit;", "~{memory}", "")},
    MASKED("__simt_sync_lanes", PTX("void", "bar.warp.sync $0;", "r,~{memory}", "i32 %mask"), "", ""),
    MASKED("__simt_shuffle_sync", "%r = " SHUFFLE_SYNC("%a2"), "", ""),
    MASKED("__simt_ballot_sync", "%votes = " BALLOT_SYNC("%a1"), "%r = add i32 %votes, 0", "%r = zext i32 %votes to i64"),
    MASKED("__simt_reduce_sync", REDUCE_SYNC, "", ""),
    {"sub_group_barrier", NULL, ON_PTX, PTX("void", "bar.warp.sync m;", "~{memory}", "")},
    {"atomic_work_item_fence", NULL, ON_PTX, PTX("void", "membar.gl;", "~{memory}", "")},
    {"get_work_dim", NULL, ON_PTX, "%r = add i32 @D, 0"},
    {"get_global_offset", NULL, ON_PTX, BY_AXIS("r", "i64", "@0", "@1", "@2", "0")},
    {"get_global_id", NULL, ON_PTX, BY_AXIS("offset", "i64", "@0", "@1", "@2", "0")
     "%group = call i64 @_Z12get_group_idj(i32 %a0)\n%size = call i64 @_Z14get_local_sizej(i32 %a0)\n"
     "%item = call i64 @_Z12get_local_idj(i32 %a0)\n%first = mul i64 %group, %size\n"
     "%id = add i64 %first, %item\n%r = add i64 %id, %offset"},
    {"get_local_linear_id", NULL, ON_PTX, LOCAL_LINEAR_ID "%r = zext i32 %id to i64"},
    {"get_sub_group_id", NULL, ON_PTX, LOCAL_LINEAR_ID "%r = lshr i32 %id, 5"},
    {"get_sub_group_size", NULL, ON_PTX, LOCAL_LINEAR_ID "%first = and i32 %id, -32\n%left = sub i32 @N, %first\n"
     "%is_last = icmp ult i32 %left, 32\n%r = select i1 %is_last, i32 %left, i32 32"},
    {"get_num_sub_groups", NULL, ON_PTX, "%up = add i32 @N, 31\n%r = lshr i32 %up, 5"},
    {"get_max_sub_group_size", NULL, ON_PTX, "%r = add i32 32, 0"},
    {"get_sub_group_local_id", NULL, ON_PTX, "%r = " REGISTER("laneid")},
    {"get_sub_group_lt_mask", NULL, ON_PTX, AS_MASK(REGISTER("lanemask_lt"))},
    SHUFFLE("sub_group_shuffle", "idx", "31"), SHUFFLE("sub_group_shuffle_xor", "bfly", "31"),
    SHUFFLE("sub_group_shuffle_up", "up", "0"), SHUFFLE("sub_group_shuffle_down", "down", "31"),
    SHUFFLE("sub_group_broadcast", "idx", "31"), SHUFFLE("sub_group_non_uniform_broadcast", "idx", "31"),
    VOTE("sub_group_any", "any"), VOTE("sub_group_non_uniform_any", "any"),
    VOTE("sub_group_all", "all"), VOTE("sub_group_non_uniform_all", "all"),
    {"sub_group_ballot", NULL, ON_PTX,
     AS_MASK(PTX("i32", "setp.ne.b32 p, $1, 0; vote.sync.ballot.b32 $0, p, m;", "=r,r", "i32 %a0"))},
};

// A reduction or a scan folds %value, from each lane in turn, into %sum, which starts as %identity.
#define PICK(comparison) "%wins = " comparison " @R %value, %sum\n%folded = select i1 %wins, @R %value, @R %sum"
#define FOLD(operation) "%folded = " operation " @R %sum, %value"
#define START(value) "%identity = bitcast @R " value " to @R"
static const struct {
    const char *name, *types, *identity, *fold;
} folds[] = {
    {"add", "ijlm", START("0"), FOLD("add")}, {"add", "fd", START("0.0"), FOLD("fadd")},
    {"mul", "ijlm", START("1"), FOLD("mul")}, {"mul", "fd", START("1.0"), FOLD("fmul")},
    {"min", "il", "%identity = lshr @R -1, 1", PICK("icmp slt")},
    {"max", "il", "%most = lshr @R -1, 1\n%identity = xor @R %most, -1", PICK("icmp sgt")},
    {"min", "jm", START("-1"), PICK("icmp ult")}, {"max", "jm", START("0"), PICK("icmp ugt")},
    {"min", "fd", START("0x7FF0000000000000"), PICK("fcmp olt")}, {"max", "fd", START("0xFFF0000000000000"), PICK("fcmp ogt")},
    {"and", "ijlm", START("-1"), FOLD("and")}, {"or", "ijlm", START("0"), FOLD("or")}, {"xor", "ijlm", START("0"), FOLD("xor")},
};
// Which lanes count for the lane %own.
static const struct {
    const char *name, *test;
} spans[] = {{"reduce", "ult i32 %lane, 32"}, {"scan_inclusive", "ule i32 %lane, %own"}, {"scan_exclusive", "ult i32 %lane, %own"}};

static const char fold_start[] =
    "entry:\n%own = " REGISTER("laneid") "%mask = " PTX("i32", "mov.b32 $0, m;", "=r", "");
static const char fold_loop[] =
    "br label %loop\nloop:\n%lane = phi i32 [0, %entry], [%next, %loop]\n%sum = phi @R [%identity, %entry], [%r, %loop]\n";
static const char fold_end[] =
    "%bit = lshr i32 %mask, %lane\n%is_there = trunc i32 %bit to i1\n%is_taken = and i1 %is_there, %counts\n"
    "%r = select i1 %is_taken, @R %folded, @R %sum\n%next = add i32 %lane, 1\n%is_done = icmp eq i32 %next, 32\n"
    "br i1 %is_done, label %done, label %loop\ndone:";
// clang-format on

// What the bodies call.
static const char *const pocl_callees[] = {"declare spir_func void @_Z7barrierj(i32) convergent", NULL};
static const char *const ptx_callees[] = {
    "declare void @llvm.nvvm.barrier0()", "declare i64 @_Z12get_group_idj(i32)",
    "declare i64 @_Z14get_local_sizej(i32)", "declare i64 @_Z12get_local_idj(i32)", NULL};

// libclc leaves these to instructions that PTX does not have. The full functions are within their tolerance.
static const char *const inexact_natives[] = {"sin",   "cos", "tan",  "exp",   "exp2",
                                              "exp10", "log", "log2", "log10", "powr"};

const char *const *builtin_callees(const Builtins *builtins) {
    return builtins->is_ptx ? ptx_callees : pocl_callees;
}

static const char *listed_body(const Builtins *builtins, const BuiltinDeclaration *declaration) {
    const char *atomic = strstr(declaration->mangled_params, "_Atomic");
    const char *type = atomic ? atomic + strlen("_Atomic") : declaration->mangled_params;
    for (const Builtin *row = table; row < table + COUNT_OF(table); row++) {
        if (row->target != (builtins->is_ptx ? ON_POCL : ON_PTX) &&
            strcmp(row->name, declaration->name) == 0 && (!row->types || strchr(row->types, *type)))
            return row->body;
    }
    return NULL;
}

static const char *native_body(Builtins *builtins, const BuiltinDeclaration *declaration) {
    Arena *arena = builtins->arena;
    for (size_t i = 0; i < COUNT_OF(inexact_natives); i++) {
        const char *name = inexact_natives[i], *type = declaration->result;
        if (strcmp(declaration->name, arena_format(arena, "native_%s", name)) != 0)
            continue;
        const char *second = declaration->param_count > 1 ? arena_format(arena, ", %s %%a1", type) : "";
        const char *call = arena_format(arena, "%s @_Z%zu%s%s(%s %%a0%s)", type, strlen(name), name,
                                        declaration->mangled_params, type, second);
        LIST_PUSH(arena, builtins->needed, arena_format(arena, "declare %s", call));
        return arena_format(arena, "%%r = call %s", call);
    }
    return NULL;
}

static bool names_fold(Arena *arena, const char *name, const char *span, const char *fold) {
    return strcmp(name, arena_format(arena, "sub_group_%s_%s", span, fold)) == 0 ||
           strcmp(name, arena_format(arena, "sub_group_non_uniform_%s_%s", span, fold)) == 0;
}

static const char *fold_body(Arena *arena, const BuiltinDeclaration *declaration) {
    char type = declaration->mangled_params[0];
    const char *shuffle =
        strchr("lmd", type) ? SHUFFLE_64("idx", "31", "%lane") : SHUFFLE_32("idx", "31", "%lane");
    for (size_t fold = 0; fold < COUNT_OF(folds); fold++) {
        for (size_t span = 0; strchr(folds[fold].types, type) && span < COUNT_OF(spans); span++) {
            if (names_fold(arena, declaration->name, spans[span].name, folds[fold].name))
                return arena_format(arena, "%s%s\n%s%%value = %s%s\n%%counts = icmp %s\n%s", fold_start,
                                    folds[fold].identity, fold_loop, shuffle, folds[fold].fold,
                                    spans[span].test, fold_end);
        }
    }
    return NULL;
}

const char *builtin_body(Builtins *builtins, const BuiltinDeclaration *declaration) {
    const char *body = listed_body(builtins, declaration);
    if (body || !builtins->is_ptx)
        return body;
    body = native_body(builtins, declaration);
    return body ? body : fold_body(builtins->arena, declaration);
}
