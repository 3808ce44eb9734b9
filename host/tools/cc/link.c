// Linking. Relocatable device code is found by looking through the bytes of objects and archives for fat
// binaries. A device link joins those units, and puts the result in an object that registers it.
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "frontend/source/fatbin_build.h"
#include "host/tools/cc/toolchain.h"

typedef struct {
    const Toolchain *toolchain;
    const Command *command;
    const Input *inputs, *end;
    Arena arena;
    LIST(Fatbin) units;
    uint32_t loose_count;    // of the first units, which are not from archives, and so certainly needed
    StringList linked_units; // those for which an input is a device link already
    StringList handles;      // see add_handles
    StringList words;
    Error *error;
} Link;

#define ADD(link, ...) WORDS_ADD(&(link)->arena, &(link)->words, __VA_ARGS__)
#define FORMAT(link, ...) arena_format(&(link)->arena, __VA_ARGS__)

// NULL if the linker would not find an archive in the folders that -L names.
static const char *find_archive(Link *link, const char *name) {
    LIST_EACH (folder, link->command->library_folders) {
        const char *archive = *name == ':' ? FORMAT(link, "%s/%s", *folder, name + 1)
                                           : FORMAT(link, "%s/lib%s.a", *folder, name);
        if (access(FORMAT(link, "%s/lib%s.so", *folder, name), R_OK) == 0)
            return NULL;
        if (access(archive, R_OK) == 0)
            return archive;
    }
    return NULL;
}

static bool add_image(Link *link, FatbinCode image, const char *path) {
    Fatbin fatbin;
    if (!fatbin_read(&link->arena, arena_copy(&link->arena, image.bytes, image.size_bytes, 1),
                     image.size_bytes, &fatbin, link->error))
        return error_reword(link->error, "%s: %s", path, link->error->message);
    if (fatbin.kind == FATBIN_EXECUTABLE)
        words_add(&link->arena, &link->linked_units, fatbin.units.items, fatbin.units.count);
    if (fatbin.kind != FATBIN_RELOCATABLE)
        return true;
    LIST_EACH (unit, link->units) {
        if (strcmp(unit->units.items[0], fatbin.units.items[0]) == 0)
            return true;
    }
    LIST_PUSH(&link->arena, link->units, fatbin);
    return true;
}

// From version 20 on, clang leaves it to the device link to define the variable that holds a unit's
// registration.
static void add_handles(Link *link, const Text *bytes) {
    static const char start[] = "__hip_gpubin_handle_";
    const char *end = text_string(bytes) + bytes->length;
    for (const char *at = text_string(bytes); (at = memmem(at, (size_t)(end - at), start, strlen(start)));
         at++) {
        size_t length = strlen(start) + strspn(at + strlen(start), "0123456789abcdef");
        strings_add_once(&link->arena, &link->handles, FORMAT(link, "%.*s", (int)length, at));
    }
}

// A shared library's device code is closed to others.
static bool read_units(Link *link, bool of_archives) {
    bool is_read = true;
    for (const Input *input = link->inputs; is_read && input < link->end; input++) {
        const char *path = input->kind == INPUT_BINARY    ? input->text
                           : input->kind == INPUT_LIBRARY ? find_archive(link, input->text)
                                                          : NULL;
        if (!path || path_has_ending(path, ".so") || strstr(path_base_name(path), ".so.") ||
            path_has_ending(path, ".a") != of_archives)
            continue;
        Text bytes = {0};
        is_read = file_read(path, SIZE_MAX / 2, &bytes, link->error);
        for (FatbinCode rest = {bytes.bytes, bytes.length}, image; is_read && fatbin_find(&rest, &image);)
            is_read = add_image(link, image, path);
        add_handles(link, &bytes);
        text_release(&bytes);
    }
    if (!of_archives)
        link->loose_count = link->units.count;
    return is_read;
}

static bool needs_device_link(const Link *link) {
    LIST_EACH (unit, link->units) {
        if (!strings_contain(&link->linked_units, unit->units.items[0]))
            return true;
    }
    return false;
}

// It registers before the units do, which have the priority 102. The symbols are weak, since a unit may be
// linked both in its library and in the program.
static void write_registration(const Link *link, Text *source) {
    text_format(
        source,
        "__asm__(\".pushsection .rodata\\n.balign 8\\nimage: .incbin \\\"linked" FATBIN_ENDING
        "\\\"\\n.popsection\");\n"
        "extern const char image[] __attribute__((visibility(\"hidden\")));\n"
        "void *simt_cuda_register_device_link(const void *), __hipUnregisterFatBinary(void *);\n"
        "static void *binary;\n"
        "__attribute__((constructor(101))) static void load(void) {\n"
        "    binary = simt_cuda_register_device_link(image);\n"
        "}\n"
        "__attribute__((destructor(101))) static void unload(void) { __hipUnregisterFatBinary(binary); }\n");
    LIST_EACH (handle, link->handles)
        text_format(source, "__attribute__((weak, visibility(\"hidden\"))) void *%s;\n", *handle);
    LIST_EACH (unit, link->units)
        text_format(source, "__attribute__((weak)) const char " DEVICE_LINK_SYMBOL "%s = 0;\n",
                    unit->units.items[0]);
}

