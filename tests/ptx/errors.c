// Malformed PTX gets a message with its line.
#include "base/text.h"
#include "tests/support/kernel.h"

#define HEAD ".version 8.0\n.target sm_80\n.address_size 64\n"
// The statement is on line 6.
#define KERNEL(statement) \
    HEAD ".entry k(.param .u32 n) {\n.reg .b32 %r<4>; .reg .b64 w; .reg .pred p;\n" statement "\n}\n"

static const struct {
    const char *text, *message;
} faults[] = {
    {"", "k.ptx:1: expected '.version', with which PTX starts, but the text ends"},
    {".version 8.0\n.target sm_80\n.address_size 32\n", "k.ptx:3: only PTX with '.address_size 64'"},
    {HEAD "#include <x>\n", "k.ptx:4: a line for the C preprocessor"},
    {HEAD "/* open\n\n", "k.ptx:4: the comment has no end"},
    {HEAD ".file 1 \"open\n", "k.ptx:4: the string has no end"},
    {HEAD ".entry k() {\nret;\n", "k.ptx:5: the text ends within 'k', which starts on line 4"},
    {HEAD ".entry k() {}\n.entry k() {}\n", "k.ptx:5: 'k' is already declared, on line 4"},
    {HEAD ".entry k(.param .b8 x[40000]) {}\n", "line 4: a kernel's parameter takes from 1 to 32768 bytes"},
    {HEAD ".global .u33 x;\n", "k.ptx:4: '.u33' is no type"},
    {HEAD ".global .u32 x[2] = {1, 2, 3};\n", "k.ptx:4: 'x' has too many initial values"},
    {HEAD ".global .u32 x[65536][65536];\n", "k.ptx:4: 'x' is past the limit"},
    {HEAD ".shared .u32 x = 1;\n", "k.ptx:4: only .global and .const variables can have initial values"},
    {HEAD ".extern .func f();\n.entry k() { call f; }\n",
     "k.ptx:5: a call to 'f', which is declared but not defined"},
    {HEAD ".func f() {}\n.entry k() { call f, (1); }\n",
     "k.ptx:5: the call does not fit the declaration of 'f' on line 4"},
    {KERNEL("mov.u32 %r1, 1\nret;"), "k.ptx:6: expected ';', not 'ret'"},
    {KERNEL("mov.u32 %r1, 0f3F80;"), "k.ptx:6: '0f3F80' is no valid number"},
    {KERNEL("mov.u32 %r1, 99999999999999999999;"), "k.ptx:6: '99999999999999999999' is no valid number"},
    {KERNEL("mov.u32 %r1, 1 / 0;"), "k.ptx:6: a constant is divided by zero"},
    {KERNEL("mov.u32 %r1, `;"), "k.ptx:6: a stray '`'"},
    {KERNEL("mov.u32 %r1, %r4;"), "k.ptx:6: '%r4' is not declared"},
    {KERNEL("{ .reg .b32 x; } mov.u32 x, 1;"), "k.ptx:6: 'x' is not declared as a register"},
    {KERNEL("mov.u32 1, %r1;"), "k.ptx:6: the result of 'mov.u32' must go to a register"},
    {KERNEL("mov.u32 %r1, %tid;"), "k.ptx:6: '%tid' needs one of .x, .y and .z"},
    {KERNEL("mov.u32 %r1, %pm0;"), "k.ptx:6: the special register '%pm0' is not supported"},
    {KERNEL("add.u32 %r1, %r2;"), "k.ptx:6: 'add.u32' takes 3 operands, not 2"},
    {KERNEL("add.u64 w, w, %r1;"), "k.ptx:6: '%r1' is a .b32 register, where 'add.u64' takes a .u64"},
    {KERNEL("@%r1 ret;"), "k.ptx:6: '%r1' is a .b32 register, where 'ret' takes a .pred"},
    {KERNEL("add.rz.u32 %r1, %r1, 1;"), "k.ptx:6: the instruction 'add.rz.u32' is not supported with .rz"},
    {KERNEL("mul.u32 %r1, %r1, 2;"), "k.ptx:6: the instruction 'mul.u32' is not supported: it needs one of"},
    {KERNEL("ld.global.v2.u32 {%r1, %r2, %r3}, [w];"),
     "k.ptx:6: 'ld.global.v2.u32' takes a vector of 2 here, not of 3"},
    {KERNEL("ld.global.u32 %r1, w;"), "k.ptx:6: 'ld.global.u32' takes an address in brackets"},
    {KERNEL("ld.param.u32 %r1, [n+4];"), "k.ptx:6: 'ld.param.u32' reads outside 'n'"},
    {KERNEL("lop3.b32 %r1, %r1, %r1, %r1, %r2;"),
     "k.ptx:6: operand 5 of 'lop3.b32' must be a constant from 0 to 255"},
    {KERNEL("bra nowhere;"), "k.ptx:6: 'nowhere' is no label of this function"},
    {KERNEL("wgmma.fence.sync.aligned;"), "k.ptx:6: the instruction 'wgmma.fence.sync.aligned' is not"},
    {KERNEL("barrier.cluster.arrive;"), "k.ptx:6: the instruction 'barrier.cluster.arrive' is not supported"},
};

TEST_EACH(a_fault_is_named_with_its_line, faults) {
    ck_assert_contains(test_compile_error((TestKernel){.text = faults[_i].text, .path = "k.ptx"}),
                       faults[_i].message);
}

static const struct {
    const char *start, *repeated, *message;
} floods[] = {
    {"", "{", "blocks nest deeper than the limit of 256"},
    {"mov.u32 x, ", "(", "brackets nest deeper than the limit of 256"},
    {"mov.u32 x, ", "[", "brackets nest deeper than the limit of 256"},
    {"mov", ".u32", "more than the limit of 32 modifiers"},
    {"", "x", "a word is longer than the limit of 65536 bytes"},
};

TEST_EACH(limits_are_stated, floods) {
    Text text = {0};
    text_format(&text, HEAD ".entry k() { %s", floods[_i].start);
    for (unsigned i = 0; i < 100000; i++)
        text_format(&text, "%s", floods[_i].repeated);
    ck_assert_contains(test_compile_error((TestKernel){.text = text.bytes, .path = "k.ptx"}),
                       floods[_i].message);
    text_release(&text);
}

TEST(faults_of_inline_assembly_have_the_statements_line) {
    const char *text = "__global__ void a(int *x) {\n asm(\"mov.u32 %0, 1 2;\" : \"=r\"(*x)); }\n"
                       "__global__ void b() {\n asm(\"back:\");\n asm(\"bra back;\"); }\n";
    ck_assert_contains(test_compile_error((TestKernel){.text = text, .path = "k.cu", .kernel = "a"}),
                       "k.cu:2: in inline PTX: expected ';', not '2'");
    ck_assert_contains(test_compile_error((TestKernel){.text = text, .path = "k.cu", .kernel = "b"}),
                       "k.cu:5: in inline PTX: 'back' is no label of this statement");
}
