// nvcc gives most options a long and a short name. A value follows after an equals sign or as the next word,
// and directly after a one-letter name. Many values are lists between commas.
#include "host/tools/cc/command.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/path.h"
#include "base/prefix.h"
#include "base/text_file.h"
#include "frontend/source/shell_words.h"

enum { MAX_FILE_DEPTH = 16, MAX_FILE_BYTES = 16 << 20, LEAST_REGISTERS = 16 };

typedef struct Option Option;

typedef struct {
    Command *command;
    const Option *option; // the one in hand
    const char *language; // from -x
    bool forwards_unknown;
    unsigned file_depth;
    Error *error;
} Reader;

typedef bool Action(Reader *reader, const char *value);

struct Option {
    const char *name, *short_name; // without their dashes
    enum { FLAG, VALUE, VALUES } form;
    Action *action; // NULL where the option makes no difference here
    const char *text;
    size_t number; // a phase, or the offset of a member of Command
};

static bool read_words(Reader *reader, const StringList *words);

#define ADD(reader, list, ...) LIST_PUSH(&(reader)->command->arena, (reader)->command->list, __VA_ARGS__)
#define FORMAT(reader, ...) arena_format(&(reader)->command->arena, __VA_ARGS__)

// Actions

static bool set_phase(Reader *reader, const char *value) {
    (void)value;
    Phase old = reader->command->phase, new = reader->option->number;
    // `-dlink -c` is a device link, and `-M -c` only lists dependencies.
    if (old == PHASE_LINK || (new != PHASE_COMPILE && (old == PHASE_COMPILE || new > old)))
        reader->command->phase = new;
    return true;
}

static bool set_flag(Reader *reader, const char *value) {
    (void)value;
    *((bool *)reader->command + reader->option->number) = true;
    return true;
}

static bool set_string(Reader *reader, const char *value) {
    memcpy((char *)reader->command + reader->option->number, (const void *)&value, sizeof value);
    return true;
}

static bool read_choice(const Reader *reader, const char *value, const char *yes, const char *no,
                        bool *is_yes) {
    *is_yes = strcmp(value, yes) == 0;
    return *is_yes || strstr(no, FORMAT(reader, " %s ", value)) ||
           error_set(reader->error, "--%s takes one of:%s%s; not '%s'", reader->option->name, no, yes, value);
}

static bool set_relocatable(Reader *reader, const char *value) {
    return read_choice(reader, *value ? value : reader->option->text, "true", " false ",
                       &reader->command->is_relocatable);
}

static bool compile_device(Reader *reader, const char *value) {
    return set_relocatable(reader, value) && set_phase(reader, value);
}

static bool set_default_stream(Reader *reader, const char *value) {
    return read_choice(reader, value, "per-thread", " legacy null ", &reader->command->is_per_thread);
}

static bool set_runtime(Reader *reader, const char *value) {
    return read_choice(reader, value, "none", " static shared ", &reader->command->skips_runtime);
}

static bool set_dependencies(Reader *reader, const char *value) {
    reader->command->dependency_mode = FORMAT(reader, "-%s", reader->option->short_name);
    return !reader->option->number || set_phase(reader, value);
}

static bool set_language(Reader *reader, const char *value) {
    reader->language = strcmp(value, "none") == 0 ? NULL : value;
    return strstr(" c c++ cu cuda hip none ", FORMAT(reader, " %s ", value)) ||
           error_set(reader->error, "-x takes c, c++, cu or hip, not '%s'", value);
}

// As ptxas does, this raises a cap that is too low for any kernel.
static bool set_max_registers(Reader *reader, const char *value) {
    if (!*value || value[strspn(value, "0123456789")] || strlen(value) > 9)
        return error_set(reader->error, "-maxrregcount takes a whole number, not '%s'", value);
    uint32_t count = (uint32_t)strtoul(value, NULL, 10);
    reader->command->max_registers = count ? MAX(count, LEAST_REGISTERS) : 0;
    return true;
}

static bool forward_unknown(Reader *reader, const char *value) {
    (void)value;
    return reader->forwards_unknown = true;
}

