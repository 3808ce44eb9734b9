// Events, and the order of commands.
#include <stdatomic.h>
#include <stdlib.h>

#include "tests/icd/fixture.h"

static cl_int fill(cl_command_queue queue, cl_mem buffer, int value, cl_event awaited, cl_event *event) {
    return clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, sizeof value, awaited != NULL,
                               awaited ? &awaited : NULL, event);
}

static void release_all(const cl_event *events, size_t count) {
    for (size_t i = 0; i < count; i++)
        ck_assert_ok(clReleaseEvent(events[i]));
}

static void note_status(cl_event event, cl_int status, void *heard) {
    (void)event;
    *(const char **)heard = test_format("%s%d ", *(const char **)heard, status);
}

TEST(a_user_event_holds_back_a_queue_with_the_arguments_of_the_time) {
    const Fixture *cl = fixture_open();
    cl_kernel kernel = fixture_kernel(NULL, "increment");
    cl_mem first = fixture_buffer(0, 4, NULL), second = fixture_buffer(0, 4, NULL);
    cl_event events[2] = {clCreateUserEvent(cl->context, NULL)};
    const char *heard = "";
    ck_assert_ok(fill(cl->queue, first, 10, events[0], NULL));
    ck_assert_ok(fixture_launch(cl->queue, kernel, 1, &first, 1, &events[1]));
    ck_assert_ok(clSetKernelArg(kernel, 0, sizeof second, &second));
    ck_assert_ok(clSetEventCallback(events[1], CL_COMPLETE, note_status, &heard));
    ck_assert_ok(clSetEventCallback(events[1], CL_SUBMITTED, note_status, &heard));
    ck_assert_int_eq(fixture_status(events[1]), CL_QUEUED);
    ck_assert_str_eq(heard, "");
    ck_assert_ok(clSetUserEventStatus(events[0], CL_COMPLETE));
    ck_assert_str_eq(heard, "2 0 ");
    ck_assert_int_eq(fixture_read_int(first, 0), 11);
    ck_assert_int_eq(clSetUserEventStatus(events[0], CL_COMPLETE), CL_INVALID_OPERATION);
    ck_assert_int_eq(clSetUserEventStatus(events[1], CL_COMPLETE), CL_INVALID_EVENT);
    release_all(events, COUNT_OF(events));
    ck_assert_int_eq(fill(cl->queue, first, 0, events[0], NULL), CL_INVALID_EVENT_WAIT_LIST);
}

TEST(a_failed_event_fails_only_the_commands_that_name_it) {
    const Fixture *cl = fixture_open();
    cl_mem buffer = fixture_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){1});
    cl_event events[2] = {clCreateUserEvent(cl->context, NULL)};
    ck_assert_ok(fill(cl->queue, buffer, 2, events[0], &events[1]));
    ck_assert_ok(clSetUserEventStatus(events[0], -99));
    ck_assert_int_lt(fixture_status(events[1]), 0);
    ck_assert_int_eq(clWaitForEvents(1, &events[1]), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_eq(clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, 4, &(int){0}, 1, &events[1], NULL),
                     CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_eq(fixture_read_int(buffer, 0), 1);
    release_all(events, COUNT_OF(events));
}

