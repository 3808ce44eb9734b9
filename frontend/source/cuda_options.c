#include "frontend/source/cuda_options.h"

#include <stdlib.h>

#include "base/prefix.h"
#include "frontend/source/cccl.h"

#define ARCHITECTURE "-arch="
#define CODE_FOR "-gencode="
#define FAST_MATH "-D__SIMT_FAST_MATH"
#define VERSION_MACRO "-D__SIMT_SM="
#define FLUSH "-ftz="

enum {
    NATIVE_VERSION = 90,  // the default GPU's compute capability, times ten
    DEFAULT_VERSION = 75, // as in simt/simt.cuh
};

enum { ASYNC_COPY_VERSION = 80 };

// nvcc has a short and a long name for most options.
#define BOTH(short_name, long_name, form, becomes) \
    {short_name, form, becomes}, {                 \
        long_name, form, becomes                   \
    }

const OptionRule cuda_option_rules[] = {
    BOTH("-std", "--std", OPTION_NAMED, "-std="),
    BOTH("-arch", "--gpu-architecture", OPTION_NAMED, ARCHITECTURE),
    BOTH("-gencode", "--generate-code", OPTION_NAMED, CODE_FOR),
    BOTH("-code", "--gpu-code", OPTION_NAMED, ""),
    BOTH("-isystem", "--system-include", OPTION_NAMED, "-I"),
    BOTH("-include", "--pre-include", OPTION_NAMED, "--include="),
    BOTH("-fmad=false", "--fmad=false", OPTION_FLAG, "-ffp-contract=off"),
    BOTH("-fmad=true", "--fmad=true", OPTION_FLAG, "-ffp-contract=on"),
    BOTH("-ftz=true", "--ftz=true", OPTION_FLAG, FLUSH "1"),
    BOTH("-ftz=false", "--ftz=false", OPTION_FLAG, FLUSH "0"),
    BOTH("-use_fast_math", "--use_fast_math", OPTION_FLAG, FAST_MATH),
    BOTH("-expt-relaxed-constexpr", "--expt-relaxed-constexpr", OPTION_FLAG, ""),
    BOTH("-extended-lambda", "--extended-lambda", OPTION_FLAG, ""),
    BOTH("-expt-extended-lambda", "--expt-extended-lambda", OPTION_FLAG, ""),
    BOTH("-lineinfo", "--generate-line-info", OPTION_FLAG, ""),
    {"-ftemplate-depth", OPTION_NAMED, "-ftemplate-depth="},
    {"--include-path", OPTION_NAMED, "-I"},
    {"--define-macro", OPTION_NAMED, "-D"},
    {"--undefine-macro", OPTION_NAMED, "-U"},
    {"--offload-arch", OPTION_NAMED, ""},
    {"-cl-std=", OPTION_PREFIX, ""}, // so that one launch file can serve both languages
    {"-w", OPTION_FLAG, NULL},
    {"-W", OPTION_PREFIX, NULL},
    {"-g", OPTION_FLAG, ""},
    {"-G", OPTION_FLAG, ""},
    {"-O", OPTION_PREFIX, ""},
    {0},
};

typedef struct {
    unsigned long version; // 0 for none
    bool is_specific;      // as sm_90a is: it has features that later GPUs lack
} Architecture;

// The name ends at a comma, as in the value of -gencode.
static bool parse_architecture(const char *name, Architecture *architecture) {
    *architecture = (Architecture){NATIVE_VERSION, false};
    if (strcmp(name, "native") == 0 || strcmp(name, "all") == 0 || strcmp(name, "all-major") == 0)
        return true;
    if (!starts_with(name, "sm_") && !starts_with(name, "compute_") && !starts_with(name, "lto_"))
        return false;
    const char *digits = strchr(name, '_') + 1, *suffix = digits + strspn(digits, "0123456789");
    *architecture = (Architecture){strtoul(digits, NULL, 10), *suffix == 'a'};
    const char *end = suffix + (*suffix == 'a' || *suffix == 'f');
    return architecture->version >= 10 && architecture->version < 1000 && (!*end || *end == ',');
}

// Of the versions that a program was built for, a GPU runs the newest that is not newer than itself.
static bool suits_better(Architecture new, Architecture old) {
    if (old.version > NATIVE_VERSION)
        return new.version < old.version;
    return !old.version || (new.version >= old.version &&new.version <= NATIVE_VERSION);
}

bool cuda_resolve_architecture(Arena *arena, const char *source, StringList *options, Error *error) {
    StringList resolved = {0};
    Architecture chosen = {0}, named;
    LIST_EACH (option, *options) {
        bool is_one_of_several = starts_with(*option, CODE_FOR);
        if (!is_one_of_several && !starts_with(*option, ARCHITECTURE)) {
            LIST_PUSH(arena, resolved, *option);
            continue;
        }
        const char *key = strstr(*option, "arch=");
        if (!key || !parse_architecture(key + strlen("arch="), &named))
            return error_set(
                error, "the build option %s names no architecture; expected one such as %s", *option,
                is_one_of_several ? "arch=compute_80,code=sm_80" : "sm_80, sm_90a, compute_75 or native");
        chosen = !is_one_of_several || suits_better(named, chosen) ? named : chosen;
    }
    if (!chosen.version && cccl_copies_are_named(source))
        chosen.version = ASYNC_COPY_VERSION;
    if (chosen.version)
        LIST_PUSH(arena, resolved, arena_format(arena, VERSION_MACRO "%lu", chosen.version));
    if (chosen.is_specific) {
        LIST_PUSH(arena, resolved, arena_format(arena, "-D__CUDA_ARCH_FEAT_SM%lu_ALL", chosen.version));
        LIST_PUSH(arena, resolved, arena_format(arena, "-D__CUDA_ARCH_SPECIFIC__=%lu0", chosen.version));
    }
    *options = resolved;
    return true;
}

unsigned cuda_architecture_of(Arena *arena, const char *source, const char *options) {
    StringList words = {0};
    Error ignored;
    if (options_read(arena, options, cuda_option_rules, &words, &ignored) &&
        cuda_resolve_architecture(arena, source, &words, &ignored)) {
        LIST_EACH (word, words) {
            if (starts_with(*word, VERSION_MACRO))
                return (unsigned)strtoul(*word + strlen(VERSION_MACRO), NULL, 10);
        }
    }
    return DEFAULT_VERSION;
}

void cuda_resolve_flushing(Arena *arena, StringList *options) {
    StringList resolved = {0};
    bool is_fast = false;
    const char *chosen = NULL;
    LIST_EACH (option, *options) {
        is_fast |= strcmp(*option, FAST_MATH) == 0;
        if (starts_with(*option, FLUSH))
            chosen = *option;
        else
            LIST_PUSH(arena, resolved, *option);
    }
    if (chosen ? strcmp(chosen, FLUSH "1") == 0 : is_fast)
        LIST_PUSH(arena, resolved, "-D__SIMT_FTZ");
    *options = resolved;
}
