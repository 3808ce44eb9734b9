// Each annotated kernel gives exactly its findings, on any number of threads and under any schedule.
#include <stdio.h>

#include "tests/check/cases.h"

static const CaseFile files[] = {
    {"tests/check/kernels/accesses.cl", ""},
    {"tests/check/kernels/barriers.cl", ""},
    {"tests/check/kernels/group_copies.cl", ""},
    {"tests/check/kernels/hand_offs.cl", ""},
    {"tests/check/kernels/hand_offs.cu", ""},
    {"tests/check/kernels/hangs.cl", ""},
    {"tests/check/kernels/races.cl", ""},
    {"tests/check/kernels/unset.cl", ""},
    {"tests/check/kernels/copies.cl", ""},
    {"tests/check/kernels/copies.cu", ""},
    {"tests/check/kernels/values.cu", ""},
    {"tests/check/kernels/subscripts.cl", ""},
    {"tests/check/kernels/algorithms.cl", ""},
    {"tests/check/kernels/memory_model.cl", "-cl-std=CL2.0"},
    {"tests/check/kernels/sub_groups.cl", "-cl-std=CL2.0"},
};

static bool has_line(const char *findings, const char *start, const char *phrase) {
    for (const char *line = findings; *line; line = case_line(line, 2)) {
        if (strncmp(line, start, strlen(start)) == 0 &&
            memmem(line, strcspn(line, "\n"), phrase, strlen(phrase)))
            return true;
    }
    return false;
}

// `mark` is the text after a "! ".
static bool is_found(const char *findings, uint32_t line, const char *mark, bool needs_phrase) {
    int kind_length = (int)strcspn(mark, "\"!\n");
    const char *phrase = mark[kind_length] == '"' && needs_phrase ? mark + kind_length + 1 : "";
    kind_length -= mark[kind_length - 1] == ' ';
    return has_line(findings, test_format("%u: %.*s,", line, kind_length, mark),
                    test_format("%.*s", (int)strcspn(phrase, "\""), phrase));
}

static bool meets_marks(const char *text, const Case *kernel_case, const Findings *findings,
                        bool needs_phrases) {
    const char *described = case_describe(findings);
    uint32_t mark_count = 0;
    text = case_line(text, kernel_case->first_line);
    for (uint32_t line = kernel_case->first_line; line < kernel_case->end_line && *text; line++) {
        const char *end = case_line(text, 2), *mark = strstr(text, "// ");
        for (; mark && (mark = strstr(mark + 1, " ! ")) && mark < end; mark_count++) {
            if (!is_found(described, line, mark + strlen(" ! "), needs_phrases))
                return false;
        }
        text = end;
    }
    return mark_count == findings->list.count;
}

// Empty when all is well.
static const char *complaint_about(const char *text, const Case *kernel_case, Pool *threads) {
    enum { SEED_COUNT = 4 };
    const char *name = kernel_case->program->signature.name;
    ExecLaunch launch = case_launch(kernel_case);
    const Findings *first = case_check(&launch);
    if (!meets_marks(text, kernel_case, first, true))
        return test_format("%s found:\n%s", name, case_describe(first));
    for (uint64_t seed = 0; seed <= SEED_COUNT; seed++) {
        launch = case_launch(kernel_case);
        launch.pool = threads;
        launch.seed = seed;
        const Findings *again = case_check(&launch);
        if (seed ? !meets_marks(text, kernel_case, again, false)
                 : strcmp(case_describe(first), case_describe(again)) != 0)
            return test_format("%s, with threads and seed %u, found:\n%s", name, (unsigned)seed,
                               case_describe(again));
    }
    return "";
}

TEST_EACH(kernels_give_exactly_their_findings, files) {
    const char *text = test_read(files[_i].path, NULL), *complaints = "";
    CaseList cases = cases_compile(files[_i], text);
    Pool *threads = test_pool(3);
    LIST_EACH (kernel_case, cases)
        complaints = test_format("%s%s", complaints, complaint_about(text, kernel_case, threads));
    ck_assert_uint_gt(cases.count, 0);
    (void)fputs(complaints, stderr);
    ck_assert_msg(!*complaints, "unexpected findings in %s", files[_i].path);
}
