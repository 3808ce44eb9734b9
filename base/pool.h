// A pool of worker threads. The calling thread is worker 0; the others start when first needed.
#pragma once

#include <stdint.h>

enum { POOL_MAX_WORKERS = 256 };

typedef struct Pool Pool;
typedef void PoolJob(void *context, uint64_t index, unsigned worker);

Pool *pool_create(unsigned worker_count);
void pool_destroy(Pool *pool);
unsigned pool_worker_count(const Pool *pool);

// Calls the job once for each index below count, and returns when all calls have. Each worker takes `batch`
// indices at a time from a range of its own, and then helps with the others. So it meets the same data in
// each such loop, and no other worker faults in its pages. A count of at most `batch` runs on the caller
// alone. If memory runs out in any call, the rest are dropped, and the caller unwinds once all have returned.
void pool_for_each(Pool *pool, uint64_t count, uint64_t batch, PoolJob *job, void *context);
