// What -Xptxas -v prints, in ptxas's words, since courses teach their students to read those. The figures
// are simt's own, for the default GPU.
#include <stdio.h>

#include "host/device/launch.h"
#include "host/tools/cc/toolchain.h"

static bool print_kernel(const Launch *launch, Error *error) {
    const IsaSignature *kernel = launch_kernel(launch->module, launch->kernel_index);
    const IsaProgram *program = launch_program(launch, LAUNCH_OPTIMIZED, error);
    if (!program)
        return false;
    uint32_t spill_bytes = 4 * isa_file_size(program, ISA_FILE_SPILL);
    fprintf(stderr,
            "simt-cc info  : Compiling entry function '%s' for '" GPU_DEFAULT "'\n"
            "simt-cc info  : Function properties for %s\n"
            "    %u bytes stack frame, %u bytes of spills\n"
            "simt-cc info  : Used %u registers, %u bytes smem\n",
            kernel->symbol, kernel->name, program->private_bytes + spill_bytes, spill_bytes,
            isa_file_size(program, ISA_FILE_VECTOR), program->local_bytes);
    return true;
}

// A kernel that simt cannot run is no reason to stop a build: the program may never launch it.
bool resources_print(const Text *image, Error *error) {
    Gpu gpu;
    Fatbin fatbin;
    Arena arena = {0};
    SourceRequest request = {
        .path = "device code" FATBIN_ENDING, .text = image->bytes, .text_bytes = image->length};
    bool is_read = gpu_load(&gpu, GPU_DEFAULT, error) &&
                   fatbin_read(&arena, image->bytes, image->length, &fatbin, error);
    Launch launch = {.module =
                         is_read ? launch_module_open(&request, 1U << LAUNCH_OPTIMIZED, NULL, error) : NULL,
                     .gpu = &gpu,
                     .settings.max_registers = is_read ? fatbin.max_registers : 0};
    is_read = launch.module != NULL;
    for (; is_read && launch.kernel_index < launch_kernel_count(launch.module); launch.kernel_index++) {
        if (!print_kernel(&launch, error))
            fprintf(stderr, "simt-cc: warning: %s\n", error->message);
    }
    launch_module_destroy(launch.module);
    arena_release(&arena);
    return is_read;
}
