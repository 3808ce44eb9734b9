#include "host/tools/run/console.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/stopwatch.h"
#include "base/thread.h"
#include "host/report/findings.h"

enum { BAR_WIDTH = 30, REDRAW_NANOSECONDS = 200000000, GRACE_MICROSECONDS = 500000 };
static const double quiet_seconds = 0.7, patient_seconds = 1;
static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static ExecProgress progress;
static atomic_int caught_signal;
static _Atomic double interrupted_seconds;
static int output_errno;

typedef struct {
    pthread_t thread;
    sem_t finished;
    double group_count;
    bool has_bar;

    // For findings that are printed before the run ends; no steps where none are.
    PlanStep *const *steps;
    atomic_uint steps_done;
    uint32_t steps_told;
    pthread_mutex_t lock; // for these, and for standard error
    Report told;
    bool is_drawn;
} Display;

static void handle(int signal_number, void (*handler)(int), int flags) {
    struct sigaction before;
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(signal_number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | flags},
                  NULL);
}

static void end_if_overdue(int timer_signal) {
    (void)timer_signal;
    if (clock_seconds() - interrupted_seconds >= GRACE_MICROSECONDS * 1e-6)
        (void)raise(caught_signal);
}

// Some work never looks for a cancellation, such as filling a large buffer, so it gets only a while longer.
// The timer counts this process's CPU time. So it stands still during a compiler's run, when there are
// temporary files.
static void note_interrupt(int signal_number) {
    caught_signal = signal_number;
    progress.is_cancelled = true;
    interrupted_seconds = clock_seconds();
    handle(SIGPROF, end_if_overdue, 0);
    struct itimerval timer = {.it_value.tv_usec = GRACE_MICROSECONDS,
                              .it_interval.tv_usec = GRACE_MICROSECONDS / 8};
    (void)setitimer(ITIMER_PROF, &timer, NULL);
}

void console_start(void) {
    (void)setlocale(LC_CTYPE, "");
    file_let_writes_fail();
}

void console_print_text(FILE *stream, const Text *text) {
    bool is_written =
        fwrite(text_string(text), 1, text->length, stream) == text->length && fflush(stream) == 0;
    if (!is_written && stream == stdout)
        output_errno = errno;
}

void console_print(FILE *stream, Report *report) {
    console_print_text(stream, &report->text);
    report_release(report);
}

bool console_finish(Error *error) {
    return !output_errno ||
           error_set_as(error, ERROR_SYSTEM, "cannot write to standard output: %s", strerror(output_errno));
}

void console_defer_interrupts(void) {
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        handle(interrupts[i], note_interrupt, SA_RESETHAND);
}

bool console_resume_interrupts(Error *error) {
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        handle(interrupts[i], SIG_DFL, 0);
    return !caught_signal || error_set(error, "interrupted");
}

void console_deliver_interrupt(void) {
    if (caught_signal)
        (void)raise(caught_signal);
}

static bool has_finished(Display *display) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += REDRAW_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    return sem_timedwait(&display->finished, &until) == 0;
}

static void erase_bar(Display *display) {
    if (display->is_drawn)
        (void)fprintf(stderr, "\r%*s\r", 2 * BAR_WIDTH, "");
    display->is_drawn = false;
}

static void draw_bar(Display *display, double seconds) {
    double share = (double)progress.groups_done / display->group_count;
    Report line = report_for(stderr);
    report_format(&line, "\rsimulating ");
    report_bar(&line, TONE_ACCENT, share, BAR_WIDTH);
    report_format(&line, " %3.0f%% %4.0f s", 100 * share, seconds);
    Cleanup locked;
    thread_lock(&display->lock, &locked);
    console_print(stderr, &line);
    display->is_drawn = true;
    cleanup_run(&locked);
}

static void tell_finding(Display *display, const PlanStep *step, const Finding *finding) {
    Cleanup locked;
    thread_lock(&display->lock, &locked);
    if (!finding_is_suppressed(finding, &step->suppressions) &&
        report_is_new_finding(&display->told, finding)) {
        Report line = report_for(stderr);
        line.has_cuda_terms = step->source->language->has_cuda_terms;
        report_finding_so_far(&line, finding);
        erase_bar(display);
        console_print(stderr, &line);
    }
    cleanup_run(&locked);
}

static void on_finding(void *context, const Finding *finding) {
    Display *display = context;
    tell_finding(display, display->steps[display->steps_done], finding);
}

static void tell_finished_steps(Display *display) {
    for (; display->steps && display->steps_told < display->steps_done; display->steps_told++) {
        const PlanStep *step = display->steps[display->steps_told];
        LIST_EACH (finding, step->outcome.result.findings.list)
            tell_finding(display, step, finding);
    }
}

static void *keep_display(void *context) {
    Display *display = context;
    for (Stopwatch start = stopwatch_start(); !has_finished(display);) {
        double seconds = clock_seconds() - start.wall_seconds;
        if (stopwatch_seconds(start) >= patient_seconds)
            tell_finished_steps(display);
        if (seconds >= quiet_seconds && display->has_bar)
            draw_bar(display, seconds);
    }
    return NULL;
}

bool console_run_steps(Plan *plan, unsigned shown, Error *error) {
    Display display = {.has_bar = shown & CONSOLE_PROGRESS && isatty(STDERR_FILENO),
                       .steps = shown & CONSOLE_FINDINGS ? plan->steps.items : NULL,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    LIST_EACH (step, plan->steps) {
        const Launch *launch = &(*step)->launch;
        display.group_count += (double)exec_group_count(&launch->grid) * launch_pass_count(&launch->settings);
    }
    progress.groups_done = 0;
    progress.on_finding = display.steps ? on_finding : NULL;
    progress.context = &display;
    sem_init(&display.finished, 0, 0);
    bool has_thread = (display.has_bar || (display.steps && plan->steps.count > 1)) &&
                      thread_start(&display.thread, keep_display, &display);
    console_defer_interrupts();
    bool has_run = true;
    for (uint32_t i = 0; has_run && i < plan->steps.count; display.steps_done = ++i)
        has_run = plan_run_range(plan, i, i + 1, &progress, error);
    sem_post(&display.finished);
    if (has_thread)
        pthread_join(display.thread, NULL);
    if (caught_signal)
        tell_finished_steps(&display);
    erase_bar(&display);
    progress.on_finding = NULL;
    progress.context = NULL;
    report_release(&display.told);
    sem_destroy(&display.finished);
    return console_resume_interrupts(error) && has_run;
}
