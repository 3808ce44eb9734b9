// Each stated limit refuses by name, and what lies within it compiles even for a caller with little stack.
#include <pthread.h>

#include "tests/spirv/assembly.h"

enum { SMALL_STACK_BYTES = 96 << 10 };

// The piece for each number from 1 to count, with # for the number and ^ for the one before.
static const char *repeated(const char *piece, int count) {
    Text text = {0};
    for (int number = 1; number <= count; number++) {
        for (const char *at = piece; *at; at++)
            text_format(&text, strchr("#^", *at) ? "%d" : "%c",
                        *at == '#'   ? number
                        : *at == '^' ? number - 1
                                     : *at);
        text_format(&text, "\n");
    }
    const char *kept = arena_string(test_arena(), text_string(&text));
    text_release(&text);
    return kept;
}

// Declarations and a body, each with a beginning, a repeated piece, and an end that formats the count.
typedef struct {
    const char *declarations[3], *body[3];
    int within, past;
    const char *message;
} Limit;

#define FUNCTION(number, body)                                                                              \
    "%f" number " = OpFunction %void None %signature %p" number " = OpFunctionParameter %pointer %l" number \
    " = OpLabel " body " OpReturn OpFunctionEnd"
#define CALL(name) " %" name "# = OpFunctionCall %void %f^ %p# "

static const Limit limits[] = {
    {{FUNCTION("0", ""), FUNCTION("#", CALL("a"))},
     {[2] = "%%r = OpFunctionCall %%void %%f%d %%out"},
     FRONTEND_MAX_CALL_DEPTH - 2,
     FRONTEND_MAX_CALL_DEPTH - 1,
     "a chain of more than 256 calls"},
    {{FUNCTION("0", ""), FUNCTION("#", CALL("a") CALL("b"))},
     {[2] = "%%r = OpFunctionCall %%void %%f%d %%out"},
     8,
     60,
     "more than 4194304 instructions"},
    {{"%t0 = OpTypeArray %int %c1", "%t# = OpTypeArray %t^ %c1"},
     {[2] = "%%v = OpUndef %%t%d"},
     FRONTEND_MAX_TYPE_DEPTH - 1,
     FRONTEND_MAX_TYPE_DEPTH,
     "a type is nested deeper than the limit of 256"},
    {{"%t0 = OpTypePointer Function %int", "%t# = OpTypePointer Function %t^"},
     .within = FRONTEND_MAX_TYPE_DEPTH - 1,
     20000,
     "a type is nested deeper than the limit of 256"},
    {{"%t0 = OpTypeStruct", "%t# = OpTypeStruct %t^ %t^"},
     {[2] = "%%v = OpUndef %%t%d"},
     15,
     100,
     "more than the limit of 65536 members"},
    {{"%k0 = OpConstant %int 5", "%k# = OpSpecConstantOp %int IAdd %k^ %c1"},
     {[2] = "OpStore %%out %%k%d"},
     FRONTEND_MAX_CONSTANT_DEPTH - 1,
     FRONTEND_MAX_CONSTANT_DEPTH,
     "constants nested more than 512 deep"},
    {{0},
     {"%x = OpLoad %int %out %go = OpIEqual %bool %x %c1 OpBranch %in0 %tail0 = OpLabel OpReturn",
      "%in^ = OpLabel OpStore %out %x OpBranch %in# %tail# = OpLabel OpBranchConditional %go %in^ %tail^",
      "%%in%1$d = OpLabel OpBranch %%tail%1$d %%never = OpLabel"},
     FRONTEND_MAX_LOOP_DEPTH,
     FRONTEND_MAX_LOOP_DEPTH + 1,
     "loops are nested deeper than the limit of 256"},
    {{"%n = OpConstant %int 67108863 %most = OpTypeArray %int %n %whole = OpTypeStruct %most %int "
      "%to = OpTypePointer CrossWorkgroup %whole %zeros = OpConstantNull %most "
      "%initial = OpConstantComposite %whole %zeros %c1",
      "%v# = OpVariable %to CrossWorkgroup %initial"},
     {[1] = "%p# = OpAccessChain %pointer %v# %c0 %c0"},
     1,
     8,
     "the limit of 2048 MiB of memory"},
};

static const char *expanded(const char *const parts[3], int count) {
    return test_format("%s\n%s%s", parts[0] ? parts[0] : "", parts[1] ? repeated(parts[1], count) : "",
                       parts[2] ? test_format(parts[2], count) : "");
}

typedef struct {
    const char *text;
    bool is_compiled;
    Error error;
} Attempt;

static void *compile_both_builds(void *context) {
    Attempt *attempt = context;
    SourceRequest request = {.path = "k.spvasm", .text = attempt->text, .text_bytes = strlen(attempt->text)};
    FrontendModule *module = source_load(&request, NULL, &attempt->error);
    attempt->is_compiled = module;
    for (int optimize = 0; optimize < 2 && attempt->is_compiled; optimize++) {
        IsaProgram *program = frontend_compile(
            module, 0, &(FrontendTarget){.optimize = optimize, .max_registers = 32}, &attempt->error);
        attempt->is_compiled = program;
        isa_program_destroy(program);
    }
    frontend_module_destroy(module);
    return NULL;
}

static Attempt attempt_on_a_small_stack(const Limit *limit, int count) {
    Assembly assembly = {.declarations = expanded(limit->declarations, count),
                         .body = expanded(limit->body, count)};
    Attempt attempt = {.text = assembly_kernel(assembly).text};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK_BYTES);
    ck_assert_int_eq(pthread_create(&thread, &attributes, compile_both_builds, &attempt), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return attempt;
}

TEST_EACH(a_limit_admits_what_is_within_and_names_what_is_past, limits) {
    Attempt attempt = attempt_on_a_small_stack(&limits[_i], limits[_i].within);
    ck_assert_msg(attempt.is_compiled, "%s", attempt.error.message);
    attempt = attempt_on_a_small_stack(&limits[_i], limits[_i].past);
    ck_assert(!attempt.is_compiled);
    ck_assert_contains(attempt.error.message, limits[_i].message);
}

TEST(an_oversized_module_is_refused_unread) {
    Error error;
    ck_assert(!frontend_load(&(FrontendSpirv){"", FRONTEND_MAX_MODULE_BYTES + 1, .path = "k.spv"}, &error));
    ck_assert_contains(error.message, "the limit is 67108864");
}