TEST(out_of_order_commands_pass_a_marker_but_not_a_barrier) {
    const Fixture *cl = fixture_open();
    cl_command_queue queue = fixture_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem held = fixture_buffer(0, 4, NULL), free_one = fixture_buffer(0, 4, NULL);
    enum { GATE, MARKER, PASSING, LAST, COUNT };
    cl_event events[COUNT] = {clCreateUserEvent(cl->context, NULL)};
    ck_assert_ok(fill(queue, held, 1, events[GATE], NULL));
    ck_assert_ok(clEnqueueMarkerWithWaitList(queue, 0, NULL, &events[MARKER]));
    ck_assert_ok(fill(queue, free_one, 2, NULL, &events[PASSING]));
    ck_assert_ok(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    ck_assert_ok(fill(queue, held, 3, NULL, &events[LAST]));
    for (unsigned i = MARKER; i < COUNT; i++)
        ck_assert_int_eq(fixture_status(events[i]), i == PASSING ? CL_COMPLETE : CL_QUEUED);
    ck_assert_ok(clSetUserEventStatus(events[GATE], CL_COMPLETE));
    ck_assert_ok(clFinish(queue));
    ck_assert_int_eq(fixture_read_int(held, 0), 3);
    ck_assert_str_eq(fixture_stderr(), "");
    release_all(events, COUNT);
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment) {
    cl_ulong time_ns = 0;
    ck_assert_ok(clGetEventProfilingInfo(event, moment, sizeof time_ns, &time_ns, NULL));
    return time_ns;
}

TEST(profiling_gives_simulated_time) {
    setenv("SIMT_SET", "launch_us=1000", true);
    const Fixture *cl = fixture_open();
    cl_mem buffer = fixture_buffer(0, 1024, NULL);
    cl_event events[3];
    for (unsigned i = 0; i < 3; i++)
        ck_assert_ok(fixture_launch(i < 2 ? cl->queue : fixture_queue(0), fixture_kernel(NULL, "number"), 256,
                                    &buffer, 1, &events[i]));
    cl_ulong start = time_of(events[0], CL_PROFILING_COMMAND_START),
             end = time_of(events[0], CL_PROFILING_COMMAND_END);
    ck_assert_uint_gt(end - start, 1000000);
    ck_assert_uint_lt(end - start, 1010000);
    ck_assert_uint_eq(time_of(events[1], CL_PROFILING_COMMAND_START), end);
    ck_assert_uint_gt(time_of(events[1], CL_PROFILING_COMMAND_END) - end, 1000000);
    ck_assert_uint_le(time_of(events[1], CL_PROFILING_COMMAND_END) - end, end - start);
    ck_assert_int_eq(clGetEventProfilingInfo(events[2], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL),
                     CL_PROFILING_INFO_NOT_AVAILABLE);
    release_all(events, COUNT_OF(events));
}

TEST(a_hung_launch_fails_its_event_and_the_program_goes_on) {
    const Fixture *cl = fixture_open();
    cl_mem flag = fixture_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){0});
    cl_event event;
    ck_assert_ok(fixture_launch(cl->queue, fixture_kernel(NULL, "spin"), 1, &flag, 1, &event));
    ck_assert_int_eq(fixture_status(event), CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(clFinish(cl->queue), CL_OUT_OF_RESOURCES);
    ck_assert_ok(clFinish(cl->queue));
    ck_assert_contains(fixture_stderr(), "[hang]");
    release_all(&event, 1);
}

TEST(a_blocking_read_or_map_tells_of_a_hung_launch_before_it) {
    const Fixture *cl = fixture_open();
    cl_mem flag = fixture_buffer(CL_MEM_COPY_HOST_PTR, 4, &(int){0});
    cl_kernel spin = fixture_kernel(NULL, "spin");
    ck_assert_ok(FIXTURE_LAUNCH(cl->queue, spin, 1, flag));
    ck_assert_int_eq(clEnqueueReadBuffer(cl->queue, flag, CL_TRUE, 0, 4, &(int){0}, 0, NULL, NULL),
                     CL_OUT_OF_RESOURCES);
    ck_assert_ok(FIXTURE_LAUNCH(cl->queue, spin, 1, flag));
    ck_assert_refused(
        clEnqueueMapBuffer(cl->queue, flag, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, &status),
        CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(fixture_read_int(flag, 0), 0);
    ck_assert_lacks(fixture_stderr(), "mapped");
}

TEST(a_kernel_that_polls_the_hosts_bytes_runs_beside_the_host) {
    const Fixture *cl = fixture_open();
    static atomic_int flag;
    cl_event event;
    cl_mem shared = fixture_buffer(CL_MEM_USE_HOST_PTR, sizeof flag, &flag);
    ck_assert_ok(fixture_launch(cl->queue, fixture_kernel(NULL, "spin"), 1, &shared, 1, &event));
    ck_assert_int_eq(fixture_status(event), CL_RUNNING);
    flag = 1;
    ck_assert_ok(clFinish(cl->queue));
    ck_assert_int_eq(fixture_status(event), CL_COMPLETE);
    ck_assert_str_eq(fixture_stderr(), "");
    release_all(&event, 1);
}
