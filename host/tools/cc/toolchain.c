#include "host/tools/cc/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os/os.h"
#include "base/path.h"
#include "frontend/source/tools.h"

void words_add(Arena *arena, StringList *words, const char *const *more, size_t count) {
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, *words, more[i]);
}

int path_stem_length(const char *path) {
    const char *ending = strrchr(path_base_name(path), '.');
    return (int)(ending ? (size_t)(ending - path) : strlen(path));
}

static bool exists(Arena *arena, const char *folder, const char *name) {
    return access(arena_format(arena, "%s/%s", folder, name), F_OK) == 0;
}

// It lies beside the program in a build folder, and under lib/ once installed.
const char *toolchain_find_toolkit(Arena *arena, Error *error) {
    const char *program = os_program_path(arena);
    char *folder = program ? dirname(arena_string(arena, program)) : NULL;
    if (folder && exists(arena, folder, "cuda/include/simt/simt.cuh"))
        return arena_format(arena, "%s/cuda", folder);
    if (folder && exists(arena, folder, "../lib/simt/cuda/include/simt/simt.cuh"))
        return arena_format(arena, "%s/lib/simt/cuda", dirname(folder));
    error_set_as(error, ERROR_SYSTEM, "cannot find the toolkit folder, cuda or ../lib/simt/cuda, beside %s",
                 program ? program : "this program");
    return NULL;
}

bool toolchain_is_toolkit_include(Arena *arena, const char *folder) {
    return exists(arena, folder, "simt/simt.cuh") || exists(arena, folder, "crt/host_config.h") ||
           exists(arena, folder, "hip/hip_version.h");
}

// -ccbin names the compiler, or the folder that holds it.
static const char *find_host_compiler(Command *command) {
    const char *given = command->host_compiler ? command->host_compiler : getenv("NVCC_CCBIN");
    struct stat status;
    if (given && stat(given, &status) == 0 && S_ISDIR(status.st_mode))
        return arena_format(&command->arena, "%s/g++", given);
    return given && *given ? given : "g++";
}

// That of another version of LLVM serves as well, and Debian lets only one be installed.
static const char *find_openmp(Arena *arena, const char *clang) {
    char *program = realpath(clang, NULL);
    const char *pattern = arena_format(arena, "{%s,/usr/lib/llvm-*}/lib/libomp.so",
                                       program ? dirname(dirname(program)) : "/usr");
    glob_t found = {0};
    const char *library =
        glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? dirname(arena_string(arena, found.gl_pathv[0])) : NULL;
    globfree(&found);
    free(program);
    return library;
}

bool toolchain_open(Toolchain *toolchain, Command *command, Error *error) {
    const char *tools[TOOL_COUNT] = {0};
    *toolchain = (Toolchain){.command = command, .host_compiler = find_host_compiler(command)};
    toolchain->toolkit = toolchain_find_toolkit(&command->arena, error);
    if (!toolchain->toolkit || !tools_find_llvm(&command->arena, tools, error))
        return false;
    toolchain->clang = tools[TOOL_CLANG];
    toolchain->openmp_folder = find_openmp(&command->arena, toolchain->clang);
    toolchain->scratch = folder_make_temporary(error);
    return toolchain->scratch != NULL;
}

void toolchain_close(Toolchain *toolchain) {
    if (toolchain->scratch)
        folder_remove(toolchain->scratch);
    free((char *)toolchain->scratch);
}

// CMake reads these lines, in nvcc's form, to learn how a program is linked.
static void show(const StringList *words) {
    Text line = {0};
    LIST_EACH (word, *words) {
        text_format(&line, " ");
        shell_word_quote(&line, *word);
    }
    fprintf(stderr, "#$%s\n", text_string(&line));
    text_release(&line);
}

// Returns 0 or an errno value.
static int spawn(const StringList *words, int error_stream, pid_t *child) {
    const char **arguments = (const char **)calloc(words->count + 1, sizeof *arguments);
    if (!arguments)
        return ENOMEM;
    memcpy((void *)arguments, (const void *)words->items, words->count * sizeof *arguments);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, error_stream, STDERR_FILENO);
    int cause = posix_spawnp(child, arguments[0], &files, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    free((void *)arguments);
    return cause;
}

static void collect(int stream, Text *log) {
    char chunk[4096];
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(stream, chunk, sizeof chunk))) > 0;)
        text_append(log, chunk, (size_t)count);
}

bool toolchain_run(const Toolchain *toolchain, StringList words, Text *log, Error *error) {
    const char *tool = words.items[0];
    if (toolchain->command->is_verbose || toolchain->command->is_dry_run)
        show(&words);
    if (toolchain->command->is_dry_run)
        return true;
    int ends[2] = {-1, STDERR_FILENO}, status = 0;
    if (log && !os_pipe(ends))
        return error_set_as(error, ERROR_SYSTEM, "cannot run %s: %m", tool);
    pid_t child = 0;
    int cause = spawn(&words, ends[1], &child);
    if (log) {
        close(ends[1]);
        collect(ends[0], log);
        close(ends[0]);
    }
    if (cause == ENOENT && !strchr(tool, '/'))
        return error_set_as(error, ERROR_SYSTEM,
                            "cannot find %s on PATH; on Debian or Ubuntu: sudo apt install %s", tool,
                            tool == toolchain->host_compiler ? tool : "binutils");
    if (cause)
        return error_set_as(error, ERROR_SYSTEM, "cannot run %s: %s", tool, strerror(cause));
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child)
        return error_set_as(error, ERROR_SYSTEM, "cannot wait for %s: %m", tool);
    if (WIFSIGNALED(status))
        return error_set_as(error, ERROR_SYSTEM, "%s was ended by a signal: %s", tool,
                            strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == 0 || error_set_as(error, ERROR_COMPILE, "%s", "");
}
