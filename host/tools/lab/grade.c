#include "host/tools/lab/grade.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "host/launch/plan/plan.h"
#include "host/report/findings.h"

typedef struct {
    const Lab *lab;
    Report *report;
    Grade *grade;
    Plan *solution, *submission;
    Plan *starter; // run only when a bound is missed
    uint32_t right_count, clean_count;
} Grading;

static Plan *load(const Grading *grading, const char *source, Error *error) {
    LaunchOptions *options = ARENA_NEW(&grading->report->arena, LaunchOptions, 1);
    *options = (LaunchOptions){.source = {.text = source, .option_name = "source"}, .budget = GRADE_BUDGET};
    return plan_load(lab_file(grading->lab, "grade.launch", &grading->report->arena), options, error);
}

static Plan *load_own(const Grading *grading, const char *name, Error *error) {
    return load(grading, lab_file(grading->lab, name, &grading->report->arena), error);
}

static bool is_kernel_file(const char *path) {
    return path_has_ending(path, ".cl") || path_has_ending(path, ".cu");
}

static bool check_file(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", path);
    if (!S_ISREG(status.st_mode) || !is_kernel_file(path))
        return error_set(error, "%s is not a .cl or .cu file", path);
    return status.st_size <= GRADE_MAX_SOURCE_BYTES ||
           error_set_as(error, ERROR_LIMIT, "%s is larger than the limit of %d bytes", path,
                        GRADE_MAX_SOURCE_BYTES);
}

// An #include could reach the solution, or a classmate's work.
static bool check_sources(const IsaProgram *program, Error *error) {
    for (uint32_t i = 1; i < program->file_count; i++) {
        if (is_kernel_file(program->files[i]))
            return error_set(error, "a submission is one file, but this one includes %s", program->files[i]);
    }
    return true;
}

// Empty where the submission left the solution's values in a parameter's buffer.
static void describe_difference(Text *text, const PlanStep *step, const PlanStep *wanted, uint32_t param) {
    const char *name = wanted->signature->params[param].name;
    const PlanBuffer *theirs = step->buffers[param], *ours = wanted->buffers[param];
    if (!ours)
        return;
    if (!theirs || theirs->array.size_bytes != ours->array.size_bytes) {
        text_format(text, "'%s' is not the starter's parameter", name);
        return;
    }
    Array got = ours->array;
    got.bytes = theirs->array.bytes;
    Difference difference = array_compare(&got, ours->array.bytes, wanted->tolerance);
    if (difference.count)
        difference_format(text, &difference, name, &got, ours->array.bytes);
}

static bool has_right_results(const Grading *grading, const PlanStep *step, const PlanStep *wanted) {
    Text text = {0};
    for (uint32_t i = 0; i < wanted->signature->param_count && !text.length; i++)
        describe_difference(&text, step, wanted, i);
    const char *difference = report_keep(grading->report, &text),
               **remark = &grading->grade->remarks[LAB_RESULTS];
    if (*difference && !*remark)
        *remark = arena_format(&grading->report->arena, "in '%s', %s", wanted->name, difference);
    return !*difference;
}

static void note_findings(const Grading *grading, const PlanStep *step) {
    Report *report = grading->report;
    Grade *grade = grading->grade;
    size_t length_before = report->text.length;
    LIST_EACH (finding, step->outcome.result.findings.list) {
        if (!report_is_new_finding(report, finding))
            continue;
        if (report->text.length == length_before)
            report_format(report, "%sIn the grader's launch '%s':\n", length_before ? "\n" : "", step->name);
        report_listed_finding(report, &step->outcome.result.findings, finding, &step->launch.grid);
        if (grade->remarks[LAB_FINDINGS])
            continue;
        grade->remarks[LAB_FINDINGS] = report_words(
            report, "%s on line %u", finding_kind_names[finding->kind], finding->site.location.line);
        grade->next = report_words(report, "%s", finding->advice);
    }
}

// False if the submission could not be run. A hang ends the launches.
static bool run_launches(Grading *grading, Error *error, bool *is_lab_at_fault) {
    for (uint32_t i = 0; i < grading->solution->steps.count; i++) {
        PlanStep *wanted = grading->solution->steps.items[i], *step = grading->submission->steps.items[i];
        *is_lab_at_fault = !plan_run_step(grading->solution, wanted, NULL, error);
        if (*is_lab_at_fault || !plan_run_step(grading->submission, step, NULL, error) ||
            !check_sources(step->outcome.program, error))
            return false;
        note_findings(grading, step);
        if (!step->outcome.result.is_complete) {
            grading->grade->next = "Make it finish: the grader stopped it, and its budget cannot be raised.";
            break;
        }
        bool is_right = has_right_results(grading, step, wanted);
        grading->right_count += is_right;
        // A kernel that does nothing has no findings either.
        grading->clean_count += is_right && !step->outcome.result.findings.list.count;
    }
    return true;
}

// Remarks on every bound. Returns whether all hold.
static bool review_bounds(const Grading *grading) {
    Text text = {0};
    bool all_hold = true;
    LIST_EACH (step, grading->submission->steps) {
        LIST_EACH (bound, (*step)->bounds) {
            double value = plan_bound_value(*step, bound);
            bool holds = plan_bound_holds(bound, value);
            text_format(&text, "%s%s %s: it is %.10g in '%s'", text.length ? "\n" : "",
                        holds ? "met" : "missed", bound->origin.text, round(100 * value) / 100,
                        (*step)->name);
            all_hold &= holds;
        }
    }
    grading->grade->remarks[LAB_MEASURE] = report_keep(grading->report, &text);
    return all_hold;
}

