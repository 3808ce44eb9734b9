// Findings name elements and members as the source does.
#include "tests/support/command.h"

#define CELLS "typedef struct { float x; struct { short a, b; } at[2]; } Cell;\n"
#define BLOCK \
    "#version 450\nlayout(local_size_x = 2) in;\nbuffer B { uint count; float scale; float values[]; } b;\n"

static const struct {
    const char *file, *text, *buffer, *said;
} cases[] = {
    {"k.cl", "kernel void k(global int *p) { local int tile[4][8]; tile[2][5] = get_local_id(0); *p = 0; }",
     "int[1]", "write to tile[2][5], in local 'tile' (32 elements)"},
    {"k.cl", "kernel void k(global int *p) { int m[2][3][4] = {0}; m[*p + 2][1][3] = 1; }", "int[1]",
     "m[2][1][3] is past the end"},
    {"k.cl", CELLS "kernel void k(global Cell *c) { c[2].at[1].b = 1; }", "float[6]",
     "2-byte write to c[2].at[1].b is past"},
    {"k.cl", CELLS "kernel void k(global Cell *c) { c[-1].x = 1; }", "float[6]",
     "write to c[-1].x is before"},
    {"k.cl", CELLS "kernel void k(global Cell *c) { c[-1].at[0].b = 1; }", "float[6]",
     "write to c[-1].at[0].b is before"},
    {"k.cl", CELLS "kernel void k(global Cell *c) { ((global char *)c)[25] = 1; }", "float[6]",
     "byte 1 of c[2] is past"},
    {"k.cl", CELLS "kernel void k(global Cell *c) { local Cell one; one.x = get_local_id(0); }", "float[6]",
     "write to one.x, in"},
    {"k.cl", "kernel void k(global float4 *v) { v[2] = 1; }", "float4[2]", "write to v[2] is past"},
    {"k.comp", BLOCK "void main() { b.values[2] = 1; }", "uint[4]",
     "b.values[2] is past the end of global 'b', which has 2 elements"},
    {"k.comp", BLOCK "void main() { b.scale = gl_LocalInvocationIndex; }", "uint[4]", "write to b.scale, in"},
};

TEST_EACH(a_finding_spells_the_element_as_the_source_does, cases) {
    TestCommand run = TEST_SIMT_RUN(test_write(cases[_i].file, cases[_i].text), "--global", "2", "--local",
                                    "2", "--arg", cases[_i].buffer, "--no-timing");
    ck_assert_contains(run.err, cases[_i].said);
}
