// The program's tables of calls, scopes and variables, from each compiler and in both builds.
#include "tests/spirv/assembly.h"

// "at<sum:4<k:9" for each load, each once and in the order of the program.
static const char *stacks_of_loads(const IsaProgram *program) {
    const char *all = "";
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        ck_assert_uint_ne(instr->location.line, 0);
        if (instr->op != OP_LOAD || instr->access.space == ISA_PRIVATE)
            continue;
        const IsaCall *call = isa_call_at(&program->source, instr->location);
        const char *stack = test_format("%s:%u", call->function, instr->location.line);
        for (; call->caller; call = call->caller)
            stack = test_format("%s<%s:%u", stack, call->caller->function, call->site.line);
        all = test_format("%s[%s]", all, stack);
    }
    return all;
}

static const struct {
    const char *path, *text, *kernel;
} languages[] = {
    {"k.cl",
     "\n\nfloat at(global float *p, int i) { return p[i]; }\n"
     "float sum(global float *p, int i) { float s = at(p, i);\n"
     "    return s + at(p, i * 3); }\n"
     "kernel void k(global float *p) { int i = get_global_id(0);\n"
     "    float s = sum(p, i);\n"
     "    p[i] = s + at(p, i * 5); }\n",
     "k"},
    {"k.cu",
     "\nnamespace {\n__device__ float at(float *p, int i) { return __ldg(p + i); } }\n"
     "__device__ __forceinline__ float sum(float *p, int i) { float s = at(p, i);\n"
     "    return s + at(p, i * 3); }\n"
     "__global__ void k(float *p) { int i = threadIdx.x;\n"
     "    float s = sum(p, i);\n"
     "    p[i] = s + at(p, i * 5); }\n",
     "k"},
    {"k.comp",
     "#version 450\nlayout(local_size_x = 32) in; buffer B { float p[]; };\n"
     "float at(int i) { return p[i]; }\n"
     "float sum(int i) { float s = at(i);\n"
     "    return s + at(i * 3); }\n"
     "void main() { int i = int(gl_GlobalInvocationID.x);\n"
     "    float s = sum(i);\n"
     "    p[i] = s + at(i * 5); }\n",
     "main"},
    {"k.hlsl",
     "\nRWStructuredBuffer<float> p;\n"
     "float at(int i) { return p[i]; }\n"
     "float sum(int i) { float s = at(i);\n"
     "    return s + at(i * 3); }\n"
     "[numthreads(32, 1, 1)] void k(uint3 id : SV_DispatchThreadID) { int i = id.x;\n"
     "    float s = sum(i);\n"
     "    p[i] = s + at(i * 5); }\n",
     "k"},
};

TEST_EACH(every_instruction_has_its_chain_of_calls, languages) {
    const char *k = languages[_i].kernel;
    for (int optimize = 0; optimize < 2; optimize++) {
        const char *stacks = stacks_of_loads(
            test_compile((TestKernel){languages[_i].text, languages[_i].path, .optimize = optimize}));
        ck_assert_contains(stacks, test_format("[at:3<sum:4<%s:7]", k));
        ck_assert_contains(stacks, test_format("[at:3<sum:5<%s:7]", k));
        ck_assert_contains(stacks, test_format("[at:3<%s:8]", k));
    }
}

// The first of this name in the function.
static const IsaSourceVariable *variable_in(const IsaProgram *program, const char *function,
                                            const char *name) {
    for (uint32_t i = 0; i < program->source.variable_count; i++) {
        const IsaSourceVariable *variable = &program->source.variables[i];
        const IsaCall *call = isa_call_at(&program->source, variable->declared);
        if (strcmp(variable->name, name) == 0 && strcmp(call ? call->function : "", function) == 0)
            return variable;
    }
    ck_abort_msg("'%s' has no variable '%s'", function, name);
}

TEST_EACH(a_parameter_belongs_to_its_function, languages) {
    const IsaProgram *program =
        test_compile((TestKernel){.text = languages[_i].text, .path = languages[_i].path});
    const IsaSourceVariable *param = variable_in(program, "at", "i"),
                            *local = variable_in(program, "sum", "s");
    ck_assert_uint_eq(param->param_number, program->signature.is_shader ? 1 : 2);
    ck_assert_int_eq(param->type->scalar_kind, ISA_SIGNED);
    ck_assert_uint_eq(local->param_number, 0);
    ck_assert_str_eq(local->type->name, "float");
    ck_assert(!isa_scope_sees(&program->source, param->declared.scope, local->declared.scope));
}

