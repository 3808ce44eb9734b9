#include "host/launch/plan/capture.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "tests/launch/plans.h"

static const char *const launches[] = {
    "kernel = values\nglobal = 1\narg = double[6]\narg = 200\narg = -5\narg = 0.1\narg = -3,0.25\narg = null",
    "kernel = weigh\nglobal = 2\narg = Item[2]=1,0,2,0\narg = float3[2]=iota\nread-only = points",
    "kernel = add_into\nglobal = 2\nbuffer to = int[2]=5\narg = to\narg = to",
    "kernel = reverse\nglobal = 8\narg = int[8]=iota\narg = local:16",
    "kernel = shape\nglobal = 6, 2\nlocal = 3\noffset = 9\narg = ulong[9]",
    "kernel = sample\nglobal = 3\narg = uchar[2,2,4]=iota:bgra\narg = clamp\narg = float4[3]",
    "kernel = bump\nglobal = 1\narg = int[1]\ndefine = STEP=3",
};

static const char *capture(const PlanStep *step, const char *build_options) {
    CaptureSource source = {.source_name = path_base_name(step->source->path),
                            .build_options = build_options};
    source.source = test_read(step->source->path, &source.source_bytes);
    Text path = {0};
    Error error = {0};
    ck_assert_msg(capture_launch(&step->launch, &source, test_path("new/folder"), &path, &error), "%s",
                  error.message);
    const char *kept = test_format("%s", path.bytes);
    text_release(&path);
    return kept;
}

TEST_EACH(a_captured_launch_gives_the_same_buffers, launches) {
    Plan *plan = test_plan(test_launch_file(launches[_i]), NULL);
    PlanStep *step = plan->steps.items[0];
    ck_assert(plan_begin_step(plan, step, &(Error){0}));
    const char *options =
        step->source->build_options ? "-DSTEP='sizeof(int)'\n-DUNUSED=\"a #b\" -USTEP -DSTEP=3" : NULL;
    const Plan *again = test_plan_run(capture(step, options), NULL);
    ck_assert(plan_run(plan, NULL, &(Error){0}));
    ck_assert_uint_eq(again->buffers.count, plan->buffers.count);
    LIST_EACH (buffer, plan->buffers) {
        const Array *array = &plan_buffer(again, (*buffer)->name)->array;
        ck_assert_uint_eq(array->size_bytes, (*buffer)->array.size_bytes);
        ck_assert_mem_eq(array->bytes, (*buffer)->array.bytes, array->size_bytes);
    }
    for (uint32_t i = 0; i < step->signature->param_count; i++)
        ck_assert_int_eq(plan_step_only_reads(again->steps.items[0], again->steps.items[0]->buffers[i]),
                         plan_step_only_reads(step, step->buffers[i]));
}

TEST(a_capture_keeps_program_scope_variables) {
    test_write("count.cl",
               "global int total = 1;\nkernel void count(global int *out) { *out = total *= 3; }\n");
    const Plan *plan =
        test_plan_run(test_write("count.launch", "format = 1\nsource = count.cl\nglobal = 1\narg = int[1]\n"
                                                 "build-options = -cl-std=CL2.0\n"),
                      NULL);
    const Plan *again = test_plan_run(capture(plan->steps.items[0], "-cl-std=CL2.0"), NULL);
    ck_assert_int_eq(*(const int *)plan_buffer(again, "out")->array.bytes, 9);
}

static Plan *linked_plan(const char *lines) {
    char *source = realpath("tests/launch/linked.cu", NULL);
    const char *text =
        test_format("format = 1\nsource = %s\nglobal = 1\nbuffer unrelated = int[9]\n%s\n", source, lines);
    free(source);
    Plan *plan = test_plan(test_write("linked.launch", text), NULL);
    ck_assert(plan_begin_step(plan, plan->steps.items[0], &(Error){0}));
    return plan;
}

static const char *findings_of(const Plan *plan) {
    const char *text = "";
    LIST_EACH (finding, plan->steps.items[0]->outcome.result.findings.list)
        text = test_format("%s%s:%u ", text, finding_kind_names[finding->kind], finding->site.location.line);
    return text;
}

