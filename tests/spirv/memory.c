// Wherever memory runs out between assembly text and a program, also within SPIRV-Tools, that is an error.
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/unwind.h"
#include "tests/spirv/assembly.h"

// Sanitizers end the process themselves when they cannot map memory.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

enum { ADDITIONS = 6000, STEP_BYTES = 1 << 20, MAX_STEPS = 400 };
enum { COMPILED = 10, OUT_OF_MEMORY, NO_THREAD, OTHER_ERROR };

typedef struct {
    const char *text;
    bool is_compiled;
    Error error;
} Compilation;

static void compile(void *context) {
    Compilation *work = context;
    SourceRequest request = {.path = "k.spvasm", .text = work->text, .text_bytes = strlen(work->text)};
    FrontendModule *module = source_load(&request, NULL, &work->error);
    work->is_compiled =
        module && frontend_compile(module, 0, &(FrontendTarget){.max_registers = 32}, &work->error);
}

static int compile_with_room(const char *text, rlim_t room_bytes) {
    rlim_t mapped_bytes = strtoul(test_read("/proc/self/statm", NULL), NULL, 10) * (rlim_t)getpagesize();
    pid_t child = check_fork();
    if (!child) {
        Compilation work = {.text = text};
        setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes + room_bytes, mapped_bytes + room_bytes});
        unwind_catch(compile, &work, &work.error);
        _exit(work.is_compiled                         ? COMPILED
              : work.error.code == ERROR_OUT_OF_MEMORY ? OUT_OF_MEMORY
              : work.error.code == ERROR_SYSTEM        ? NO_THREAD
                                                       : OTHER_ERROR);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert_msg(WIFEXITED(status), "with %lu bytes of room it ended by signal %d",
                  (unsigned long)room_bytes, WTERMSIG(status));
    return WEXITSTATUS(status);
}

TEST(too_little_memory_is_an_error_at_every_stage) {
    Text body = {0};
    text_format(&body, "%%x0 = OpLoad %%int %%out\n");
    for (int i = 1; i <= ADDITIONS; i++)
        text_format(&body, "%%x%d = OpIAdd %%int %%x%d %%x0\n", i, i - 1);
    text_format(&body, "OpStore %%out %%x%d\n", ADDITIONS);
    const char *text = assembly_kernel((Assembly){.body = text_string(&body)}).text;
    text_release(&body);
    int outcome = 0, shortages = 0;
    // Steps grow with the room, since the compiler's threads reserve far more than they use.
    for (rlim_t step = 0, room_bytes = 0; step < MAX_STEPS && outcome != COMPILED; step++) {
        outcome = compile_with_room(text, room_bytes);
        ck_assert(outcome == COMPILED || outcome == OUT_OF_MEMORY || outcome == NO_THREAD);
        shortages += outcome == OUT_OF_MEMORY;
        room_bytes += STEP_BYTES / 4 + room_bytes / 16;
    }
    ck_assert_int_eq(outcome, COMPILED);
    ck_assert_int_gt(shortages, 4);
}

#endif