static bool add_preprocessor(Reader *reader, const char *value) {
    ADD(reader, preprocessor_options, FORMAT(reader, "%s%s", reader->option->text, value));
    return true;
}

static bool add_device(Reader *reader, const char *value) {
    ADD(reader, device_options, FORMAT(reader, "%s%s", reader->option->text, value));
    return true;
}

static bool add_host(Reader *reader, const char *value) {
    ADD(reader, host_options, FORMAT(reader, "%s%s", reader->option->text, value));
    return true;
}

// The toolkit's archives are only for other linkers; see mk/toolkit.sh.
static bool add_library(Reader *reader, const char *value) {
    static const char archives[] =
        " cudart_static cublas_static cublasLt_static cufft_static curand_static nvrtc_static ";
    bool is_archive = strstr(archives, FORMAT(reader, " %s ", value));
    ADD(reader, inputs,
        (Input){INPUT_LIBRARY, is_archive ? FORMAT(reader, "%.*s", (int)strcspn(value, "_"), value) : value});
    return true;
}

static bool add_library_folder(Reader *reader, const char *value) {
    ADD(reader, library_folders, value);
    return true;
}

// nvcc hands these values to a shell, so one may hold several words.
static bool split_words(const Reader *reader, const char *value, StringList *words) {
    return shell_words_split(&reader->command->arena, value, words, reader->error);
}

static bool add_run_arguments(Reader *reader, const char *value) {
    return split_words(reader, value, &reader->command->run_arguments);
}

static bool add_linker_options(Reader *reader, const char *value) {
    StringList words = {0};
    if (!split_words(reader, value, &words))
        return false;
    LIST_EACH (word, words) {
        ADD(reader, inputs, (Input){INPUT_LINKER_OPTION, "-Xlinker"});
        ADD(reader, inputs, (Input){INPUT_LINKER_OPTION, *word});
    }
    return true;
}

static bool read_assembler_options(Reader *reader, const char *value) {
    StringList words = {0};
    if (!split_words(reader, value, &words))
        return false;
    LIST_EACH (word, words) {
        const char *name = *word + strspn(*word, "-");
        reader->command->shows_resources |= strcmp(name, "v") == 0 || strcmp(name, "verbose") == 0;
        if (starts_with(name, "maxrregcount=") && !set_max_registers(reader, strchr(name, '=') + 1))
            return false;
    }
    return true;
}

// What changes the meaning of the source must reach the device pass too.
static void add_host_word(Reader *reader, const char *word) {
    Command *command = reader->command;
    if (word[0] == '-' && word[1] && strchr("DUI", word[1]) && word[2])
        ADD(reader, preprocessor_options, word);
    else if (starts_with(word, "-std="))
        command->standard = strchr(word, '=') + 1;
    else if (starts_with(word, "-Wl,"))
        ADD(reader, inputs, (Input){INPUT_LINKER_OPTION, word});
    else if (starts_with(word, "-l"))
        add_library(reader, word + 2);
    else if (strcmp(word, "-fopenmp") == 0 || starts_with(word, "-fopenmp="))
        command->uses_openmp = true;
    else if (strcmp(word, "-shared") == 0)
        command->is_shared = true;
    else
        ADD(reader, host_options, word);
}

static bool add_host_options(Reader *reader, const char *value) {
    StringList words = {0};
    if (!split_words(reader, value, &words))
        return false;
    LIST_EACH (word, words)
        add_host_word(reader, *word);
    return true;
}

static bool read_options_file(Reader *reader, const char *path) {
    if (reader->file_depth == MAX_FILE_DEPTH)
        return error_set(reader->error, "%s: files of options are nested more than %d deep", path,
                         MAX_FILE_DEPTH);
    Text text = {0};
    StringList words = {0};
    reader->file_depth++;
    bool is_read = text_file_read(path, MAX_FILE_BYTES, &text, reader->error) &&
                   split_words(reader, text_string(&text), &words) && read_words(reader, &words);
    reader->file_depth--;
    text_release(&text);
    return is_read;
}

