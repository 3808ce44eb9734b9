// usage: scaling REPEATS [SHAPE...]. Repeats a piece of kernel, and then ten times as often, and prints how
// the frontend's CPU time and memory grow. The stock compilers are not counted. Both builds start from
// unoptimised SPIR-V, since LLVM's own passes take minutes over thousands of loops.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/bits.h"
#include "frontend/source/source.h"
#include "host/device/habits.h"

enum { GROWTH = 10, TRIALS = 3 };

// All but `open` and `close` are repeated, with the number of the repetition for each #.
typedef struct {
    const char *name, *function, *open, *statement, *later, *close;
} Shape;

static const Shape shapes[] = {
    {"straight", .statement = "x = x * #.5f + a[i + #];"},
    {"ifs", .statement = "if (a[i + #] > x) x = sin(x); else if (x > #.5f) a[i] = x;"},
    {"returns", .statement = "if (a[i + #] > x) return; x = sin(x);"},
    {"loops", .statement = "for (int j = i; j < # + i * i; j++) x += a[j];"},
    {"breaks",
     .statement = "for (int j = i; j < # + i * i; j++) { if (a[j] > x) { if (x > 2) break; x = sin(x); } }"},
    {"calls", "float f#(float x) { return x > #.5f ? sin(x) : x; }", .statement = "x = f#(x);"},
    {"variables", .statement = "float v# = a[i + #] * x; x += v#;"},
    {"switch", .open = "switch (i) {", .statement = "case #: x = sin(x + #.5f); break;", .close = "}"},
    {"spills", .statement = "float v# = a[i + #]; a[i] = v#;", .later = "x = x * x + v#;"},
};

typedef struct {
    const char *name, *path, *preamble, *entry;
    bool optimize;
} Build;

#define OPENCL_ENTRY "kernel void k(global float *a) { int i = get_global_id(0);"
static const Build builds[] = {
    {"as written", "scaling.cl", "", OPENCL_ENTRY, false},
    {"optimised", "scaling.cl", "", OPENCL_ENTRY, true},
    {"GLSL", "scaling.comp", "#version 450\nlayout(local_size_x = 64) in; buffer B { float a[]; };\n",
     "void main() { int i = int(gl_GlobalInvocationID.x);", true},
};

typedef struct {
    double load_ms, compile_ms, mebibytes;
} Cost;

// Each step runs in a process of its own, so that it starts with an empty heap. They share this.
typedef struct {
    const Shape *shape;
    const Build *build;
    unsigned repeats;
    Cost cost;
    size_t size_bytes;
    char spirv[FRONTEND_MAX_MODULE_BYTES];
} Trial;

static void repeat(Text *text, const char *piece, unsigned count) {
    for (unsigned number = 0; piece && number < count; number++) {
        for (const char *at = piece; *at; at++)
            text_format(text, *at == '#' ? "%u" : "%c", *at == '#' ? number : (unsigned)*at);
        text_format(text, "\n");
    }
}

static bool translate(Trial *trial, Error *error) {
    const Shape *shape = trial->shape;
    Text text = {0};
    text_format(&text, "%s", trial->build->preamble);
    repeat(&text, shape->function, trial->repeats);
    text_format(&text, "%s float x = a[i];\n", trial->build->entry);
    repeat(&text, shape->open, 1);
    repeat(&text, shape->statement, trial->repeats);
    repeat(&text, shape->later, trial->repeats);
    repeat(&text, shape->close, 1);
    text_format(&text, "a[i] = x; }\n");
    SourceRequest request = {.path = trial->build->path, .text = text.bytes, .text_bytes = text.length};
    SourceOutput output = {0};
    if (!source_load(&request, &output, error))
        return false;
    trial->size_bytes = output.code.length;
    memcpy(trial->spirv, output.code.bytes, output.code.length);
    return true;
}

static double cpu_ms(void) {
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

static double peak_mebibytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static bool compile(Trial *trial, Error *error) {
    Gpu gpu;
    if (!gpu_load(&gpu, GPU_DEFAULT, error))
        return false;
    FrontendTarget target = {.habits = device_compiler_habits(&gpu),
                             .optimize = trial->build->optimize,
                             .max_registers = 255,
                             .uniform_registers = 63,
                             .cheap_registers = trial->build->optimize ? 32 : 0};
    double mebibytes = peak_mebibytes(), start = cpu_ms();
    FrontendModule *module = frontend_load(
        &(FrontendSpirv){.bytes = trial->spirv, .size_bytes = trial->size_bytes, .path = trial->build->path},
        error);
    double loaded = cpu_ms();
    if (!module || !frontend_compile(module, 0, &target, error))
        return false;
    trial->cost = (Cost){loaded - start, cpu_ms() - loaded, peak_mebibytes() - mebibytes};
    return true;
}

static void run_apart(bool (*step)(Trial *, Error *), Trial *trial) {
    int status = 0;
    (void)fflush(stdout);
    if (fork() == 0) {
        Error error;
        bool succeeded = step(trial, &error);
        if (!succeeded)
            (void)fprintf(stderr, "%s\n", error.message);
        _exit(!succeeded);
    }
    if (wait(&status) < 0 || status)
        exit(1);
}

static Cost least_cost(Trial *trial, unsigned repeats) {
    Cost least = {0};
    trial->repeats = repeats;
    run_apart(translate, trial);
    for (unsigned i = 0; i < TRIALS; i++) {
        run_apart(compile, trial);
        least =
            i ? (Cost){MIN(least.load_ms, trial->cost.load_ms), MIN(least.compile_ms, trial->cost.compile_ms),
                       MIN(least.mebibytes, trial->cost.mebibytes)}
              : trial->cost;
    }
    return least;
}

static void compare_lengths(Trial *trial, unsigned repeats) {
    Cost small = least_cost(trial, repeats), large = least_cost(trial, GROWTH * repeats);
    printf("%-10s %-10s %8.0f %5.1fx %10.0f %5.1fx %7.0f %5.1fx\n", trial->shape->name, trial->build->name,
           large.load_ms, large.load_ms / small.load_ms, large.compile_ms,
           large.compile_ms / small.compile_ms, large.mebibytes, large.mebibytes / small.mebibytes);
}

int main(int argument_count, char **arguments) {
    unsigned repeats = argument_count > 1 ? (unsigned)strtoul(arguments[1], NULL, 10) : 0;
    Trial *trial = mmap(NULL, sizeof *trial, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!repeats || trial == MAP_FAILED)
        return 2;
    printf("At %u repeats, and the growth from %u\n%-21s %8s %17s %14s\n", GROWTH * repeats, repeats, "",
           "load ms", "compile ms", "MiB");
    for (trial->shape = shapes; trial->shape < shapes + COUNT_OF(shapes); trial->shape++) {
        bool is_wanted = argument_count == 2;
        for (int i = 2; i < argument_count; i++)
            is_wanted |= strcmp(arguments[i], trial->shape->name) == 0;
        for (trial->build = builds; is_wanted && trial->build < builds + COUNT_OF(builds); trial->build++)
            compare_lengths(trial, repeats);
    }
    return 0;
}
