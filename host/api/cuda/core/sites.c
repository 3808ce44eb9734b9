// Finds the user's line for a call. It walks the stack from the inside, and within each frame the functions
// that were inlined there, until a line lies neither in simt nor in a library's header. So a copy that Thrust
// makes belongs to the line that calls Thrust. Each address is looked up once.
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "base/os/os.h"
#include "base/prefix.h"
#include "base/thread.h"
#include "host/api/cuda/core/core.h"

typedef struct {
    const char *name;
    bool is_runtime;
    Dwarf *dwarf; // NULL without debug information
} Image;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Arena arena;
static KeyMap images, sites; // by the address at which each is loaded, and by the address of an instruction
static HostSite nowhere = {.text = "an unknown place"};

static const Image *image_of(const struct link_map *map) {
    Image *image = key_map_find(&images, (uintptr_t)map->l_ld);
    if (image)
        return image;
    const char *path = *map->l_name ? map->l_name : os_program_path(&arena);
    char real[PATH_MAX];
    image = ARENA_NEW(&arena, Image, 1);
    image->name = arena_string(&arena, path && realpath(path, real) ? strrchr(real, '/') + 1 : "?");
    image->is_runtime = starts_with(image->name, "libsimt-") || starts_with(image->name, "libc.so") ||
                        starts_with(image->name, "libasan.so") || starts_with(image->name, "libtsan.so");
    int file = path && !image->is_runtime ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        image->dwarf = dwarf_begin(file, DWARF_C_READ); // which maps the file
        close(file);
    }
    key_map_set(&images, &arena, (uintptr_t)map->l_ld, image);
    return image;
}

static bool is_users(const char *file) {
    static const char *const folders[] = {"/cuda/include/", "/include/c++/", "/usr/include/",
                                          "/lib/gcc/",      "/lib/clang/",   "/thrust/",
                                          "/cub/",          "/cuda/std/",    "/cuda/__"};
    bool is_header = file && !strstr(file, ".cpp") && strcmp(file + MAX(strlen(file), 3) - 3, ".cu") != 0;
    for (size_t i = 0; is_header && i < COUNT_OF(folders); i++) {
        if (strstr(file, folders[i]))
            return false;
    }
    return file != NULL;
}

// Relative to the working folder if it lies there, as the compiler's command probably had it.
static const char *spell_file(Dwarf_Die *unit, const char *file) {
    Dwarf_Attribute attribute;
    const char *built_in = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    char real[PATH_MAX], here[PATH_MAX];
    if (!realpath(*file == '/' || !built_in ? file : arena_format(&arena, "%s/%s", built_in, file), real))
        return arena_string(&arena, file);
    bool is_within = getcwd(here, sizeof here) && starts_with(real, here) && real[strlen(here)] == '/';
    return arena_string(&arena, is_within ? real + strlen(here) + 1 : real);
}

typedef struct {
    const char *file;
    Dwarf_Word line;
} Line;

// The innermost call that the user wrote, among those inlined at the address.
static void find_inlined_call(Dwarf_Die *scope, Dwarf_Files *files, Dwarf_Addr address, Line *found) {
    Dwarf_Die child;
    for (int status = dwarf_child(scope, &child); !status; status = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) != DW_TAG_namespace && dwarf_haspc(&child, address) != 1)
            continue;
        Dwarf_Attribute attribute;
        Dwarf_Word file, line;
        if (!dwarf_formudata(dwarf_attr(&child, DW_AT_call_file, &attribute), &file) &&
            !dwarf_formudata(dwarf_attr(&child, DW_AT_call_line, &attribute), &line) &&
            is_users(dwarf_filesrc(files, file, NULL, NULL)))
            *found = (Line){dwarf_filesrc(files, file, NULL, NULL), line};
        find_inlined_call(&child, files, address, found);
    }
}

// clang writes no index of addresses, so each unit is asked.
static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit) {
    for (Dwarf_CU *next = NULL; dwarf && !dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL);) {
        if (dwarf_haspc(unit, address) == 1)
            return true;
    }
    return false;
}

// `nowhere` for a frame that is not the user's.
static HostSite *look_up(uintptr_t address) {
    Dl_info info;
    struct link_map *map;
    if (!dladdr1(cuda_pointer(address), &info, (void **)&map, RTLD_DL_LINKMAP) || image_of(map)->is_runtime)
        return &nowhere;
    const Image *image = image_of(map);
    HostSite *site = ARENA_NEW(&arena, HostSite, 1);
    address -= map->l_addr;
    Dwarf_Die unit;
    Dwarf_Line *row = find_unit(image->dwarf, address, &unit) ? dwarf_getsrc_die(&unit, address) : NULL;
    int number = 0;
    if (!row || dwarf_lineno(row, &number)) {
        site->text = arena_format(&arena, "%s+0x%zx", image->name, (size_t)address);
        return site;
    }
    Line line = {dwarf_linesrc(row, NULL, NULL), (Dwarf_Word)number};
    Dwarf_Files *files;
    if (!is_users(line.file) && !dwarf_getsrcfiles(&unit, &files, NULL))
        find_inlined_call(&unit, files, address, &line);
    if (!is_users(line.file))
        return &nowhere;
    site->file = spell_file(&unit, line.file);
    site->line = (uint32_t)line.line;
    site->text = site->line ? arena_format(&arena, "%s:%u", site->file, site->line) : site->file;
    return site;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *result) {
    const HostSite **best = result;
    int is_exact = 0; // as where a signal came; otherwise it is a return address
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    address -= !is_exact;
    HostSite *site = key_map_find(&sites, address);
    if (!site)
        key_map_set(&sites, &arena, address, site = look_up(address));
    if (site->file || *best == &nowhere)
        *best = site;
    return site->file ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void walk_stack(void *best) {
    Cleanup held;
    thread_lock(&mutex, &held);
    _Unwind_Backtrace(visit_frame, best);
    cleanup_run(&held);
}

const HostSite *cuda_find_site(void) {
    const HostSite *best = &nowhere;
    int programs_errno = errno;
    unwind_catch(walk_stack, (void *)&best, NULL);
    errno = programs_errno;
    return best;
}