static bool refuse(Reader *reader, const char *value) {
    (void)value;
    return error_set(reader->error, "the option -%s is not supported: %s", reader->option->short_name,
                     reader->option->text);
}

#define PHASE(phase) FLAG, set_phase, NULL, phase
#define SWITCH(member) FLAG, set_flag, NULL, offsetof(Command, member)
#define STRING(member) VALUE, set_string, NULL, offsetof(Command, member)
#define PASS(form, action, text) form, action, text, 0
#define DO(form, action) form, action, NULL, 0
#define IGNORE(form) form, NULL, NULL, 0

static const Option options[] = {
    {"compile", "c", PHASE(PHASE_COMPILE)},
    {"device-c", "dc", FLAG, compile_device, "true", PHASE_COMPILE},
    {"device-w", "dw", FLAG, compile_device, "false", PHASE_COMPILE},
    {"device-link", "dlink", PHASE(PHASE_DEVICE_LINK)},
    {"link", "link", IGNORE(FLAG)},
    {"lib", "lib", PHASE(PHASE_LIBRARY)},
    {"run", "run", PHASE(PHASE_RUN)},
    {"fatbin", "fatbin", PHASE(PHASE_FATBIN)},
    {"cubin", "cubin", PHASE(PHASE_CUBIN)},
    {"ptx", "ptx", PHASE(PHASE_PTX)},
    {"preprocess", "E", PHASE(PHASE_PREPROCESS)},
    {"help", "h", PHASE(PHASE_HELP)},
    {"version", "V", PHASE(PHASE_VERSION)},
    {"toolkit", "toolkit", PHASE(PHASE_TOOLKIT)},
    {"list-gpu-arch", "arch-ls", PHASE(PHASE_LIST_ARCHITECTURES)},
    {"list-gpu-code", "code-ls", PHASE(PHASE_LIST_CODES)},
    {"cuda", "cuda", PASS(FLAG, refuse, "simt-cc makes no C++ of a .cu file")},
    {"optix-ir", "optix-ir", PASS(FLAG, refuse, "simt has no OptiX")},
    {"ltoir", "ltoir", PASS(FLAG, refuse, "use -dc -fatbin for code that is linked later")},

    {"generate-dependencies", "M", FLAG, set_dependencies, NULL, PHASE_DEPENDENCIES},
    {"generate-nonsystem-dependencies", "MM", FLAG, set_dependencies, NULL, PHASE_DEPENDENCIES},
    {"generate-dependencies-with-compile", "MD", DO(FLAG, set_dependencies)},
    {"generate-nonsystem-dependencies-with-compile", "MMD", DO(FLAG, set_dependencies)},
    {"dependency-output", "MF", STRING(dependency_file)},
    {"dependency-target-name", "MT", STRING(dependency_target)},
    {"generate-dependency-targets", "MP", SWITCH(has_phony_targets)},

    {"output-file", "o", STRING(output)},
    {"output-directory", "odir", STRING(output_folder)},
    {"compiler-bindir", "ccbin", STRING(host_compiler)},
    {"archiver-binary", "arbin", STRING(archiver)},
    {"std", "std", STRING(standard)},
    {"x", "x", DO(VALUE, set_language)},
    {"options-file", "optf", DO(VALUES, read_options_file)},
    {"define-macro", "D", PASS(VALUES, add_preprocessor, "-D")},
    {"undefine-macro", "U", PASS(VALUES, add_preprocessor, "-U")},
    {"include-path", "I", PASS(VALUES, add_preprocessor, "-I")},
    {"system-include", "isystem", PASS(VALUES, add_preprocessor, "-isystem")},
    {"pre-include", "include", PASS(VALUES, add_preprocessor, "--include=")},
    {"library", "l", DO(VALUES, add_library)},
    {"library-path", "L", DO(VALUES, add_library_folder)},
    {"compiler-options", "Xcompiler", DO(VALUES, add_host_options)},
    {"linker-options", "Xlinker", DO(VALUES, add_linker_options)},
    {"ptxas-options", "Xptxas", DO(VALUES, read_assembler_options)},
    {"run-args", "run-args", DO(VALUES, add_run_arguments)},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", DO(FLAG, forward_unknown)},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", DO(FLAG, forward_unknown)},
    {"forward-unknown-opts", "forward-unknown-opts", DO(FLAG, forward_unknown)},

    {"optimize", "O", PASS(VALUE, add_host, "-O")},
    {"profile", "pg", PASS(FLAG, add_host, "-pg")},
    {"no-exceptions", "noeh", IGNORE(FLAG)},
    {"ftemplate-depth", "ftemplate-depth", PASS(VALUE, add_preprocessor, "-ftemplate-depth=")},
    {"debug", "g", SWITCH(has_debug_information)},
    {"device-debug", "G", PASS(FLAG, add_preprocessor, "-D__CUDACC_DEBUG__")},
    {"shared", "shared", SWITCH(is_shared)},
    {"cudart", "cudart", DO(VALUE, set_runtime)},
    {"no-device-link", "nodlink", SWITCH(skips_device_link)},
    {"disable-warnings", "w", SWITCH(hides_warnings)},
    {"resource-usage", "res-usage", SWITCH(shows_resources)},
    {"verbose", "v", SWITCH(is_verbose)},
    {"dryrun", "dryrun", SWITCH(is_dry_run)},

    {"gpu-architecture", "arch", PASS(VALUE, add_device, "-arch=")},
    {"generate-code", "gencode", PASS(VALUE, add_device, "-gencode=")},
    {"use_fast_math", "use_fast_math", PASS(FLAG, add_device, "-use_fast_math")},
    {"ftz", "ftz", PASS(VALUE, add_device, "-ftz=")},
    {"fmad", "fmad", PASS(VALUE, add_device, "-fmad=")},
    {"maxrregcount", "maxrregcount", DO(VALUE, set_max_registers)},
    {"relocatable-device-code", "rdc", PASS(VALUE, set_relocatable, "")},
    {"default-stream", "default-stream", DO(VALUE, set_default_stream)},
    {"extended-lambda", "extended-lambda", IGNORE(FLAG)},
    {"expt-extended-lambda", "expt-extended-lambda", IGNORE(FLAG)},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", IGNORE(FLAG)},

    // hipcc's own
    {"genco", "genco", PHASE(PHASE_FATBIN)},
    {"fgpu-rdc", "fgpu-rdc", PASS(FLAG, set_relocatable, "true")},
    {"fno-gpu-rdc", "fno-gpu-rdc", PASS(FLAG, set_relocatable, "false")},
    {"fgpu-default-stream", "fgpu-default-stream", DO(VALUE, set_default_stream)},
    {"fgpu-flush-denormals-to-zero", "fgpu-flush-denormals-to-zero", PASS(FLAG, add_device, "-ftz=true")},
    {"emit-static-lib", "emit-static-lib", PHASE(PHASE_LIBRARY)},
};

