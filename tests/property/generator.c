// The frame of a random kernel: its types, functions, variables and results.
#include <stdlib.h>

#include "base/text.h"
#include "tests/property/writer.h"

static const char preamble[] = "#pragma OPENCL FP_CONTRACT OFF\n"
                               "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n"
                               "#define UNROLL _Pragma(\"unroll 2\")\n"
                               "constant short table[8] = {3, -1, 400, -32768, 0, 9, 32767, -77};\n"
                               "static int tame(double x) { return x > -2e9 && x < 2e9 ? (int)x : 1; }\n"
                               "static ulong bits_of(double x) { return x == x ? as_ulong(x) : 1; }";

void write_line(Writer *writer, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    test_defer(free, text.bytes);
    writer->depth -= text.bytes[0] == '}';
    LIST_PUSH(test_arena(), writer->kernel.lines, (Line){.text = text.bytes, .depth = writer->depth});
    writer->depth += text.bytes[text.length - 1] == '{';
}

void end_statement(Writer *writer, uint32_t first) {
    writer->kernel.lines.items[first].span = writer->kernel.lines.count - first;
}

static void add_place(Writer *writer, const char *pattern, Type type) {
    LIST_PUSH(test_arena(), writer->places, (Place){pattern, type});
}

// v0 and v1 are always uints, for the statements that need one.
static void declare_variables(Writer *writer, unsigned count) {
    static const unsigned widths[] = {1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 8};
    for (unsigned i = 0; i < count; i++) {
        Type type = {UINT, 1};
        if (i >= 2) {
            type.scalar = random_below(writer, SCALAR_COUNT);
            type.width = RANDOM_OF(writer, widths);
        }
        const char *start =
            i == 0 ? "x" : expand(writer, i % 3 ? "($N)($T(x))" : "($N)($T(n))", (Type){type.scalar, 1}, 0);
        write_line(writer, "%s v%u = %s; x = x * 747796405u + %u;", type_name(type), i, start, 2 * i + 1);
        add_place(writer, test_format("v%u", i), type);
    }
}

static void declare_aggregates(Writer *writer) {
    write_line(writer, "uint array[5] = {x, lid, 3, n};");
    write_line(writer, "Record records[2] = {r, {0}};");
    add_place(writer, "array[$i % 5]", (Type){UINT, 1});
    add_place(writer, "array[2]", (Type){UINT, 1});
    add_place(writer, "r.a", (Type){writer->record[0], 1});
    add_place(writer, "r.b[$i % 3]", (Type){writer->record[1], 1});
    add_place(writer, "r.c", (Type){writer->record[2], 2});
    add_place(writer, "records[$i % 2].a", (Type){writer->record[0], 1});
    add_place(writer, "records[1].b[0]", (Type){writer->record[1], 1});
}

static void write_function(Writer *writer) {
    writer->places.count = 0;
    write_line(writer, "static Record f%u(Record r, uint *p, uint x, uint lid, int n) {",
               writer->function_count);
    declare_variables(writer, 4);
    declare_aggregates(writer);
    add_place(writer, "(*p)", (Type){UINT, 1});
    write_statements(writer, (Flow){.can_return = true, .nesting_left = 2}, 3);
    write_line(writer, "*p += v0 ^ v1;");
    write_line(writer, "return r;");
    write_line(writer, "}");
    writer->function_count++;
}

static const char *hash_of(const char *value, Type type) {
    const char *cast = type.scalar >= FLOAT ? "bits_of" : "(ulong)";
    if (type.width == 1)
        return test_format("%s(%s)", cast, value);
    const char *hash = "0";
    for (unsigned i = 0; i < type.width; i++)
        hash = test_format("(%s) * 31 + %s(%s.s%u)", hash, cast, value, i);
    return hash;
}

// Adds every place to a cell of `out`, an indexed one at a random index.
static void write_results(Writer *writer) {
    for (uint32_t i = 0; i < writer->places.count; i++) {
        const Place *place = &writer->places.items[i];
        uint32_t first = writer->kernel.lines.count;
        write_line(writer, "out[gid * %d + %u] += %s;", OUT_PER_ITEM, i % OUT_PER_ITEM,
                   hash_of(expand(writer, place->pattern, place->type, 0), place->type));
        end_statement(writer, first);
    }
}

