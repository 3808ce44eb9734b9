// The platform lives in another's process, and leaves what that process has set as it is.
#include <fenv.h>
#include <jansson.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/icd/fixture.h"

enum { PREFIX_BYTES = 16 };

// What these give out, free cannot take.
static void *allocate_with_prefix(size_t size_bytes) {
    char *whole = malloc(PREFIX_BYTES + size_bytes);
    return whole + PREFIX_BYTES;
}

static void free_with_prefix(void *bytes) {
    free((char *)bytes - PREFIX_BYTES);
}

static const char *process_state(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    mode_t mask = umask(0);
    umask(mask);
    const char *state = test_format("%s %p %d %d %o", setlocale(LC_ALL, NULL), (void *)uselocale((locale_t)0),
                                    fegetround(), fegetexcept(), mask);
    for (int number = 1; number < SIGRTMIN - 2; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        state = test_format("%s %p %d", state, (void *)action.sa_handler, sigismember(&blocked, number));
    }
    return state;
}

TEST(a_build_a_launch_and_a_finding_change_nothing_of_the_hosts) {
    json_set_alloc_funcs(allocate_with_prefix, free_with_prefix);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "C.UTF-8"));
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    const char *before = process_state();
    const Fixture *cl = fixture_open();
    cl_program program = fixture_source("kernel void k(global float *x) { x[0] /= x[1]; x[2] = 0; }");
    ck_assert_ok(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_mem zeros = fixture_buffer(CL_MEM_COPY_HOST_PTR, 8, (float[2]){0});
    ck_assert_ok(FIXTURE_LAUNCH(cl->queue, fixture_kernel(program, "k"), 1, zeros));
    ck_assert_contains(fixture_stderr(), "[out-of-bounds]");
    ck_assert_str_eq(process_state(), before);
    json_malloc_t allocate;
    json_get_alloc_funcs(&allocate, NULL);
    ck_assert(allocate == allocate_with_prefix);
}