// These make no difference here. They tune NVIDIA's or AMD's code generators, their diagnostics or their
// temporary files. Each has a space before and after it.
static const char ignored_flags[] =
    " generate-line-info lineinfo keep save-temps objdir-as-tempdir objtemp allow-unsupported-compiler"
    " dlink-time-opt dlto lto gen-opt-lto m64 dont-use-profile noprof extra-device-vectorization restrict"
    " keep-device-functions source-in-ptx src-in-ptx no-compress extensible-whole-program ewp use-local-env"
    " no-host-device-initializer-list nohdinitlist no-host-device-move-forward nohdmoveforward jobserver"
    " no-align-double display-error-number err-no no-display-error-number no-err-no Wreorder"
    " Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this Wno-deprecated-gpu-targets"
    " hip-link munsafe-fp-atomics mno-unsafe-fp-atomics mcumode mno-cumode mwavefrontsize64"
    " mno-wavefrontsize64 fno-gpu-flush-denormals-to-zero offload-compress ";
static const char ignored_with_value[] =
    " gpu-code code keep-dir threads t split-compile split-compile-extended machine m cudadevrt dopt"
    " Ofast-compile Ofc optimization-info opt-info libdevice-directory ldir target-directory target-dir"
    " prec-div prec-sqrt Werror diag-error diag-suppress diag-warn brief-diagnostics brief-diag"
    " ftemplate-backtrace-limit nvlink-options Xnvlink archive-options Xarchive Xcudafe Xfatbin Xcicc"
    " compress-mode jump-table-density jtd frandom-seed device-stack-protector static-global-template-stub"
    " device-entity-has-hidden-visibility offload-arch amdgpu-target rocm-path hip-path mllvm"
    " gpu-max-threads-per-block parallel-jobs ";

