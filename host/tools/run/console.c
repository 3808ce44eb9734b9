#include "host/tools/run/console.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/clock.h"
#include "base/file.h"

enum { BAR_WIDTH = 30, REDRAW_NANOSECONDS = 200000000 };
static const double quiet_seconds = 0.7;
static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static ExecProgress progress;
static atomic_int caught_signal;
static int output_errno;

typedef struct {
    pthread_t thread;
    sem_t finished;
    double group_count;
} Bar;

static void note_interrupt(int signal_number) {
    caught_signal = signal_number;
    progress.is_cancelled = true;
}

static void handle(int signal_number, void (*handler)(int), int flags) {
    struct sigaction before;
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(signal_number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | flags},
                  NULL);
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

static bool has_finished(Bar *bar) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += REDRAW_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    return sem_timedwait(&bar->finished, &until) == 0;
}

static void *draw_bar(void *context) {
    Bar *bar = context;
    bool is_drawn = false;
    for (double start = clock_seconds(); !has_finished(bar);) {
        double share = (double)progress.groups_done / bar->group_count, seconds = clock_seconds() - start;
        if (seconds < quiet_seconds)
            continue;
        Report line = report_for(stderr);
        report_format(&line, "\rsimulating ");
        report_bar(&line, TONE_ACCENT, share, BAR_WIDTH);
        report_format(&line, " %3.0f%% %4.0f s", 100 * share, seconds);
        console_print(stderr, &line);
        is_drawn = true;
    }
    if (is_drawn)
        (void)fprintf(stderr, "\r%*s\r", 2 * BAR_WIDTH, "");
    return NULL;
}

bool console_run_steps(Plan *plan, uint32_t first, uint32_t end, bool shows_progress, Error *error) {
    Bar bar = {0};
    for (uint32_t i = first; i < end; i++) {
        const Launch *launch = &plan->steps.items[i]->launch;
        bar.group_count += (double)exec_group_count(&launch->grid) * launch_pass_count(&launch->settings);
    }
    progress.groups_done = 0;
    sem_init(&bar.finished, 0, 0);
    bool has_bar =
        shows_progress && isatty(STDERR_FILENO) && pthread_create(&bar.thread, NULL, draw_bar, &bar) == 0;
    console_defer_interrupts();
    bool has_run = plan_run_range(plan, first, end, &progress, error);
    sem_post(&bar.finished);
    if (has_bar)
        pthread_join(bar.thread, NULL);
    sem_destroy(&bar.finished);
    return console_resume_interrupts(error) && has_run;
}
