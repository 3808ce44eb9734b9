// Files and texts as users have them, and what is said of those that cannot be loaded.
#include <stdlib.h>
#include <unistd.h>

#include "tests/source/probe.h"

static const char *const awkward_names[] = {"two words.cl", "caf\xc3\xa9.CL", "$(a);'b' \"c\"#&*.cl",
                                            "-o.cl",        "@list.cl",       "back\\slash.Cl"};

TEST_EACH(any_file_name_loads_and_is_kept, awkward_names) {
    const char *name = awkward_names[_i];
    test_write(name, "#define VALUE 5\n" STORES_VALUE);
    ck_assert_int_eq(chdir(test_path("")), 0);
    const IsaProgram *program = test_compile((TestKernel){.path = name});
    ck_assert_int_eq(stored_by(program), 5);
    ck_assert_uint_eq(program->file_count, 1);
    ck_assert_str_eq(program->files[0], name);
}

TEST_TIMES(a_byte_order_mark_and_crlf_change_no_line, 2) {
    const char *text = "\xef\xbb\xbf#define VALUE \\\r\n __LINE__\r\n\r\n" STORES_VALUE;
    TestKernel kernel = _i ? (TestKernel){.text = text} : (TestKernel){.path = test_write("k.cl", text)};
    ck_assert_int_eq(value_of(kernel), 4);
}

TEST(text_in_memory_goes_by_its_name) {
    const char *name = "my \"caf\xc3\xa9\".cl";
    const IsaProgram *program =
        test_compile((TestKernel){.text = STORES_VALUE, .path = name, .options = "-DVALUE=1"});
    ck_assert_uint_eq(program->file_count, 1);
    ck_assert_contains(test_compile_error((TestKernel){.text = "\n" STORES_VALUE, .path = name}),
                       test_format("%s:2:41: error: use of undeclared identifier 'VALUE'", name));
}

TEST(an_error_in_a_header_keeps_its_file_and_line) {
    const char *header = test_write("h.h", "\n\nint broken(\n");
    const char *path = test_write("k.cl", "#include \"h.h\"\n;");
    const char *message = test_compile_error((TestKernel){.path = path});
    ck_assert_contains(message, "k.cl does not compile");
    ck_assert_contains(message, test_format("%s:3:", header));
}

TEST(warnings_reach_the_log_and_spirv_the_output) {
    const char *path = test_write("k.cl", "#warning mind this\n#define VALUE 9\n" STORES_VALUE);
    SourceOutput output = {0};
    Error error;
    for (int time = 0; time < 2; time++) { // the second comes from the cache
        frontend_module_destroy(source_load(&(SourceRequest){.path = path}, &output, &error));
        ck_assert_contains(text_string(&output.log), "k.cl:1:2: warning: mind this");
    }
    const char *binary = test_write_bytes("k.SPV", output.code.bytes, output.code.length);
    source_output_release(&output);
    ck_assert_int_eq(value_of((TestKernel){.path = binary}), 9);
}

TEST_TIMES(a_clean_source_leaves_the_log_empty, 2) {
    const char *path = test_write("k.cl", "#define VALUE 9\n" STORES_VALUE);
    SourceOutput output = {0};
    Error error;
    frontend_module_destroy(source_load(&(SourceRequest){.path = path, .optimize = _i}, &output, &error));
    ck_assert_uint_gt(output.code.length, 0);
    ck_assert_str_eq(text_string(&output.log), "");
    source_output_release(&output);
}

TEST(files_that_are_no_source_are_refused) {
    ck_assert_contains(test_compile_error((TestKernel){.path = "absent.cl"}),
                       "cannot read absent.cl: No such file");
    ck_assert_contains(test_compile_error((TestKernel){.path = "k.txt"}), ".spv .spvasm .cl .clcpp .cu");
    test_write("folder.cl/file", "");
    ck_assert_contains(test_compile_error((TestKernel){.path = test_path("folder.cl")}), "Is a directory");
    const char *wide = test_write_bytes("wide.cl", "\xff\xfek\0r\0", 6);
    ck_assert_contains(test_compile_error((TestKernel){.path = wide}), "UTF-16");
    const char *huge = test_write("huge.cl", "");
    ck_assert_int_eq(truncate(huge, SOURCE_MAX_BYTES + 1), 0);
    ck_assert_contains(test_compile_error((TestKernel){.path = huge}), "larger than the limit");
}

TEST_TIMES(cpp_for_opencl_loads, 2) {
    const char *text = "template <int N> struct Twice { int get() const { return 2 * N; } };\n"
                       "#define VALUE Twice<21>{}.get()\n" STORES_VALUE;
    ck_assert_int_eq(value_of((TestKernel){.text = text, .path = "k.clcpp", .optimize = _i}), 42);
}

// Fused, x * x - 1 keeps the 2^-24 that a rounded product loses.
TEST_TIMES(both_builds_contract_within_an_expression_only, 2) {
    const char *text =
        "inline float square(float x) { return x * x; }\n"
        "kernel void k(global float *v) { float x = v[0]; v[0] = x * x - 1; v[1] = square(x) - 1; }";
    float values[2] = {1 + 0x1p-12F};
    ExecLaunch launch = test_launch(test_compile((TestKernel){.text = text, .optimize = _i}), 1, 1,
                                    TEST_ARGS(TEST_BUFFER(values)));
    test_run_clean(&launch);
    ck_assert_float_eq(values[0], 0x1p-11F + 0x1p-24F);
    ck_assert_float_eq(values[1], 0x1p-11F);
}

