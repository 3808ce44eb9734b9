// What one run of simt-cc is asked to do, read from nvcc's or hipcc's command line.
#pragma once

#include "base/error.h"
#include "base/string_list.h"

typedef enum {
    PHASE_LINK,
    PHASE_RUN,
    PHASE_LIBRARY,
    PHASE_DEVICE_LINK,
    PHASE_COMPILE,
    PHASE_FATBIN,
    PHASE_CUBIN,
    PHASE_PTX,
    PHASE_PREPROCESS,
    PHASE_DEPENDENCIES,
    PHASE_HELP,
    PHASE_VERSION,
    PHASE_TOOLKIT,
    PHASE_LIST_ARCHITECTURES,
    PHASE_LIST_CODES,
} Phase;

typedef enum {
    INPUT_CUDA,
    INPUT_HIP,
    INPUT_CXX,
    INPUT_C,
    INPUT_BINARY,        // an object or a library
    INPUT_LIBRARY,       // -lNAME; the text is the name
    INPUT_LINKER_OPTION, // for the host compiler that links; it keeps its place among the files
} InputKind;

typedef struct {
    InputKind kind;
    const char *text;
} Input;

static inline bool input_is_source(const Input *input) {
    return input->kind <= INPUT_C;
}

static inline bool input_has_device_code(const Input *input) {
    return input->kind <= INPUT_HIP;
}

// A zeroed Command is ready to be read into.
typedef struct {
    Arena arena;
    Phase phase;
    LIST(Input) inputs;
    const char *output, *output_folder; // these and the other strings may be NULL
    const char *host_compiler, *archiver, *standard;

    StringList preprocessor_options; // for every pass; each is one word, such as -Ifolder
    StringList host_options;         // for compiling host code, and for linking
    StringList device_options;       // as frontend/source/cuda_options.c takes them
    StringList library_folders, run_arguments;
    uint32_t max_registers;

    const char *dependency_mode; // -M, -MM, -MD or -MMD
    const char *dependency_file, *dependency_target;
    bool has_phony_targets;

    bool is_hipcc, is_relocatable, is_shared, is_per_thread, uses_openmp, has_debug_information;
    bool skips_device_link, skips_runtime, shows_resources, hides_warnings, is_verbose, is_dry_run;
} Command;

// `arguments` is main's. The name hipcc changes what .cu and .cpp files are, as it does there.
bool command_read(Command *command, char *const *arguments, Error *error);
extern const char command_help[];
