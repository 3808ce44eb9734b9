// Every instruction, against what a real GPU gave. forms.txt says what its lines mean, and docs/ptx.md how
// the digests are confirmed.
#include <ctype.h>
#include <glob.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "frontend/ptx/lower.h"
#include "isa/semantics.h"
#include "tests/ptx/inputs.h"
#include "tests/support/kernel.h"

#define FORMS_PATH "tests/ptx/forms.txt"
enum { SHARDS = 8, GROUP_SIZE = 256, MAX_SHOWN = 4 };

// What one thread leaves: %d, %q, and the memory at %m.
typedef struct {
    uint64_t words[4];
} Results;

typedef struct {
    const char *text;
    PtxType result_types[2];
} Form;

typedef struct {
    uint32_t digest;
    uint64_t ulps;    // 0 for exact instructions
    double tolerance; // absolute
    const char *pattern;
    LIST(Form) forms;
} Line;

static void expand(Line *line, const char *text) {
    const char *open = strchr(text, '('), *close = open ? strchr(open, ')') : NULL;
    if (!close) {
        LIST_PUSH(test_arena(), line->forms, (Form){.text = text});
        return;
    }
    for (const char *choice = open + 1; choice < close; choice += strcspn(choice, " )") + 1) {
        int length = (int)strcspn(choice, " )");
        expand(line, test_format("%.*s%.*s%s", (int)(open - text), text,
                                 length == 1 && *choice == '-' ? 0 : length, choice, close + 1));
    }
}

static Line read_line(const char *text) {
    Line line = {0};
    char *rest;
    line.digest = (uint32_t)strtoul(text, &rest, 16);
    if (rest[1] == '~')
        line.ulps = strtoull(rest + 2, &rest, 10);
    if (*rest == ',')
        line.tolerance = ldexp(1, -(int)strtol(rest + 1, &rest, 10));
    line.pattern = rest + 1;
    expand(&line, line.pattern);
    return line;
}

// The nth type in the form's first word, counted from 1.
static const char *nth_type(const char *text, int number) {
    char *rest = test_format("%.*s", (int)strcspn(text, " "), text);
    for (const char *word; (word = strsep(&rest, "."));) {
        if (ptx_type_named(word) && !--number)
            return word;
    }
    ck_abort_msg("an operand has no type in: %s", text);
    return NULL;
}

static void add_register(Text *before, Text *after, Form *form, char name, const char *kind) {
    PtxType type = ptx_type_named(kind) ? ptx_type_named(kind) : PTX_U32;
    const char *bits = test_format("b%u", MAX(ptx_bits(type), 16)),
               *stored = type == PTX_PRED ? "t" : test_format("%%%c", name);
    text_format(before, "  .reg .%s %%%c;\n", type == PTX_PRED ? "pred" : bits, name);
    if (strchr("dq", name)) {
        form->result_types[name == 'q'] = type;
        if (type == PTX_PRED)
            text_format(after, "  selp.b16 t, 1, 0, %%%c;\n", name);
        text_format(after, "  st.global.%s [%%m+%d], %s;\n", bits, name == 'q' ? -8 : -16, stored);
        return;
    }
    text_format(before, "  ld.global.%s %s, [in+%zu];\n", bits, stored,
                input_offset(kind, name == 'e' ? 3U : (unsigned)(name - 'a')));
    if (type == PTX_PRED)
        text_format(before, "  setp.ne.b16 %%%c, t, 0;\n", name);
}

static void write_kernel(Text *module, Form *form, uint32_t number) {
    Text before = {0}, body = {0}, after = {0};
    bool is_declared[128] = {false};
    for (const char *at = form->text; *at; at++) {
        bool is_bracket = strchr("[]", *at) && at[1] == *at;
        text_append(&body, !is_bracket ? at : *at == '[' ? "(" : ")", 1);
        at += is_bracket;
        if (at == form->text || at[-1] != '%' || !strchr("abcedq", *at) || isalpha((unsigned char)at[1]))
            continue;
        char name = *at;
        int length = at[1] == ':' ? (int)strspn(at + 2, "abcdefghijklmnopqrstuvwxyz0123456789") : 0;
        const char *kind = length ? test_format("%.*s", length, at + 2) : "1";
        at += length ? length + 1 : 0;
        if (!is_declared[(int)name])
            add_register(&before, &after, form, name,
                         isdigit((unsigned char)*kind) ? nth_type(form->text, *kind - '0') : kind);
        is_declared[(int)name] = true;
    }
    text_format(module,
                ".visible .entry k%u(.param .u64 inputs, .param .u64 results) {\n"
                "  .shared .align 4096 .b8 tile[4096]; .local .align 16 .b8 own[16];\n"
                "  .reg .b64 in, %%m, %%l; .reg .b32 i, %%s; .reg .b16 t;\n"
                "  mov.u32 i, %%tid.x; mov.u32 %%s, tile; mad.lo.u32 %%s, i, 16, %%s; mov.u64 %%l, own;\n"
                "  .reg .b32 block; mov.u32 block, %%ctaid.x; mad.lo.u32 i, block, %d, i;\n"
                "  ld.param.u64 in, [inputs]; mad.wide.u32 in, i, 8, in;\n"
                "  ld.param.u64 %%m, [results]; mad.wide.u32 %%m, i, 32, %%m; add.u64 %%m, %%m, 16;\n"
                "%s  %s;\n%s}\n",
                number, GROUP_SIZE, text_string(&before), text_string(&body), text_string(&after));
    text_release(&before);
    text_release(&body);
    text_release(&after);
}

