// Which of the command's options each pass over a source gets, and in what spelling.
#include <stdlib.h>

#include "base/bits.h"
#include "base/path.h"
#include "base/prefix.h"
#include "frontend/source/cccl.h"
#include "frontend/source/cuda_clang.h"
#include "host/compare/source_text.h"
#include "host/tools/cc/job.h"

// The toolkit's headers need C++14, which accepts all but a few programs in the standards before it.
static const char *standard_of(Job *job) {
    const char *given = job->command->standard;
    if (!given || !strstr(given, "++"))
        return "gnu++17";
    const char *year = strstr(given, "++") + 2;
    return FORMAT(job, "gnu++%s", strstr("98 03 0x 11", year) ? "14" : year);
}

// A build file may name a vendor's toolkit by its usual path. Its headers would hide ours.
static StringList preprocessor_options(Job *job) {
    StringList options = {0};
    if (input_has_device_code(job->source))
        LIST_PUSH(&job->arena, options, FORMAT(job, "-std=%s", standard_of(job)));
    if (job->poses_as_nvcc)
        LIST_PUSH(&job->arena, options, "-D__NVCC__=1");
    if (job->names_references)
        LIST_PUSH(&job->arena, options, CUDA_REFERENCES_OPTION);
    if (job->command->is_per_thread)
        WORDS_ADD(&job->arena, &options, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1",
                  "-DHIP_API_PER_THREAD_DEFAULT_STREAM=1");
    LIST_EACH (option, job->command->preprocessor_options) {
        const char *folder = starts_with(*option, "-I")         ? *option + strlen("-I")
                             : starts_with(*option, "-isystem") ? *option + strlen("-isystem")
                                                                : NULL;
        if (!folder || !toolchain_is_toolkit_include(&job->arena, folder))
            LIST_PUSH(&job->arena, options, *option);
    }
    return options;
}

static void add_option(Text *options, const char *start, const char *rest) {
    text_format(options, " %s", start);
    shell_word_quote(options, rest);
}

// The device pass gets no variables of the environment, for the cache's sake.
static void add_search_path(Job *job, Text *options, const char *variable) {
    const char *value = getenv(variable);
    for (char *rest = value ? arena_string(&job->arena, value) : NULL, *folder;
         (folder = strsep(&rest, ":"));) {
        if (*folder && !toolchain_is_toolkit_include(&job->arena, folder))
            add_option(options, "-I", folder);
    }
}

const char *job_device_options(Job *job) {
    Text options = {0};
    StringList shared = preprocessor_options(job);
    LIST_EACH (option, shared) {
        bool is_system = starts_with(*option, "-isystem"), is_forced = starts_with(*option, "--include=");
        if (is_forced)
            add_option(&options, "-include ", *option + strlen("--include="));
        else if (!is_system)
            add_option(&options, "", *option);
    }
    add_search_path(job, &options, "CPATH");
    LIST_EACH (option, shared) {
        if (starts_with(*option, "-isystem"))
            add_option(&options, "-isystem ", *option + strlen("-isystem"));
    }
    add_search_path(job, &options, "CPLUS_INCLUDE_PATH");
    LIST_EACH (option, job->command->device_options)
        add_option(&options, "", *option);
    LIST_EACH (option, job->command->host_options) {
        if (starts_with(*option, "-Wno-") && !strchr(*option, ','))
            add_option(&options, "", *option);
    }
    if (job->command->uses_openmp && job->toolchain->openmp_folder)
        add_option(&options, "", "-D_OPENMP=201811");
    const char *text = arena_string(&job->arena, text_string(&options));
    text_release(&options);
    return text;
}

// These were written for GCC. Clang warns of other things than GCC does, so -Werror would refuse programs
// that nvcc builds; and objcopy needs machine code.
static bool suits_clang(const char *option) {
    static const char *const starts[] = {"-Werror",
                                         "-pedantic-errors",
                                         "-flto",
                                         "-fno-fat-lto",
                                         "-fconcepts",
                                         "-fno-gnu-unique",
                                         "-fopt-info",
                                         "-ftree-",
                                         "-fno-tree-",
                                         "-fmax-errors",
                                         "-fdiagnostics-color"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (starts_with(option, starts[i]))
            return false;
    }
    return true;
}

static void add_dependency_options(Job *job) {
    const Command *command = job->command;
    if (!command->dependency_mode)
        return;
    bool is_alone = command->phase == PHASE_DEPENDENCIES;
    const char *name = path_base_name(job->source->text);
    const char *object = FORMAT(job, "%s%s%.*s.o", command->output_folder ? command->output_folder : "",
                                command->output_folder ? "/" : "", path_stem_length(name), name);
    const char *target = is_alone || !job->output ? object : command->output ? command->output : job->output;
    ADD(job, command->dependency_mode, command->dependency_target ? "-MT" : "-MQ",
        command->dependency_target ? command->dependency_target : target);
    if (command->dependency_file)
        ADD(job, "-MF", command->dependency_file);
    else if (!is_alone)
        ADD(job, "-MF", FORMAT(job, "%.*s.d", path_stem_length(target), target));
    if (command->has_phony_targets)
        ADD(job, "-MP");
}

// Findings about a host call name its line, so there are always line tables, and no call becomes a jump.
void job_add_host_options(Job *job) {
    const Command *command = job->command;
    StringList shared = preprocessor_options(job);
    words_add(&job->arena, &job->host_words, shared.items, shared.count);
    ADD(job, "-isystem", FORMAT(job, "%s/include", job->toolchain->toolkit));
    LIST_EACH (option, command->host_options) {
        if (strcmp(*option, "-g0") != 0 && (!input_has_device_code(job->source) || suits_clang(*option)))
            ADD(job, *option);
    }
    bool names_level = false;
    LIST_EACH (option, job->host_words)
        names_level |= starts_with(*option, "-g");
    if (!names_level)
        ADD(job, command->has_debug_information ? "-g" : "-g1");
    ADD(job, "-fno-optimize-sibling-calls");
    if (command->is_shared)
        ADD(job, "-fPIC");
    if (command->hides_warnings)
        ADD(job, "-w");
    if (command->uses_openmp && (!input_has_device_code(job->source) || job->toolchain->openmp_folder))
        ADD(job, "-fopenmp");
    add_dependency_options(job);
}

// Programs test __NVCC__ to learn that they are CUDA. Libraries such as Thrust test it to use what only nvcc
// has, and know clang as well. So it is defined where the program's own files name it and use no such
// library.
void job_read_names(Job *job) {
    Text folders = {0}, files = {0};
    StringList options = preprocessor_options(job);
    LIST_EACH (option, options) {
        if (starts_with(*option, "-I"))
            add_option(&folders, "", *option);
    }
    bool is_named = false, uses_cccl = false;
    (void)source_text_whole(job->source->text, text_string(&folders), &files, &(Error){0});
    for (size_t at = 0; at < files.length; at += strlen(files.bytes + at) + 1) {
        is_named |= strstr(files.bytes + at, "__NVCC__") != NULL;
        job->names_references |= cuda_names_references(files.bytes + at);
        uses_cccl |= cccl_is_named(files.bytes + at);
    }
    text_release(&folders);
    text_release(&files);
    job->poses_as_nvcc = job->source->kind == INPUT_CUDA && is_named && !uses_cccl;
}
