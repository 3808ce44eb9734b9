// The timing model posts a job every few microseconds, so idle workers poll briefly before they sleep.
// A job never waits for a worker that has not joined it, which keeps a busy host from stalling the pool.
#include "base/pool.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/thread.h"

enum { POLLS_BEFORE_SLEEP = 20000, POLLS_BEFORE_YIELD = 2000 };

typedef struct {
    Pool *pool;
    pthread_t thread;
    unsigned index;
} Worker;

// What is left of one worker's part of a job.
typedef struct {
    alignas(CACHE_LINE_BYTES) atomic_uint_fast64_t next;
    uint64_t end;
} Share;

struct Pool {
    alignas(CACHE_LINE_BYTES) atomic_uint_fast64_t generation; // odd while a job is open
    atomic_uint joined, sleeping;
    atomic_bool closing;
    atomic_bool has_run_out; // of memory, in some job of the open loop
    PoolJob *job;
    void *context;
    uint64_t batch;
    unsigned worker_count, started_count, share_count;
    Share *shares;
    pthread_mutex_t mutex;
    pthread_cond_t posted;
    Worker workers[POOL_MAX_WORKERS];
};

static void relax(unsigned polls) {
    if (polls % POLLS_BEFORE_YIELD == POLLS_BEFORE_YIELD - 1)
        sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

static void run_batches(void *argument) {
    Pool *pool = ((const Worker *)argument)->pool;
    unsigned worker = ((const Worker *)argument)->index;
    for (unsigned i = 0; i < pool->share_count; i++) {
        Share *share = &pool->shares[(worker + i) % pool->share_count];
        while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
            uint64_t first = atomic_fetch_add_explicit(&share->next, pool->batch, memory_order_relaxed);
            for (uint64_t index = first; index < MIN(first + pool->batch, share->end); index++)
                pool->job(pool->context, index, worker);
        }
    }
}

// Even the caller catches, since the others may still be at work on what lies on its stack.
static void take_batches(Pool *pool, unsigned worker) {
    if (unwind_catch(run_batches, &(Worker){.pool = pool, .index = worker}, NULL))
        return;
    pool->has_run_out = true;
    for (unsigned i = 0; i < pool->share_count; i++)
        pool->shares[i].next = pool->shares[i].end;
}

static uint64_t await_change(Pool *pool, uint64_t seen) {
    for (unsigned polls = 0; polls < POLLS_BEFORE_SLEEP && pool->generation == seen; polls++)
        relax(polls);
    if (pool->generation == seen) {
        pthread_mutex_lock(&pool->mutex);
        pool->sleeping++;
        while (pool->generation == seen)
            pthread_cond_wait(&pool->posted, &pool->mutex);
        pool->sleeping--;
        pthread_mutex_unlock(&pool->mutex);
    }
    return pool->generation;
}

static void *work(void *argument) {
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    // The process may be another's program, whose locale would change how kernels print numbers.
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    for (uint64_t seen = 0; !pool->closing;) {
        seen = await_change(pool, seen);
        if (seen % 2 == 0)
            continue;
        pool->joined++;
        if (pool->generation == seen)
            take_batches(pool, worker->index);
        pool->joined--;
    }
    freelocale(uselocale(LC_GLOBAL_LOCALE));
    return NULL;
}

static void announce(Pool *pool, unsigned steps) {
    pool->generation += steps;
    if (pool->sleeping) {
        pthread_mutex_lock(&pool->mutex);
        pthread_cond_broadcast(&pool->posted);
        pthread_mutex_unlock(&pool->mutex);
    }
}

// Where the system refuses a thread, the ones that exist do all the work.
static void start_workers(Pool *pool, uint64_t wanted) {
    while (pool->started_count < MIN(wanted, pool->worker_count)) {
        Worker *worker = &pool->workers[pool->started_count];
        *worker = (Worker){.pool = pool, .index = pool->started_count};
        if (!thread_start(&worker->thread, work, worker))
            return;
        pool->started_count++;
    }
}

Pool *pool_create(unsigned worker_count) {
    Pool *pool = alloc_aligned(1, sizeof *pool);
    pool->worker_count = MIN(MAX(worker_count, 1), POOL_MAX_WORKERS);
    pool->started_count = 1;
    pool->shares = alloc_aligned(pool->worker_count, sizeof(Share));
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->posted, NULL);
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    pool->closing = true;
    announce(pool, 2);
    for (unsigned i = 1; i < pool->started_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_mutex_destroy(&pool->mutex);
    pthread_cond_destroy(&pool->posted);
    free(pool->shares);
    free(pool);
}

unsigned pool_worker_count(const Pool *pool) {
    return pool->worker_count;
}

static void deal_shares(Pool *pool, uint64_t count) {
    uint64_t batch_count = divide_up(count, pool->batch), first = 0;
    pool->share_count = (unsigned)MIN(pool->worker_count, batch_count);
    for (unsigned i = 0; i < pool->share_count; i++) {
        uint64_t batches = batch_count / pool->share_count + (i < batch_count % pool->share_count);
        atomic_store_explicit(&pool->shares[i].next, first, memory_order_relaxed);
        first = pool->shares[i].end = MIN(first + batches * pool->batch, count);
    }
}

void pool_for_each(Pool *pool, uint64_t count, uint64_t batch, PoolJob *job, void *context) {
    if (pool->worker_count == 1 || count <= batch) {
        for (uint64_t index = 0; index < count; index++)
            job(context, index, 0);
        return;
    }
    pool->job = job;
    pool->context = context;
    pool->batch = batch;
    deal_shares(pool, count);
    announce(pool, 1);
    start_workers(pool, pool->share_count);
    take_batches(pool, 0);
    pool->generation++;
    for (unsigned polls = 0; pool->joined; polls++)
        relax(polls);
    if (pool->has_run_out) {
        pool->has_run_out = false;
        unwind_out_of_memory();
    }
}