TEST_TIMES(fence_flags_may_vary_and_floats_may_be_exchanged, 2) {
    const char *text =
        "void meet(cl_mem_fence_flags flags) { barrier(flags); mem_fence(flags); }\n"
        "kernel void k(global atomic_float *sum, global atomic_double *mark, global atomic_int *count) {\n"
        "    float old = 0;\n"
        "    while (!atomic_compare_exchange_weak(sum, &old, old + 0.5f));\n"
        "    int flags = 0;\n"
        "    memory_order order = memory_order_release;\n"
        "    memory_scope scope = memory_scope_work_group;\n"
        "    atomic_work_item_fence(flags, order, scope);\n"
        "    work_group_barrier(flags, scope);\n"
        "    sub_group_barrier(flags, scope);\n"
        "    atomic_fetch_add_explicit(count, 0, order, scope);\n"
        "    meet(CLK_GLOBAL_MEM_FENCE);\n"
        "    work_group_barrier(++flags, memory_scope_work_group);\n"
        "    atomic_compare_exchange_strong(count, &flags, 9);\n"
        "    double zero = 0;\n"
        "    atomic_compare_exchange_strong_explicit(mark, &zero, 3, memory_order_relaxed, "
        "memory_order_relaxed);\n"
        "}";
    float sum[1] = {0};
    double mark[1] = {0};
    int count[1] = {1};
    const IsaProgram *program =
        test_compile((TestKernel){.text = text, .options = "-cl-std=CL2.0", .optimize = _i});
    ExecLaunch launch =
        test_launch(program, 6, 6, TEST_ARGS(TEST_BUFFER(sum), TEST_BUFFER(mark), TEST_BUFFER(count)));
    test_run_clean(&launch);
    ck_assert(sum[0] == 3 && mark[0] == 3 && count[0] == 9);
}

static const char assembly[] = "\xef\xbb\xbf; OpNop in a comment\r\n"
                               "OpCapability Addresses OpCapability Kernel\r\n"
                               "OpMemoryModel Physical64 OpenCL\r\n"
                               "OpEntryPoint Kernel %k \"k ; \\\" OpNop\"\r\n"
                               "%void = OpTypeVoid\r\n"
                               "%int = OpTypeInt 32 0\r\n"
                               "%pointer = OpTypePointer CrossWorkgroup %int\r\n"
                               "%type = OpTypeFunction %void %pointer\r\n"
                               "%seven = OpConstant %int 7\r\n"
                               "%k = OpFunction %void None %type\r\n"
                               "%out = OpFunctionParameter %pointer\r\n"
                               "%entry = OpLabel\r\n"
                               "\r\n"
                               "OpStore %out %seven ; line 14\r\n"
                               "OpReturn\r\n"
                               "OpFunctionEnd";

TEST(assembly_runs_with_its_own_lines) {
    const IsaProgram *program = test_compile((TestKernel){.path = test_write("k.spvasm", assembly)});
    ck_assert_int_eq(stored_by(program), 7);
    ExecLaunch launch = test_launch(program, 1, 1, TEST_ARGS({.bytes = (char[1]){0}, .size_bytes = 1}));
    const Findings *findings = &test_run(&launch)->findings;
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_uint_eq(findings->list.items[0].site.location.line, 14);
    ck_assert_str_eq(findings->list.items[0].variable, "out");
}

TEST(invalid_assembly_is_refused_with_its_line) {
    char *text = arena_string(test_arena(), assembly);
    strstr(text, "%seven ; line")[1] = 'S';
    ck_assert_contains(test_compile_error((TestKernel){.text = text, .path = "k.spvasm"}),
                       "k.spvasm: line 14: invalid SPIR-V");
}

TEST(an_assembly_error_has_its_place) {
    const char *message =
        test_compile_error((TestKernel){.text = "OpCapability Kernel\n  OpFly\n", .path = "k.spvasm"});
    ck_assert_contains(message, "k.spvasm:2:3: ");
    ck_assert_contains(message, "OpFly");
}

static Text object_of(const char *text, const SourceHeader *header) {
    SourceRequest request = {.path = "part.cl",
                             .text = text,
                             .text_bytes = strlen(text) + 1,
                             .headers = header,
                             .header_count = header != NULL};
    SourceOutput output = {0};
    Error error;
    ck_assert_msg(source_compile_object(&request, &output, &error), "%s", error.message);
    Text object = output.code;
    test_defer(free, object.bytes);
    output.code = (Text){0};
    source_output_release(&output);
    return object;
}

TEST(objects_link_into_a_program) {
    SourceHeader header = {"lib/half.h", "int half_of(int x);\n#define VALUE half_of(24)"};
    Text objects[] = {object_of("#include \"lib/half.h\"\n" STORES_VALUE, &header),
                      object_of("int half_of(int x) { return x / 2; }", NULL)};
    SourceOutput linked = {0};
    Error error;
    ck_assert(source_link_objects(objects, 2, &linked, &error));
    FrontendModule *module = source_load_object(&linked.code, "part.cl", false, NULL, &error);
    ck_assert_msg(module, "%s", error.message);
    ck_assert_int_eq(stored_by(test_compile_for(module, "k", &(FrontendTarget){.max_registers = 32})), 12);
    frontend_module_destroy(module);

    ck_assert(!source_link_objects((Text[]){objects[1], objects[1]}, 2, &linked, &error));
    ck_assert_contains(error.message, "half_of");
    source_output_release(&linked);
}

TEST(a_header_in_memory_stays_in_the_scratch_folder) {
    SourceRequest request = {
        .path = "k.cl", .text = "", .headers = &(SourceHeader){"a/../../b.h", ""}, .header_count = 1};
    Error error;
    ck_assert_ptr_null(source_load(&request, NULL, &error));
    ck_assert_contains(error.message, "without '..'");
}