static void declare_kernel_memory(Writer *writer) {
    write_line(writer, "local uint shared[GROUP_SIZE], cells[2 * GROUP_SIZE], tally[2];");
    write_line(writer, "uint gid = get_global_id(0), lid = get_local_id(0), x = in[gid];");
    write_line(writer, "global uint *mine = own + gid * OWN_PER_ITEM;");
    write_line(writer, "Record r = {x, {lid, 2, n}, 5};");
    write_line(writer, "shared[lid] = x; cells[2 * lid] = lid; cells[2 * lid + 1] = n;");
    write_line(writer, "if (lid == 0) tally[0] = tally[1] = 0;");
    write_line(writer, "BARRIER;");
    add_place(writer, "mine[$i % OWN_PER_ITEM]", (Type){UINT, 1});
    add_place(writer, "mine[1]", (Type){UINT, 1});
    add_place(writer, "((global uchar *)mine)[$i % 16]", (Type){UCHAR, 1});
    add_place(writer, "((global ushort4 *)mine)[$i % 2]", (Type){USHORT, 4});
    add_place(writer, "cells[2 * lid + $i % 2]", (Type){UINT, 1});
    if (writer->is_opencl_2)
        add_place(writer, "(*($c ? (uint *)&v1 : $c ? (uint *)&mine[2] : (uint *)&cells[2 * lid]))",
                  (Type){UINT, 1});
}

// Work-items may return early only after the last barrier.
static void write_kernel(Writer *writer) {
    writer->places.count = 0;
    writer->is_kernel = true;
    write_line(writer, "kernel void k(global ulong *out, global uint *own, global uint *counters, "
                       "global const uint *in, int n) {");
    declare_kernel_memory(writer);
    declare_variables(writer, 8 + random_below(writer, 12));
    declare_aggregates(writer);
    write_statements(writer, (Flow){.is_uniform = true, .nesting_left = 3}, 6 + random_below(writer, 10));
    write_line(writer, "BARRIER; v1 += tally[lid & 1]; BARRIER;");
    write_results(writer);
    write_statements(writer, (Flow){.can_return = true, .nesting_left = 3}, 3);
    write_line(writer, "mine[3] += v0 + v1;");
    write_line(writer, "}");
}

RandomKernel random_kernel(uint64_t seed, bool is_for_pocl) {
    static const uint32_t group_sizes[] = {5, 32, 50, 64, MAX_GROUP_SIZE};
    Writer writer = {.random_state = hash_mix(seed, 1),
                     .has_gotos = !is_for_pocl,
                     .has_open_results = !is_for_pocl && seed % 3,
                     .is_opencl_2 = !is_for_pocl && seed % 2};
    writer.kernel.options = writer.is_opencl_2 ? "-w -cl-std=CL2.0" : "-w -cl-std=CL1.2";
    writer.kernel.group_size = RANDOM_OF(&writer, group_sizes);
    for (size_t i = 0; i < COUNT_OF(writer.record); i++)
        writer.record[i] = random_below(&writer, SCALAR_COUNT);
    write_line(&writer, "%s", preamble);
    write_line(&writer, "enum { GROUP_SIZE = %u, OWN_PER_ITEM = %d, IN_COUNT = %d };",
               writer.kernel.group_size, OWN_PER_ITEM, IN_COUNT);
    write_line(&writer, "typedef struct { %s a; %s b[3]; %s c; } Record;",
               type_name((Type){writer.record[0], 1}), type_name((Type){writer.record[1], 1}),
               type_name((Type){writer.record[2], 2}));
    for (unsigned count = random_below(&writer, 3); count > 0; count--)
        write_function(&writer);
    write_kernel(&writer);
    return writer.kernel;
}

const char *random_kernel_text(const RandomKernel *kernel) {
    Text text = {0};
    LIST_EACH (line, kernel->lines) {
        if (!line->is_removed)
            text_format(&text, "%*s%s\n", 4 * (int)line->depth, "", line->text);
    }
    test_defer(free, text.bytes);
    return text.bytes;
}
