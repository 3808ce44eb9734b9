#include "frontend/spirv/writer.h"

#include <string.h>

#include "frontend/spirv/unknown.h"

static void push_words(SpirvWriter *writer, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(&writer->module->arena, writer->code.words, words[i]);
}

SpirvWriter spirv_writer(SpirvModule *module) {
    SpirvWriter writer = {.module = module};
    push_words(&writer, module->header, SPIRV_HEADER_WORDS);
    return writer;
}

uint32_t spirv_new_id(SpirvWriter *writer) {
    return writer->code.words.items[SPIRV_ID_BOUND_WORD]++;
}

void spirv_writer_follow(SpirvWriter *writer, const SpirvInstr *instr) {
    size_t index = (size_t)(instr - writer->module->instrs.items);
    writer->note = index < writer->module->note_count ? writer->module->notes[index] : (SpirvTextNote){0};
}

void spirv_write_more(SpirvWriter *writer, const uint32_t *operands, size_t count) {
    if (writer->code.words.count - writer->last_start + count > SPIRV_MAX_INSTRUCTION_WORDS)
        FAIL(writer->module->failure, "an instruction would have more than the limit of %d words",
             SPIRV_MAX_INSTRUCTION_WORDS);
    push_words(writer, operands, count);
    writer->code.words.items[writer->last_start] += (uint32_t)count << SpvWordCountShift;
}

void spirv_write(SpirvWriter *writer, SpvOp op, const uint32_t *operands, size_t count) {
    writer->last_start = writer->code.words.count;
    push_words(writer, &(uint32_t){1 << SpvWordCountShift | op}, 1);
    LIST_PUSH(&writer->module->arena, writer->code.notes, writer->note);
    spirv_write_more(writer, operands, count);
}

void spirv_write_string(SpirvWriter *writer, const char *text) {
    size_t count = strlen(text) / sizeof(uint32_t) + 1;
    uint32_t *words = ARENA_NEW(&writer->module->arena, uint32_t, count);
    memcpy(words, text, strlen(text) + 1);
    spirv_write_more(writer, words, count);
}

uint32_t *spirv_write_copy(SpirvWriter *writer, const SpirvInstr *instr) {
    spirv_writer_follow(writer, instr);
    spirv_write(writer, instr->op, instr->words + 1, instr->word_count - 1);
    return writer->code.words.items + writer->last_start;
}

uint32_t spirv_write_value(SpirvWriter *writer, SpvOp op, uint32_t type, const uint32_t *operands,
                           size_t count) {
    uint32_t id = spirv_new_id(writer), head[] = {type, id};
    spirv_write(writer, op, head + !type, COUNT_OF(head) - !type);
    spirv_write_more(writer, operands, count);
    return id;
}

uint32_t spirv_declare(SpirvWriter *writer, SpvOp op, uint32_t type, const uint32_t *operands, size_t count) {
    Arena *arena = &writer->module->arena;
    uint32_t id = spirv_new_id(writer), word_count = (uint32_t)count + (type ? 3 : 2);
    LIST_PUSH(arena, writer->declarations, word_count << SpvWordCountShift | op);
    if (type)
        LIST_PUSH(arena, writer->declarations, type);
    LIST_PUSH(arena, writer->declarations, id);
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, writer->declarations, operands[i]);
    return id;
}

static void write_instruction(SpirvWriter *writer, const uint32_t *words) {
    spirv_write(writer, *words & SpvOpCodeMask, words + 1, (*words >> SpvWordCountShift) - 1);
}

void spirv_write_refusal(SpirvWriter *writer, const char *what) {
    write_instruction(writer, spirv_unknown_name(SPIRV_NAMES_OTHER, 0, what).words);
}

SpirvCode spirv_writer_finish(SpirvWriter *writer) {
    if (!writer->declarations.count)
        return writer->code;
    SpirvWriter whole = {.module = writer->module};
    const uint32_t *words = writer->code.words.items, *declarations = writer->declarations.items;
    push_words(&whole, words, SPIRV_HEADER_WORDS);
    words += SPIRV_HEADER_WORDS;
    uint32_t declared = 0;
    LIST_EACH (note, writer->code.notes) {
        whole.note = *note;
        for (; (*words & SpvOpCodeMask) == SpvOpFunction && declared < writer->declarations.count;
             declared += declarations[declared] >> SpvWordCountShift)
            write_instruction(&whole, declarations + declared);
        write_instruction(&whole, words);
        words += *words >> SpvWordCountShift;
    }
    return whole.code;
}
