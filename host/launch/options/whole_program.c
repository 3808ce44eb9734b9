#include "host/launch/options/whole_program.h"

#include "base/path.h"
#include "base/text_file.h"
#include "frontend/source/recovery/tokens.h"

bool whole_program_has_main(const char *path) {
    Arena arena = {0};
    Text text = {0};
    TokenList tokens = {0};
    if (text_file_read(path, SOURCE_MAX_BYTES, &text, &(Error){0}))
        tokens_scan(&arena, text_string(&text), &tokens);
    bool has_main = false;
    for (uint32_t i = 1; i + 1 < tokens.count; i++)
        has_main |= token_is_any(&tokens.items[i - 1], "int auto signed __host__") &&
                    token_is(&tokens.items[i], "main") && token_is(&tokens.items[i + 1], "(");
    text_release(&text);
    arena_release(&arena);
    return has_main;
}

static bool describes_launch(const LaunchOptions *options) {
    return options->source.text || options->kernel.text || options->global.text || options->local.text ||
           options->grid.text || options->block.text || options->offset.text || options->arguments.count ||
           options->buffers.count || options->variables.count || options->shared_bytes;
}

bool whole_program_is_named(const OptionList *operands, const LaunchOptions *options) {
    bool has_device_code = false, has_main = false;
    LIST_EACH (operand, *operands)
        has_device_code |= path_has_ending(operand->text, ".cu") || path_has_ending(operand->text, ".hip");
    for (uint32_t i = 0; has_device_code && !describes_launch(options) && i < operands->count; i++)
        has_main |= whole_program_has_main(operands->items[i].text);
    return has_main;
}