static const Option *find_option(const Reader *reader, const char *name) {
    static const Option flag = {"", "", IGNORE(FLAG)}, with_value = {"", "", IGNORE(VALUE)};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (strcmp(name, options[i].name) == 0 || strcmp(name, options[i].short_name) == 0)
            return &options[i];
    }
    const char *spaced = FORMAT(reader, " %s ", name);
    return strstr(ignored_flags, spaced) ? &flag : strstr(ignored_with_value, spaced) ? &with_value : NULL;
}

// `value` stays NULL where the word holds none.
static const Option *match_option(const Reader *reader, const char *word, const char **value) {
    const char *name = word + (word[1] == '-' ? 2 : 1);
    int length = (int)strcspn(name, "=");
    const Option *option = find_option(reader, FORMAT(reader, "%.*s", length, name));
    *value = option && name[length] ? name + length + 1 : NULL;
    if (option)
        return option->form == FLAG && *value ? NULL : option;
    if (name == word + 1 && strchr("DUILlOox", *name)) {
        *value = name + 1;
        return find_option(reader, FORMAT(reader, "%c", *name));
    }
    if (starts_with(word, "-isystem")) {
        *value = word + strlen("-isystem");
        return find_option(reader, "isystem");
    }
    bool is_thread_count = name[0] == 't' && isdigit((unsigned char)name[1]);
    *value = is_thread_count ? name + 1 : NULL;
    return is_thread_count ? find_option(reader, "t") : NULL;
}

// A comma stays within quotes or parentheses, after a backslash, and in an option for the linker.
static bool apply_to_each(Reader *reader, const Option *option, const char *values) {
    char *item = arena_string(&reader->command->arena, values), *next = item;
    bool is_quoted = false;
    int depth = 0;
    for (const char *at = values;; at++) {
        *next = '\0';
        if (*at &&
            (*at != ',' || is_quoted || depth > 0 || starts_with(item, "-Wl,") || strcmp(item, "-Wl") == 0)) {
            at += at[0] == '\\' && at[1] == ',';
            is_quoted ^= *at == '"';
            depth += (*at == '(') - (*at == ')');
            *next++ = *at;
            continue;
        }
        reader->option = option;
        if (*item && !option->action(reader, item))
            return false;
        if (!*at)
            return true;
        item = ++next;
    }
}

static bool apply(Reader *reader, const Option *option, const char *value) {
    reader->option = option;
    if (!option->action)
        return true;
    bool is_list =
        option->form == VALUES && !(reader->command->is_hipcc && option->action == add_preprocessor);
    return is_list ? apply_to_each(reader, option, value) : option->action(reader, value);
}

// hipcc takes any option of clang's. Those of the usual families are passed on under either name, and the
// host compiler names one that it does not know.
static bool read_unknown(Reader *reader, const char *word) {
    bool is_usual =
        (word[1] && strchr("fWmg", word[1])) ||
        strstr(" -pthread -pedantic -pipe -rdynamic -pie -no-pie -s -static-libstdc++ -static-libgcc ",
               FORMAT(reader, " %s ", word));
    if (!is_usual && !reader->forwards_unknown && !reader->command->is_hipcc)
        return error_set(reader->error, "unknown option '%s'; -Xcompiler passes one on to the host compiler",
                         word);
    add_host_word(reader, word);
    return true;
}