// A launch, the buffer that it reaches last, and how its findings begin.
static const char *const reaching[][3] = {
    {"kernel = walk\nbuffer head = Node[1]=1,0,middle+1\nbuffer middle = Node[2]=2,0,tail\nbuffer tail = "
     "Node[1]=3,0,null\n"
     "arg = head\narg = int[1]",
     "tail", ""},
    {"kernel = paint\nbuffer px = float[2]\nvariable scene = 1, px+2", "px", "out-of-bounds"},
    {"kernel = paint_given\nbuffer px = float[2]\narg = 1, px+1\narg = 7", "px", ""},
    {"kernel = count\nvariable counts = 3\narg = pointer[1]=counts+2\narg = int[1]", "out", ""},
    {"kernel = scatter\nbuffer a = int[2]=unset\nbuffer a[0] = 1\narg = pointer[1]=a+1", "a",
     "uninitialized"},
    {"kernel = scatter\nbuffer a = int[1]\nread-only = a\narg = pointer[1]=a", "a", "read-only"},
    {"kernel = scatter\nbuffer a = int[1]\nallocation a = freed\narg = pointer[1]=a", "table",
     "use-after-free"},
    {"kernel = halo\nbuffer all = int[4]=iota\nbuffer part = int[1]\n"
     "allocation part = within:all+3\narg = all+1\narg = part",
     "all", ""},
};

static const PlanBuffer *buffer_at(const Plan *plan, uint64_t address) {
    const char *name = plan_target_at(plan, address).name;
    return name ? plan_buffer(plan, name) : NULL;
}

TEST_EACH(a_capture_saves_all_that_the_launch_reaches_at_the_same_addresses, reaching) {
    Plan *plan = linked_plan(reaching[_i][0]);
    const Plan *again = test_plan_run(capture(plan->steps.items[0], NULL), NULL);
    ck_assert(plan_run(plan, NULL, &(Error){0}));
    ck_assert_contains(findings_of(plan), reaching[_i][2]);
    ck_assert_str_eq(findings_of(again), findings_of(plan));
    ck_assert_ptr_null(plan_buffer(again, "unrelated"));
    const PlanBuffer *last = plan_buffer(plan, reaching[_i][1]), *saved = buffer_at(again, last->address);
    ck_assert_ptr_nonnull(saved);
    ck_assert_uint_eq(saved->address, last->address);
    ck_assert_mem_eq(saved->array.bytes, last->array.bytes, last->array.size_bytes);
}

typedef struct {
    int32_t value;
    float weight;
    uint64_t next;
} Node;

TEST_TIMES(a_list_of_more_allocations_than_a_launch_file_has_keys_is_captured, 2) {
    enum { LENGTH = 5000 };
    Plan *plan = linked_plan("kernel = walk\narg = Node[1]\narg = int[1]");
    Node *node = (Node *)plan_buffer(plan, "head")->array.bytes;
    MemoryAllocation *allocation = NULL;
    for (int i = 0; i < LENGTH; i++) {
        allocation = device_allocate(plan->device, &(MemoryRequest){.size_bytes = sizeof *node}, &(Error){0});
        node->next = allocation->address;
        node = (Node *)allocation->bytes;
        node->value = 1;
    }
    if (_i)
        device_free(plan->device, allocation, NULL);
    const Plan *again = test_plan_run(capture(plan->steps.items[0], NULL), NULL);
    ck_assert_int_eq(*(const int *)plan_buffer(again, "sum")->array.bytes, LENGTH - _i);
    ck_assert_int_eq(plan_has_error_finding(again), _i);
}

TEST(a_capture_that_cannot_be_finished_leaves_no_launch_file) {
    const Plan *plan = test_plan(test_launch_file("kernel = bump\nglobal = 1\narg = int[100000]"), NULL);
    CaptureSource source = {.source_name = "program.cl", .source = ""};
    Error error;
    file_let_writes_fail();
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, 200000}), 0);
    ck_assert(!capture_launch(&plan->steps.items[0]->launch, &source, test_path(""), &(Text){0}, &error));
    ck_assert_contains(error.message, "bump-data.npy: File too large");
    ck_assert_int_ne(access(test_path("bump-data.npy"), F_OK), 0);
    ck_assert_int_ne(access(test_path("bump.launch"), F_OK), 0);
}
