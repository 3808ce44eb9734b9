// Hands the command line to simt-view, which is built and installed beside this program.
#include <stdlib.h>
#include <unistd.h>

#include "base/os/os.h"
#include "base/path.h"
#include "host/tools/run/command.h"

const char *command_viewer_path(Command *command) {
    const char *self = os_program_path(&command->arena);
    const char *path = self ? path_beside(&command->arena, self, "simt-view") : NULL;
    return path && access(path, X_OK) == 0 ? path : NULL;
}

Status command_view(Command *command) {
    const char *path = command_viewer_path(command);
    if (!path) {
        error_set(&command->error,
                  "--view needs simt-view beside simt-run; it is built where SDL2 is installed");
        return STATUS_NOT_RUN;
    }
    LIST(char *) words = {0};
    LIST_PUSH(&command->arena, words, arena_string(&command->arena, path));
    for (char *const *word = command->words; *word; word++)
        LIST_PUSH(&command->arena, words, *word);
    LIST_PUSH(&command->arena, words, NULL);
    execv(path, words.items);
    error_set_as(&command->error, ERROR_SYSTEM, "cannot start %s: %m", path);
    return STATUS_NOT_RUN;
}