// How far a figure has come from the starter's towards a bound that it misses, by ratios: each halving of a
// cost counts the same. Adding 1 allows for figures of 0.
static double share_of_the_way(const PlanBound *bound, double start, double value) {
    if (plan_bound_holds(bound, start))
        return 0;
    return fmax((log1p(start) - log1p(value)) / (log1p(start) - log1p(bound->limit)), 0);
}

// The bound that is furthest off decides, so moving a cost elsewhere earns nothing.
static double least_share(const Grading *grading) {
    double least = 1;
    for (uint32_t i = 0; i < grading->submission->steps.count; i++) {
        const PlanStep *step = grading->submission->steps.items[i], *start = grading->starter->steps.items[i];
        LIST_EACH (bound, step->bounds) {
            double value = plan_bound_value(step, bound);
            if (!plan_bound_holds(bound, value))
                least = fmin(least, share_of_the_way(bound, plan_bound_value(start, bound), value));
        }
    }
    return least;
}

static bool judge_measure(Grading *grading, Error *error) {
    Grade *grade = grading->grade;
    unsigned most = grade->marks[LAB_MEASURE] = grading->lab->marks[LAB_MEASURE];
    if (review_bounds(grading))
        return true;
    grading->starter = load_own(grading, "starter.cl", error);
    if (!grading->starter || !plan_run(grading->starter, NULL, error))
        return false;
    grade->marks[LAB_MEASURE] = (unsigned)fmin(most * least_share(grading), most - 1);
    grade->next = grading->lab->advice;
    return true;
}

static bool award_marks(Grading *grading, Error *error) {
    const Lab *lab = grading->lab;
    Grade *grade = grading->grade;
    uint32_t count = grading->solution->steps.count;
    grade->marks[LAB_RESULTS] = lab->marks[LAB_RESULTS] * grading->right_count / count;
    grade->marks[LAB_FINDINGS] = lab->marks[LAB_FINDINGS] * grading->clean_count / count;
    if (!grade->remarks[LAB_RESULTS])
        grade->remarks[LAB_RESULTS] =
            report_words(grading->report, "right in %u of %u launches", grading->right_count, count);
    if (!grade->remarks[LAB_FINDINGS])
        grade->remarks[LAB_FINDINGS] =
            grading->right_count == count ? "none" : "none, but they count only where the results are right";
    if (grading->clean_count == count)
        return !lab->marks[LAB_MEASURE] || judge_measure(grading, error);
    grade->remarks[LAB_MEASURE] = "counts once the results are right and nothing is found";
    if (!lab->marks[LAB_MEASURE])
        grade->next = lab->advice;
    else if (!grade->next)
        grade->next = "Get the results right first: grading uses other sizes and inputs than run.launch.";
    return true;
}

static void award_nothing(const Grading *grading, const char *next) {
    for (LabPart part = 0; part < LAB_PART_COUNT; part++)
        grading->grade->remarks[part] = "it could not be run";
    grading->grade->next = arena_string(&grading->report->arena, next);
}

// A line of grade.launch means nothing to a student, who has no copy of it.
static const char *without_place(const Grading *grading, const char *message) {
    size_t length = strlen(grading->solution->path);
    const char *end =
        strncmp(message, grading->solution->path, length) ? NULL : strstr(message + length, ": ");
    return end ? end + strlen(": ") : message;
}

static bool grade_against_solution(Grading *grading, const char *path, Error *error) {
    const char *kernel = lab_submission(path, &grading->report->arena, error);
    if (!kernel || !check_file(kernel, error)) {
        award_nothing(grading, error->message);
        return true;
    }
    grading->report->has_cuda_terms = path_has_ending(kernel, ".cu");
    bool is_lab_at_fault = false;
    if ((grading->submission = load(grading, kernel, error)) &&
        run_launches(grading, error, &is_lab_at_fault))
        return award_marks(grading, error);
    award_nothing(grading, "Make it compile and run, keeping the starter's kernel name and parameters.");
    report_format(grading->report, "%s\n", without_place(grading, error->message));
    return !is_lab_at_fault;
}

static bool check_measure(const Grading *grading, Error *error) {
    bool has_bounds = false;
    LIST_EACH (step, grading->solution->steps)
        has_bounds |= (*step)->bounds.count > 0;
    return has_bounds == (grading->lab->marks[LAB_MEASURE] > 0) ||
           error_set(error, "%s has %s, but lab.ini gives the measure %u marks", grading->solution->path,
                     has_bounds ? "bounds" : "no bound", grading->lab->marks[LAB_MEASURE]);
}

bool grade_submission(const Lab *lab, const char *path, Report *report, Grade *grade, Error *error) {
    Grading grading = {.lab = lab, .report = report, .grade = grade};
    *grade = (Grade){0};
    grading.solution = load_own(&grading, "solution.cl", error);
    bool is_graded =
        grading.solution && check_measure(&grading, error) && grade_against_solution(&grading, path, error);
    grade->details = report_keep(report, &report->text);
    plan_destroy(grading.solution);
    plan_destroy(grading.submission);
    plan_destroy(grading.starter);
    return is_graded;
}

unsigned grade_total(const Grade *grade) {
    return grade->marks[LAB_RESULTS] + grade->marks[LAB_FINDINGS] + grade->marks[LAB_MEASURE];
}