static const char *write_module(Line *line) {
    Text module = {0};
    text_format(&module,
                ".version 8.8\n.target sm_90\n.address_size 64\n.global .u64 table[2] = {0x123456789, -2};\n"
                ".global .align 128 .b8 spare[128];\n"
                ".func (.reg .b32 least) smaller(.reg .b32 x, .reg .b32 y) { min.s32 least, x, y; ret; }\n"
                ".func (.param .b32 y) twice(.param .b32 x) {\n"
                "  .reg .b32 r; ld.param.b32 r, [x]; add.s32 r, r, r; st.param.b32 [y], r; ret;\n}\n");
    for (uint32_t i = 0; i < line->forms.count; i++)
        write_kernel(&module, &line->forms.items[i], i);
    const char *text = test_format("%s", text_string(&module));
    text_release(&module);
    return text;
}

static unsigned element_bits(PtxType type) {
    return ptx_bits(type) / ptx_types[type].count;
}

static double number_of(uint64_t bits, PtxType type) {
    if (type == PTX_F64)
        return isa_unpack_F64((uint32_t)bits, (uint32_t)(bits >> 32));
    return type == PTX_F32 || ptx_types[type].kind == ISA_BFLOAT
               ? isa_unpack_F32((uint32_t)bits << (32 - element_bits(type)), 0)
               : isa_from_f16((uint32_t)bits);
}

static void unify_nans(Results *results, const Form *form) {
    for (unsigned i = 0; i < 2 * INPUT_CASES; i++) {
        PtxType type = form->result_types[i % 2];
        uint64_t *word = &results[i / 2].words[i % 2];
        for (unsigned at = 0; ptx_is_float(type) && at < ptx_bits(type); at += element_bits(type))
            *word |= isnan(number_of(*word >> at, type)) ? low_bits(element_bits(type)) << at : 0;
    }
}

static Results *run_form(FrontendModule *module, const Line *line, uint32_t index, bool optimize) {
    Results *results = ARENA_NEW(test_arena(), Results, INPUT_CASES);
    FrontendTarget target = {
        .optimize = optimize, .max_registers = 64, .max_warps_per_group = 32, .warp_size = optimize ? 32 : 0};
    ExecLaunch launch =
        test_launch(test_compile_for(module, test_format("k%u", index), &target), INPUT_CASES, GROUP_SIZE,
                    TEST_ARGS({.bytes = input_table(), .size_bytes = input_table_bytes()},
                              {.bytes = results, .size_bytes = INPUT_CASES * sizeof *results}));
    LIST_EACH (finding, test_run(&launch)->findings.list)
        ck_assert_msg(finding->kind == FINDING_DIVIDE_BY_ZERO, "%s: %s", line->forms.items[index].text,
                      finding->message);
    unify_nans(results, &line->forms.items[index]);
    return results;
}

static bool are_close(const Line *line, PtxType type, const Results *ours, const Results *real) {
    if (!line->ulps)
        return memcmp(ours, real, sizeof *ours) == 0;
    for (unsigned at = 0; at < ptx_bits(type); at += element_bits(type)) {
        uint64_t x = *ours->words >> at & low_bits(element_bits(type)),
                 y = *real->words >> at & low_bits(element_bits(type));
        bool is_near = line->tolerance && fabs(number_of(x, type) - number_of(y, type)) <= line->tolerance;
        if (MAX(x, y) - MIN(x, y) > line->ulps && !is_near)
            return false;
    }
    return true;
}

// Returns how many threads differ, and shows the first few.
static unsigned compare_with_gpu(const Line *line, const Form *form, const Results *ours, Results *real) {
    unsigned count = 0;
    unify_nans(real, form);
    for (unsigned i = 0; i < INPUT_CASES; i++) {
        if (are_close(line, form->result_types[0], &ours[i], &real[i]) || count++ >= MAX_SHOWN)
            continue;
        printf("%s: thread %u:", form->text, i);
        for (unsigned word = 0; word < COUNT_OF(ours->words); word++) {
            if (ours[i].words[word] != real[i].words[word])
                printf(" word %u is %" PRIx64 ", the GPU's %" PRIx64, word, ours[i].words[word],
                       real[i].words[word]);
        }
        printf("\n");
    }
    return count;
}

