#include "base/unwind.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/list.h"
#include "base/pool.h"
#include "base/text.h"
#include "base/thread.h"
#include "tests/support/test.h"

static void exhaust(void *unused) {
    (void)unused;
    free(alloc_zeroed(1, (size_t)1 << 50));
}

static void count(void *counter) {
    ++*(int *)counter;
}

typedef struct {
    pthread_mutex_t mutex;
    int popped, unwound;
} Holder;

static void exhaust_while_holding(void *context) {
    Holder *holder = context;
    Cleanup lock, popped, unwound;
    thread_lock(&holder->mutex, &lock);
    cleanup_push(&popped, count, &holder->popped);
    cleanup_pop(&popped);
    cleanup_push(&unwound, count, &holder->unwound);
    exhaust(NULL);
    cleanup_pop(&unwound);
    cleanup_run(&lock);
}

TEST(running_out_is_an_error_that_runs_the_cleanups_within_the_catch) {
    Holder holder = {.mutex = PTHREAD_MUTEX_INITIALIZER};
    int outer_count = 0;
    Cleanup outer;
    Error error;
    cleanup_push(&outer, count, &outer_count);
    bool has_finished = unwind_catch(exhaust_while_holding, &holder, &error);
    cleanup_pop(&outer);
    ck_assert(!has_finished);
    ck_assert_int_eq(error.code, ERROR_OUT_OF_MEMORY);
    ck_assert_int_eq(holder.popped, 0);
    ck_assert_int_eq(holder.unwound, 1);
    ck_assert_int_eq(outer_count, 0);
    ck_assert_int_eq(pthread_mutex_trylock(&holder.mutex), 0);
    ck_assert(unwind_catch(count, &outer_count, &error));
}

static void exhaust_in_the_last_job(void *context, uint64_t index, unsigned worker) {
    (void)worker;
    if (index == 99)
        exhaust(context);
}

static void run_exhausting_jobs(void *pool) {
    pool_for_each(pool, 100, 1, exhaust_in_the_last_job, NULL);
}

static void add_index(void *sum, uint64_t index, unsigned worker) {
    (void)worker;
    *(_Atomic uint64_t *)sum += index;
}

TEST(a_pool_passes_it_on_to_its_caller_and_serves_again) {
    Pool *pool = pool_create(4);
    Error error;
    for (int round = 0; round < 20; round++)
        ck_assert(!unwind_catch(run_exhausting_jobs, pool, &error));
    _Atomic uint64_t sum = 0;
    pool_for_each(pool, 100, 1, add_index, (void *)&sum);
    ck_assert_uint_eq(sum, 4950);
    pool_destroy(pool);
}

static void append_too_much(void *text) {
    text_append(text, "", (size_t)1 << 50);
}

TEST(a_text_that_cannot_grow_stays_whole) {
    Text text = {0};
    Error error;
    text_format(&text, "kept");
    size_t capacity = text.capacity;
    ck_assert(!unwind_catch(append_too_much, &text, &error));
    ck_assert_str_eq(text_string(&text), "kept");
    ck_assert_uint_eq(text.capacity, capacity);
    text_release(&text);
}

TEST(with_no_catch_the_program_ends_as_one_that_could_not_run) {
    pid_t child = check_fork();
    if (!child) {
        close(STDERR_FILENO);
        exhaust(NULL);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert(WIFEXITED(status));
    ck_assert_int_eq(WEXITSTATUS(status), 2);
}
