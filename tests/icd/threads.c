// Many threads, and many launches.
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>

#include "sim/memory/space.h"
#include "tests/icd/fixture.h"

enum { THREADS = 4, ROUNDS = 100, ITEMS = 64 };

typedef struct {
    const Fixture *cl;
    cl_program program;
    cl_mem shared;
    atomic_int wrong_count, callback_count;
} Work;

static void count_callback(cl_event event, cl_int status, void *work) {
    (void)event;
    ((Work *)work)->callback_count += status == CL_COMPLETE;
}

// Makes and releases one object of each kind around a launch that a user event holds back.
static bool do_round(Work *work, int value) {
    cl_context context = work->cl->context;
    cl_command_queue queue = clCreateCommandQueue(context, work->cl->device, 0, NULL);
    cl_kernel kernel = clCreateKernel(work->program, "increment", NULL);
    cl_mem own = clCreateBuffer(context, 0, ITEMS * sizeof value, NULL, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), done = NULL;
    int result = 0;
    cl_int status =
        clEnqueueFillBuffer(queue, own, &value, sizeof value, 0, ITEMS * sizeof value, 1, &gate, NULL);
    status |= fixture_launch(queue, kernel, ITEMS, &own, 1, &done);
    status |= clSetEventCallback(done, CL_COMPLETE, count_callback, work);
    status |= fixture_launch(work->cl->queue, kernel, ITEMS, &work->shared, 1, NULL);
    status |= clSetUserEventStatus(gate, CL_COMPLETE);
    status |= clEnqueueReadBuffer(queue, own, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
    status |= clReleaseEvent(gate) | clReleaseEvent(done) | clReleaseMemObject(own) |
              clReleaseKernel(kernel) | clReleaseCommandQueue(queue);
    return status == CL_SUCCESS && result == value + 1;
}

static void *do_rounds(void *context) {
    Work *work = context;
    for (int round = 0; round < ROUNDS; round++)
        work->wrong_count += !do_round(work, round);
    return NULL;
}

static void begin(Work *work) {
    work->cl = fixture_open();
    work->shared = fixture_buffer(CL_MEM_COPY_HOST_PTR, sizeof(int[ITEMS]), (int[ITEMS]){0});
    ck_assert_ok(clGetKernelInfo(fixture_kernel(NULL, "increment"), CL_KERNEL_PROGRAM, sizeof work->program,
                                 &work->program, NULL));
}

TEST(threads_share_a_context_a_program_and_a_queue) {
    Work work = {0};
    begin(&work);
    pthread_t threads[THREADS];
    for (unsigned i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, do_rounds, &work), 0);
    for (unsigned i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(work.wrong_count, 0);
    ck_assert_int_eq(work.callback_count, THREADS * ROUNDS);
    ck_assert_int_eq(fixture_read_int(work.shared, ITEMS - 1), THREADS * ROUNDS);
    ck_assert_str_eq(fixture_stderr(), "");
}

static void *begin_and_do_rounds(void *work) {
    begin(work);
    return do_rounds(work);
}

TEST(a_thread_with_a_small_stack_can_build_and_launch) {
    Work work = {0};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, 64 << 10), 0);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, &attributes, begin_and_do_rounds, &work), 0);
    pthread_join(thread, NULL);
    ck_assert_int_eq(work.wrong_count, 0);
    ck_assert_int_eq(fixture_read_int(work.shared, ITEMS - 1), ROUNDS);
}

static void *open_gate(void *gate) {
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

TEST(a_blocking_call_waits_for_another_threads_user_event) {
    const Fixture *cl = fixture_open();
    cl_mem buffer = fixture_buffer(0, 4, NULL);
    cl_event gate = clCreateUserEvent(cl->context, NULL);
    ck_assert_ok(clEnqueueFillBuffer(cl->queue, buffer, &(int){8}, 4, 0, 4, 1, &gate, NULL));
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, open_gate, gate), 0);
    ck_assert_int_eq(fixture_read_int(buffer, 0), 8);
    pthread_join(thread, NULL);
    ck_assert_ok(clReleaseEvent(gate));
}

// The allocator's own caches account for the allowance. A sanitizer's heap is not seen here, but it finds
// leaks itself.
TEST(launches_leave_nothing_on_the_heap) {
    Work work = {0};
    begin(&work);
    for (unsigned i = 0; i <= MEMORY_QUARANTINE_COUNT / ROUNDS; i++)
        do_rounds(&work);
    size_t before_bytes = mallinfo2().uordblks;
    for (unsigned i = 0; i < 5; i++)
        do_rounds(&work);
    ck_assert_int_eq(work.wrong_count, 0);
    ck_assert_uint_le(mallinfo2().uordblks, before_bytes + 8192);
}
