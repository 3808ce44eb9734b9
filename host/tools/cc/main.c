// simt-cc, which builds CUDA and HIP programs for the simulated GPU. In the toolkit's bin folder it is also
// nvcc and hipcc, and says of itself what build systems expect those to say.
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/file.h"
#include "base/os/os.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/version.h"
#include "host/tools/cc/toolchain.h"

enum { PASSES_PER_SOURCE = 3 };

static const unsigned architectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 120};

typedef struct {
    const Toolchain *toolchain;
    const char **outputs; // one for each input
    atomic_bool has_failed;
} Sources;

static bool report(const Error *error) {
    if (*error->message)
        fprintf(stderr, "simt-cc: %s\n", error->message);
    return false;
}

static void print_information(const Command *command) {
    if (command->phase == PHASE_HELP)
        fputs(command_help, stdout);
    else if (command->phase == PHASE_VERSION && command->is_hipcc)
        printf("simt-cc " SIMT_VERSION ", in place of hipcc\nHIP version: 6.0.0\n");
    else if (command->phase == PHASE_VERSION)
        printf("simt-cc " SIMT_VERSION ", in place of nvcc: NVIDIA (R) Cuda compiler driver\n"
               "Cuda compilation tools, release " TOOLKIT_RELEASE ", V" TOOLKIT_RELEASE ".0\n");
    for (size_t i = 0; command->phase >= PHASE_LIST_ARCHITECTURES && i < COUNT_OF(architectures); i++)
        printf("%s_%u\n", command->phase == PHASE_LIST_CODES ? "sm" : "compute", architectures[i]);
}

// CMake learns from these where the toolkit is, even when the command has no file that exists.
static void print_settings(Command *command) {
    const char *toolkit = toolchain_find_toolkit(&command->arena, &(Error){0});
    Text libraries = {0};
    if (!toolkit)
        return;
    shell_word_quote(&libraries, arena_format(&command->arena, "-L%s/lib64/scripts", toolkit));
    fprintf(stderr,
            "#$ _HERE_=%s/bin\n#$ TOP=%s\n#$ PATH=%s\n#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=%s\n",
            toolkit, toolkit, getenv("PATH") ? getenv("PATH") : "", toolkit, text_string(&libraries));
    text_release(&libraries);
}

static const char *in_output_folder(Command *command, const char *name) {
    return command->output_folder ? arena_format(&command->arena, "%s/%s", command->output_folder, name)
                                  : name;
}

// A scratch object keeps its source's name, which an archive and the linker's messages show.
static const char *output_of(const Toolchain *toolchain, Command *command, const Input *source) {
    static const char *const endings[] = {[PHASE_COMPILE] = ".o",
                                          [PHASE_FATBIN] = FATBIN_ENDING,
                                          [PHASE_CUBIN] = ".cubin",
                                          [PHASE_PTX] = ".ptx"};
    const char *name = path_base_name(source->text);
    int length = path_stem_length(name);
    if (command->phase < PHASE_COMPILE)
        return arena_format(&command->arena, "%s/%td-%.*s.o", toolchain->scratch,
                            source - command->inputs.items, length, name);
    if (command->output || command->phase >= PHASE_PREPROCESS)
        return command->output;
    return in_output_folder(command,
                            arena_format(&command->arena, "%.*s%s", length, name, endings[command->phase]));
}

static void compile_job(void *context, uint64_t index, unsigned worker) {
    (void)worker;
    Sources *sources = context;
    const Input *input = &sources->toolchain->command->inputs.items[index];
    Error error;
    if (input_is_source(input) && !sources->has_failed &&
        !compile_source(sources->toolchain, input, (uint32_t)index, sources->outputs[index], &error))
        sources->has_failed = !report(&error);
}

// Replaces each source among the inputs with what is made of it.
static bool compile_sources(const Toolchain *toolchain, Command *command) {
    Sources sources = {.toolchain = toolchain,
                       .outputs = ARENA_NEW(&command->arena, const char *, command->inputs.count)};
    for (uint32_t i = 0; i < command->inputs.count; i++)
        sources.outputs[i] = output_of(toolchain, command, &command->inputs.items[i]);
    bool shares_output = command->phase >= PHASE_PREPROCESS || command->dependency_mode;
    Pool *pool =
        pool_create(shares_output ? 1 : MIN(1 + os_core_count() / PASSES_PER_SOURCE, POOL_MAX_WORKERS));
    pool_for_each(pool, command->inputs.count, 1, compile_job, &sources);
    pool_destroy(pool);
    for (uint32_t i = 0; i < command->inputs.count; i++) {
        if (input_is_source(&command->inputs.items[i]))
            command->inputs.items[i] = (Input){INPUT_BINARY, sources.outputs[i]};
    }
    return !sources.has_failed;
}

// A slip such as `-o main.cu main.cu` must not cost the source.
static bool check_output(const Command *command, Error *error) {
    struct stat output, status;
    if (!command->output || stat(command->output, &output) != 0)
        return true;
    LIST_EACH (input, command->inputs) {
        if (input->kind <= INPUT_BINARY && stat(input->text, &status) == 0 &&
            status.st_dev == output.st_dev && status.st_ino == output.st_ino)
            return error_set(error, "the output %s is also an input", command->output);
    }
    return true;
}

static const char *final_output(Command *command) {
    if (command->output)
        return command->output;
    return in_output_folder(command, command->phase == PHASE_LIBRARY       ? "a.a"
                                     : command->phase == PHASE_DEVICE_LINK ? "a_dlink.o"
                                                                           : "a.out");
}

static bool make(Command *command) {
    Toolchain toolchain = {0};
    Error error;
    bool is_made =
        (check_output(command, &error) && toolchain_open(&toolchain, command, &error)) || report(&error);
    is_made = is_made && compile_sources(&toolchain, command);
    if (is_made && command->phase < PHASE_COMPILE)
        is_made = link_inputs(&toolchain, command->inputs.items, command->inputs.count, final_output(command),
                              &error) ||
                  report(&error);
    toolchain_close(&toolchain);
    return is_made;
}

static bool run_program(Command *command) {
    const char *path = final_output(command);
    StringList words = {0};
    LIST_PUSH(&command->arena, words, strchr(path, '/') ? path : arena_format(&command->arena, "./%s", path));
    words_add(&command->arena, &words, command->run_arguments.items, command->run_arguments.count);
    LIST_PUSH(&command->arena, words, NULL);
    execv(words.items[0], (char *const *)words.items);
    fprintf(stderr, "simt-cc: cannot run %s: %m\n", path);
    return false;
}

static bool run(Command *command, char **arguments) {
    Error error;
    bool is_read = command_read(command, arguments, &error);
    if (command->is_verbose || command->is_dry_run)
        print_settings(command);
    if (!is_read)
        return report(&error);
    if (command->phase == PHASE_TOOLKIT) {
        const char *toolkit = toolchain_find_toolkit(&command->arena, &error);
        return toolkit ? puts(toolkit) >= 0 : report(&error);
    }
    if (command->phase >= PHASE_HELP) {
        print_information(command);
        return true;
    }
    return make(command) && (command->phase != PHASE_RUN || command->is_dry_run || run_program(command));
}

int main(int count, char **arguments) {
    (void)count;
    Command command = {0};
    bool has_succeeded = run(&command, arguments);
    arena_release(&command.arena);
    return has_succeeded && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