static void write_file(const char *path, const void *bytes, size_t size_bytes) {
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(bytes, 1, size_bytes, file) == size_bytes && !fclose(file),
                  "cannot write %s", path);
}

// Leaves the module and its inputs in the folder, and returns the GPU's results if they are there.
static Results *exchange_with_gpu(const char *folder, const Line *line, const char *module) {
    const char *stem = test_format("%s/%08" PRIx32, folder, (uint32_t)ptx_hash_name(module, 0)),
               *path = test_format("%s.ptx.out", stem);
    write_file(test_format("%s.ptx", stem), module, strlen(module));
    write_file(test_format("%s/inputs", folder), input_table(), input_table_bytes());
    size_t size_bytes = 0;
    const char *bytes = access(path, R_OK) == 0 ? test_read(path, &size_bytes) : NULL;
    ck_assert(!bytes || size_bytes == sizeof(Results) * INPUT_CASES * line->forms.count);
    return bytes ? arena_copy(test_arena(), bytes, size_bytes, 1) : NULL;
}

static bool check_line(Line *line) {
    const char *text = write_module(line), *folder = getenv("SIMT_TEST_PTX_FOLDER");
    Results *real = folder ? exchange_with_gpu(folder, line, text) : NULL;
    FrontendModule *module = test_load((TestKernel){.text = text, .path = "forms.ptx"});
    uint64_t digest = 0;
    unsigned wrong_count = 0;
    for (uint32_t i = 0; i < line->forms.count; i++) {
        const Results *ours = run_form(module, line, i, false);
        ck_assert_msg(memcmp(ours, run_form(module, line, i, true), INPUT_CASES * sizeof *ours) == 0,
                      "the two builds differ for %s", line->forms.items[i].text);
        wrong_count +=
            real ? compare_with_gpu(line, &line->forms.items[i], ours, real + (size_t)i * INPUT_CASES) : 0;
        for (unsigned word = 0; word < 4 * INPUT_CASES; word++)
            digest = hash_mix(digest, ours[word / 4].words[word % 4]);
    }
    if ((uint32_t)digest != line->digest || wrong_count)
        printf("%s %08" PRIx32 " %s\n",
               !real         ? "unconfirmed"
               : wrong_count ? "wrong"
                             : "confirmed",
               (uint32_t)digest, line->pattern);
    (void)fflush(stdout);
    return (uint32_t)digest == line->digest && !wrong_count;
}

TEST_TIMES(every_form_gives_the_gpus_values, SHARDS) {
    char *rest = test_format("%s", test_read(FORMS_PATH, NULL));
    unsigned count = 0, wrong_count = 0;
    for (const char *text; (text = strsep(&rest, "\n"));) {
        if (!*text || *text == '#' || count++ % SHARDS != (unsigned)_i)
            continue;
        Line line = read_line(text);
        wrong_count += !check_line(&line);
    }
    ck_assert_uint_gt(count, SHARDS);
    ck_assert_msg(!wrong_count, "%u lines of " FORMS_PATH " have other digests", wrong_count);
}

// As the start of an opcode.
static bool is_named_in(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++) {
        if (at > text && strchr(" \n\"", at[-1]) && strchr(" .;\"", at[strlen(name)]))
            return true;
    }
    return false;
}

// Matrices and textures have digests of their own, those of wmma by way of <mma.h>. A trap leaves no results.
TEST(every_instruction_that_is_taken_has_a_test) {
    static const char *const others[] = {"tests/matrix/kernels/*.cu", "tests/textures/*/*.cu",
                                         "tests/ptx/kernels/programs.ptx"};
    Text all = {0};
    char *rest = test_format("%s", test_read(FORMS_PATH, NULL));
    for (const char *text; (text = strsep(&rest, "\n"));) {
        Line line = *text && *text != '#' ? read_line(text) : (Line){0};
        LIST_EACH (form, line.forms)
            text_format(&all, "\n%s;", form->text);
    }
    glob_t files = {0};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        (void)glob(others[i], i ? GLOB_APPEND : 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        text_format(&all, "\n%s", test_read(files.gl_pathv[i], NULL));
    globfree(&files);
    const char *missing = "";
    for (size_t i = 0; ptx_tables[i]; i++) {
        for (const PtxRow *row = ptx_tables[i]; row->name; row++) {
            if (row->lower && ptx_tables[i] != ptx_wmma_rows && !is_named_in(text_string(&all), row->name))
                missing = test_format("%s %s", missing, row->name);
        }
    }
    text_release(&all);
    ck_assert_msg(!*missing, "these have no form in " FORMS_PATH ":%s", missing);
}