static bool link_device_code(Link *link, const char *object) {
    const char *scratch = link->toolchain->scratch, *path = FORMAT(link, "%s/linked.c", scratch);
    SourceOutput output = {0};
    Text source = {0};
    bool is_linked =
        !link->units.count ||
        (references_check(link->units.items, link->units.count, link->loose_count, link->error) &&
         fatbin_link(link->units.items, link->units.count, &output, link->error));
    if (is_linked && link->units.count) {
        write_registration(link, &source);
        is_linked = file_write(FORMAT(link, "%s/linked" FATBIN_ENDING, scratch), output.code.bytes,
                               output.code.length, link->error) &&
                    (!link->command->shows_resources || resources_print(&output.code, link->error));
    }
    is_linked = is_linked && file_write(path, text_string(&source), source.length, link->error);
    source_output_release(&output);
    text_release(&source);
    StringList words = {0};
    WORDS_ADD(&link->arena, &words, link->toolchain->clang, "-fPIC", "-I", scratch, "-c", path, "-o", object);
    return is_linked && toolchain_run(link->toolchain, words, NULL, link->error);
}

static bool make_library(Link *link, const char *output) {
    ADD(link, link->command->archiver ? link->command->archiver : "ar", "qcs", output);
    for (const Input *input = link->inputs; input < link->end; input++) {
        if (input->kind == INPUT_BINARY)
            ADD(link, input->text);
    }
    if (!link->command->is_dry_run)
        (void)unlink(output);
    return toolchain_run(link->toolchain, link->words, NULL, link->error);
}

// As under nvcc, the order of files and libraries does not matter. The toolkit's libraries are found before
// any others of their names, and the program finds them where they are now.
static bool make_program(Link *link, const char *device_object, const char *output) {
    const Command *command = link->command;
    const char *libraries = FORMAT(link, "%s/lib64", link->toolchain->toolkit);
    ADD(link, link->toolchain->host_compiler);
    words_add(&link->arena, &link->words, command->host_options.items, command->host_options.count);
    if (*SANITIZER_OPTION)
        ADD(link, SANITIZER_OPTION);
    if (command->is_shared)
        ADD(link, "-shared");
    if (command->uses_openmp)
        ADD(link, "-fopenmp");
    // CMake copies each -L to its own links, where only the scripts will do; see mk/toolkit.sh.
    ADD(link, FORMAT(link, "--library-directory=%s", libraries), FORMAT(link, "-L%s/scripts", libraries));
    LIST_EACH (folder, command->library_folders)
        ADD(link, FORMAT(link, "-L%s", *folder));
    ADD(link, "-Wl,--no-as-needed", "-Wl,--start-group");
    if (device_object)
        ADD(link, device_object);
    for (const Input *input = link->inputs; input < link->end; input++)
        ADD(link, input->kind == INPUT_LIBRARY ? FORMAT(link, "-l%s", input->text) : input->text);
    ADD(link, "-Wl,--as-needed");
    if (!command->skips_runtime) // the second adds nothing here, but makes CMake choose it
        ADD(link, "-lcudart", "-lcudart_static");
    // An object may need it though this command does not say so, and CMake copies it to its own links.
    if (link->toolchain->openmp_folder)
        ADD(link, FORMAT(link, "-L%s", link->toolchain->openmp_folder), "-lomp");
    ADD(link, "-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl", "-Wl,--end-group", "-Xlinker", "-rpath",
        "-Xlinker", libraries, "-o", output);
    return toolchain_run(link->toolchain, link->words, NULL, link->error);
}

static bool run_link(Link *link, const char *output) {
    const Command *command = link->command;
    if (command->phase == PHASE_LIBRARY)
        return make_library(link, output);
    if (!command->is_dry_run && !command->skips_device_link &&
        !(read_units(link, false) && read_units(link, true)))
        return false;
    if (command->phase == PHASE_DEVICE_LINK)
        return link_device_code(link, output);
    const char *object =
        needs_device_link(link) ? FORMAT(link, "%s/linked.o", link->toolchain->scratch) : NULL;
    return (!object || link_device_code(link, object)) && make_program(link, object, output);
}

bool link_inputs(const Toolchain *toolchain, const Input *inputs, uint32_t input_count, const char *output,
                 Error *error) {
    Link link = {.toolchain = toolchain,
                 .command = toolchain->command,
                 .inputs = inputs,
                 .end = inputs + input_count,
                 .error = error};
    bool is_linked = run_link(&link, output);
    arena_release(&link.arena);
    return is_linked;
}
