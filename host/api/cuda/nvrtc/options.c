// NVRTC's options, as those that simt's CUDA compiler takes.
#include <stdlib.h>
#include <sys/stat.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "host/api/cuda/nvrtc/program.h"

// These bear only on the code that NVIDIA's compiler would make, or on its messages. Each may have a value.
static const char *const without_effect[] = {"device-debug",
                                             "dopt",
                                             "prec-sqrt",
                                             "prec-div",
                                             "extra-device-vectorization",
                                             "modify-stack-limit",
                                             "restrict",
                                             "builtin-move-forward",
                                             "builtin-initializer-list",
                                             "device-int128",
                                             "device-float128",
                                             "Xptxas",
                                             "ptxas-options",
                                             "minimal",
                                             "no-source-include",
                                             "optimization-info",
                                             "opt-info",
                                             "display-error-number",
                                             "err-no",
                                             "no-display-error-number",
                                             "no-err-no",
                                             "diag-error",
                                             "diag-suppress",
                                             "diag-warn",
                                             "brief-diagnostics",
                                             "brief-diag",
                                             "version-ident",
                                             "dQ",
                                             "split-compile",
                                             "Ofast-compile",
                                             "Ofc",
                                             "pch",
                                             "pch-dir",
                                             "pch-verbose",
                                             "pch-messages",
                                             "frandom-seed",
                                             "no-cache",
                                             "extensible-whole-program",
                                             "ewp",
                                             "mcumode",
                                             "mwavefrontsize64",
                                             "munsafe-fp-atomics",
                                             "ffast-math",
                                             "fno-gpu-rdc"};

// The value of "--name=value", "-name=value" or "-name value"; empty if there is none, and NULL for another
// name.
static const char *value_of(const char *word, const char *name) {
    word += strspn(word, "-");
    if (!starts_with(word, name) || !strchr("= ", word[strlen(name)]))
        return NULL;
    return word + strlen(name) + strspn(word + strlen(name), "= ");
}

static const char *value_of_either(const char *word, const char *name, const char *short_name) {
    return value_of(word, name) ? value_of(word, name) : value_of(word, short_name);
}

// Programs name the vendor's headers, since NVRTC has few of its own. Those would hide ours.
static bool is_vendors_folder(Arena *arena, const char *folder) {
    struct stat status;
    return stat(arena_format(arena, "%s/crt/host_defines.h", folder), &status) == 0 ||
           stat(arena_format(arena, "%s/hip/amd_detail", folder), &status) == 0;
}

static void pass_on(Text *text, const char *start, const char *rest) {
    text_format(text, " %s'", start);
    for (; *rest; rest++)
        text_format(text, *rest == '\'' ? "'\\''" : "%c", *rest);
    text_format(text, "'");
}

static bool read_option(Arena *arena, const char *word, RtcOptions *options, Text *text, Error *error) {
    const char *value =
        starts_with(word, "-I") ? word + 2 + strspn(word + 2, "= ") : value_of(word, "include-path");
    for (size_t i = 0; i < COUNT_OF(without_effect); i++) {
        if (value_of(word, without_effect[i]))
            return true;
    }
    if (value) {
        if (!is_vendors_folder(arena, value))
            pass_on(text, "-I", value);
    } else if (starts_with(word, "-D") || starts_with(word, "-U")) {
        pass_on(text, word[1] == 'D' ? "-D" : "-U", word + 2 + strspn(word + 2, " "));
    } else if ((value = value_of(word, "maxrregcount"))) {
        options->max_registers = (uint32_t)strtoul(value, NULL, 10);
    } else if ((value = value_of_either(word, "relocatable-device-code", "rdc"))) {
        options->is_relocatable = strcmp(value, "false") != 0;
    } else if (value_of_either(word, "device-c", "dc") || value_of(word, "fgpu-rdc")) {
        options->is_relocatable = true;
    } else if (value_of_either(word, "device-w", "dw")) {
        options->is_relocatable = false;
    } else if (value_of_either(word, "device-as-default-execution-space", "default-device")) {
        options->defaults_to_device = true;
    } else if ((value = value_of(word, "std"))) {
        // Our headers need C++14, which accepts all but a few programs in the standards before it.
        pass_on(text, "-std=", strstr("c++03 c++11", value) ? "c++14" : value);
    } else if ((value = value_of_either(word, "gpu-architecture", "arch"))) {
        if (!starts_with(value, "gfx"))
            pass_on(text, "-arch=", value);
    } else if (value_of(word, "disable-warnings")) {
        pass_on(text, "", "-w");
    } else if (value_of_either(word, "dlink-time-opt", "dlto") || value_of(word, "optix-ir") ||
               value_of(word, "gen-opt-lto")) {
        return error_set(error, "simt does not have the option %s; it makes neither LTO IR nor OptiX IR",
                         word);
    } else {
        pass_on(text, "", word);
    }
    return true;
}

static bool takes_next_word(const char *word) {
    static const char *const names[] = {"-I",     "-D", "-U", "-include", "-arch", "-std", "-maxrregcount",
                                        "-Xptxas"};
    return strings_contain(&(StringList){(const char **)names, COUNT_OF(names), 0}, word);
}

bool rtc_read_options(Arena *arena, const char *const *words, int count, RtcOptions *options, Error *error) {
    Text text = {0};
    bool are_valid = true;
    for (int i = 0; are_valid && i < count; i++) {
        const char *word = words[i] ? words[i] + strspn(words[i], " ") : "";
        if (takes_next_word(word) && i + 1 < count && words[i + 1])
            word = arena_format(arena, "%s%s%s", word, strlen(word) > 2 ? "=" : "", words[++i]);
        are_valid = !*word || read_option(arena, word, options, &text, error);
    }
    options->text = arena_string(arena, text_string(&text));
    text_release(&text);
    return are_valid && source_check_options(source_language(SOURCE_CUDA), options->text, error);
}