static bool read_words(Reader *reader, const StringList *words) {
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *value = NULL,
                   *next = i + 1 < words->count ? words->items[i + 1] : NULL;
        if (word[0] == '@' && !read_options_file(reader, word + 1))
            return false;
        if (word[0] != '-' && word[0] != '@')
            ADD(reader, inputs, (Input){INPUT_BINARY, word});
        if (word[0] != '-')
            continue;
        // nvcc's -Werror and -O take a value, and the host compilers' do not.
        bool is_host_flag = (strcmp(word, "-Werror") == 0 && (!next || *next == '-' || strchr(next, '.'))) ||
                            (strcmp(word, "-O") == 0 && (!next || !isdigit((unsigned char)*next) || next[1]));
        const Option *option = is_host_flag || !word[1] ? NULL : match_option(reader, word, &value);
        if (is_host_flag)
            add_host_word(reader, word);
        else if (!option && !read_unknown(reader, word))
            return false;
        if (!option)
            continue;
        if (option->form != FLAG && !value && !next)
            return error_set(reader->error, "the option %s needs a value", word);
        if (!apply(reader, option, option->form == FLAG ? "" : value ? value : words->items[++i]))
            return false;
    }
    return true;
}

// Inputs

static bool has_any_ending(const char *path, const char *endings) {
    const char *ending = strrchr(path_base_name(path), '.');
    for (const char *at = endings; ending && (at = strcasestr(at, ending)); at++) {
        if (at[strlen(ending)] == ' ')
            return true;
    }
    return false;
}

// As in nvcc, -x holds for every source, wherever it stands.
static bool classify(const Reader *reader, Input *input) {
    const char *path = input->text, *language = reader->language;
    bool is_hipcc = reader->command->is_hipcc;
    if (access(path, R_OK) != 0)
        return error_set_as(reader->error, ERROR_SYSTEM, "cannot read %s: %m", path);
    if (has_any_ending(path, ".o .obj .a .so .lib .lo ") || strstr(path_base_name(path), ".so."))
        return true;
    if (language)
        input->kind = strcmp(language, "c") == 0                 ? INPUT_C
                      : strcmp(language, "c++") == 0             ? INPUT_CXX
                      : strcmp(language, "hip") == 0 || is_hipcc ? INPUT_HIP
                                                                 : INPUT_CUDA;
    else if (path_has_ending(path, ".hip") || (is_hipcc && has_any_ending(path, ".cu .cpp .cc .cxx ")))
        input->kind = INPUT_HIP;
    else if (path_has_ending(path, ".cu"))
        input->kind = INPUT_CUDA;
    else if (has_any_ending(path, ".cpp .cc .cxx .c++ .c "))
        input->kind = strcmp(strrchr(path, '.'), ".c") == 0 ? INPUT_C : INPUT_CXX;
    else
        return error_set(reader->error,
                         "cannot tell what %s is; expected a .cu, .hip, .cpp, .c, .o, .a or .so "
                         "file, or else say -x cu",
                         path);
    return true;
}

static bool check_inputs(const Reader *reader) {
    Command *command = reader->command;
    uint32_t file_count = 0, source_count = 0;
    LIST_EACH (input, command->inputs) {
        file_count += input->kind == INPUT_BINARY || input->kind == INPUT_LIBRARY;
        if (input->kind == INPUT_BINARY && !classify(reader, input))
            return false;
        source_count += input_is_source(input);
    }
    bool is_each_apart = command->phase >= PHASE_COMPILE;
    if (!(is_each_apart ? source_count : file_count))
        return error_set(reader->error, "no input file; try --help");
    if (is_each_apart && command->output && source_count > 1)
        return error_set(reader->error, "-o names one file, but each of the %u sources makes its own",
                         source_count);
    return true;
}

bool command_read(Command *command, char *const *arguments, Error *error) {
    Reader reader = {.command = command, .error = error};
    StringList words = {0};
    command->is_hipcc = starts_with(path_base_name(arguments[0]), "hipcc");
    for (char *const *word = arguments + 1; *word; word++) {
        command->is_hipcc |= starts_with(*word, "--offload-arch") || starts_with(*word, "--amdgpu-target");
        LIST_PUSH(&command->arena, words, *word);
    }
    return read_words(&reader, &words) && (command->phase >= PHASE_HELP || check_inputs(&reader));
}