TEST_TIMES(variables_have_their_scopes_and_whole_types, 2) {
    const IsaProgram *program = test_compile((TestKernel){
        .path = "k.cu",
        .optimize = _i,
        .text = "enum Color : unsigned char { RED, GREEN };\n"
                "typedef struct Node { Node *next; unsigned low : 3, high : 9; Color color; } Item;\n"
                "__global__ void k(const Item *list, int *out) {\n"
                "    __shared__ short tile[4][8];\n"
                "    for (unsigned n = 0; n < list->low; n++) {\n"
                "        long step = out[n];\n"
                "        tile[n][step] = list->next->color;\n"
                "    }\n"
                "    __syncthreads();\n"
                "    out[9] = tile[out[8]][1];\n"
                "}\n"});
    const IsaSourceVariable *list = variable_in(program, "k", "list"), *n = variable_in(program, "k", "n"),
                            *step = variable_in(program, "k", "step");
    ck_assert_uint_eq(list->param_number, 1);
    ck_assert_uint_eq(step->declared.line, 6);
    ck_assert(isa_scope_sees(&program->source, step->declared.scope, n->declared.scope));
    ck_assert(!isa_scope_sees(&program->source, n->declared.scope, step->declared.scope));
    ck_assert(!isa_scope_sees(&program->source, list->declared.scope, n->declared.scope));
    ck_assert_int_eq(n->type->scalar_kind, ISA_UNSIGNED);

    const IsaSourceType *item = list->type->target, *node = isa_source_bare(item);
    ck_assert_uint_eq(isa_source_qualifiers(item), ISA_CONST_TYPE);
    ck_assert_str_eq(item->target->name, "Item");
    ck_assert_ptr_eq(node->members[0].type->target, node);
    ck_assert_str_eq(node->members[2].name, "high");
    ck_assert_uint_eq(node->members[2].offset_bits, 67);
    ck_assert_uint_eq(node->members[2].size_bits, 9);
    ck_assert_str_eq(node->members[3].type->enumerators[1].name, "GREEN");

    const IsaSourceType *tile = variable_in(program, "", "tile")->type;
    ck_assert_uint_eq(tile->length, 4);
    ck_assert_uint_eq(tile->target->length, 8);
    ck_assert_str_eq(tile->target->target->name, "short");
}

TEST_TIMES(code_of_our_headers_lies_at_the_users_call, 2) {
    const IsaProgram *program = test_compile((TestKernel){
        .path = "k.cu",
        .optimize = _i,
        .text = "#include <cooperative_groups/reduce.h>\n"
                "namespace cg = cooperative_groups;\n"
                "__global__ void k(float *p) {\n"
                "    auto add = [&](float a, float b) { return a + b + p[40]; };\n"
                "    p[0] = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), 1.0f, add);\n"
                "}\n"});
    ck_assert_contains(stacks_of_loads(program), "[operator():4<k:5]");
    for (uint32_t pc = 0; pc < program->instr_count; pc++)
        ck_assert_uint_eq(program->instrs[pc].location.file, 0);
}

// %inner is its own parent, and %at its own caller; the last scope is a variable.
TEST(scopes_that_are_circular_or_of_the_wrong_kind_do_no_harm) {
    const IsaProgram *program = test_compile((TestKernel){
        .path = "k.spvasm",
        .text = "OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\n"
                "%d = OpExtInstImport \"OpenCL.DebugInfo.100\"\nOpMemoryModel Physical64 OpenCL\n"
                "OpEntryPoint Kernel %k \"k\"\n%name = OpString \"k.cl\"\n"
                "%void = OpTypeVoid\n%int = OpTypeInt 32 0\n%ptr = OpTypePointer CrossWorkgroup %int\n"
                "%fn = OpTypeFunction %void %ptr\n%one = OpConstant %int 1\n"
                "%file = OpExtInst %void %d DebugSource %name\n"
                "%inner = OpExtInst %void %d DebugLexicalBlock %file 1 1 %inner\n"
                "%v = OpExtInst %void %d DebugLocalVariable %name %inner %file 1 1 %inner None\n"
                "%at = OpExtInst %void %d DebugInlinedAt 2 %inner %at\n"
                "%k = OpFunction %void None %fn\n%p = OpFunctionParameter %ptr\n%1 = OpLabel\n"
                "%2 = OpExtInst %void %d DebugScope %inner %at\nOpLine %name 3 1\nOpStore %p %one\n"
                "%3 = OpExtInst %void %d DebugScope %v %at\nOpStore %p %one\nOpReturn\nOpFunctionEnd\n"});
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaCall *call = isa_call_at(&program->source, program->instrs[pc].location);
        while (call->caller)
            call = call->caller;
        ck_assert_str_eq(call->function, "k");
        ck_assert_uint_eq(program->instrs[pc].location.line, 3);
    }
}
