#include "frontend/source/llvm_ir/line.h"

#include <stdlib.h>
#include <string.h>

#define PUNCTUATION "()[]{}<>,=*"

// A quoted part belongs to the token that it is in: @"a name", c"bytes".
static const char *end_of_token(const char *at, const char *end) {
    if (strchr(PUNCTUATION, *at))
        return at + 1;
    for (bool is_quoted = false; at < end && (is_quoted || !strchr(PUNCTUATION " ;", *at)); at++)
        is_quoted ^= *at == '"';
    return at;
}

bool llvm_read_line(const char **text, LlvmLine *line) {
    const char *at = *text, *end = at + strcspn(at, "\n");
    if (!*at)
        return false;
    *text = *end ? end + 1 : end;
    line->text = (LlvmText){at, (int)(end - at)};
    line->tokens.count = 0;
    while ((at += strspn(at, " ")) < end && *at != ';') {
        const char *start = at;
        at = end_of_token(at, end);
        LIST_PUSH(NULL, line->tokens, (LlvmText){start, (int)(at - start)});
    }
    line->opcode = llvm_has_result(line) ? 2 : 0;
    line->opcode += llvm_is_among(line, line->opcode, " tail musttail notail ");
    return true;
}

void llvm_line_release(LlvmLine *line) {
    free(line->tokens.items);
    *line = (LlvmLine){0};
}

LlvmText llvm_token(const LlvmLine *line, uint32_t index) {
    return index < line->tokens.count ? line->tokens.items[index]
                                      : (LlvmText){line->text.start + line->text.length, 0};
}

LlvmText llvm_span(const LlvmLine *line, LlvmRange range) {
    LlvmText first = llvm_token(line, range.first), last = llvm_token(line, range.end - 1);
    return (LlvmText){first.start,
                      range.end > range.first ? (int)(last.start - first.start) + last.length : 0};
}

bool llvm_equal(LlvmText a, LlvmText b) {
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, (size_t)a.length) == 0);
}

bool llvm_is(const LlvmLine *line, uint32_t index, const char *word) {
    return llvm_equal(llvm_token(line, index), (LlvmText){word, (int)strlen(word)});
}

bool llvm_starts(const LlvmLine *line, uint32_t index, const char *start) {
    LlvmText token = llvm_token(line, index);
    return (size_t)token.length >= strlen(start) && memcmp(token.start, start, strlen(start)) == 0;
}

bool llvm_is_among(const LlvmLine *line, uint32_t index, const char *words) {
    LlvmText token = llvm_token(line, index);
    for (const char *word = words + 1, *end; (end = strchr(word, ' ')); word = end + 1) {
        if (llvm_equal(token, (LlvmText){word, (int)(end - word)}))
            return true;
    }
    return false;
}

uint32_t llvm_find(const LlvmLine *line, uint32_t index, const char *word) {
    for (int depth = 0; index < line->tokens.count; index++) {
        char first = *line->tokens.items[index].start;
        if (!depth && llvm_is(line, index, word))
            break;
        depth += (strchr("([{<", first) != NULL) - (strchr(")]}>", first) != NULL);
        if (depth < 0)
            break;
    }
    return index;
}

bool llvm_has(const LlvmLine *line, const char *word) {
    return llvm_is(line, llvm_find(line, 0, word), word);
}

static uint32_t skip_brackets(const LlvmLine *line, uint32_t opening) {
    return llvm_find(line, opening + 1, "") + 1;
}

uint32_t llvm_skip_type(const LlvmLine *line, uint32_t index) {
    index = llvm_is_among(line, index, " [ { < ") ? skip_brackets(line, index) : index + 1;
    while (llvm_is_among(line, index, " * addrspace ( "))
        index = llvm_is(line, index, "(") ? skip_brackets(line, index) : index + 1;
    return index;
}

bool llvm_is_instruction(const LlvmLine *line) {
    return line->tokens.count && *line->text.start == ' ';
}

bool llvm_has_result(const LlvmLine *line) {
    return llvm_is_instruction(line) && llvm_starts(line, 0, "%") && llvm_is(line, 1, "=");
}

uint32_t llvm_function_name(const LlvmLine *line, uint32_t index) {
    for (; index < line->tokens.count; index++) {
        if (llvm_starts(line, index, "@") && llvm_is(line, index + 1, "("))
            return index;
    }
    return 0;
}

uint32_t llvm_callee(const LlvmLine *line) {
    return llvm_is(line, line->opcode, "call") ? llvm_function_name(line, line->opcode) : 0;
}

LlvmText llvm_debug_location(const LlvmLine *line) {
    uint32_t at = llvm_find(line, 0, "!dbg");
    return llvm_span(line, llvm_is(line, at, "!dbg") ? (LlvmRange){at - 1, at + 2} : (LlvmRange){0});
}

void llvm_write_replacing(Text *out, const LlvmLine *line, LlvmRange range, const char *replacement) {
    LlvmText old = llvm_span(line, range);
    const char *rest = old.start + old.length;
    text_format(out, "%.*s%s%.*s\n", (int)(old.start - line->text.start), line->text.start, replacement,
                (int)(line->text.start + line->text.length - rest), rest);
}

void llvm_map_lines(const char *module, Text *out, LlvmLineRule *rule, void *context) {
    LlvmLine line = {0};
    while (llvm_read_line(&module, &line)) {
        if (rule(context, &line, out))
            continue;
        text_append(out, line.text.start, (size_t)line.text.length);
        text_append(out, "\n", 1);
    }
    llvm_line_release(&line);
}

void llvm_map_tokens(const char *module, Text *out, LlvmTokenRule *rule) {
    LlvmLine line = {0};
    const char *copied = module;
    while (llvm_read_line(&module, &line)) {
        for (uint32_t i = 0; i < line.tokens.count; i++) {
            LlvmText token = line.tokens.items[i];
            text_append(out, copied, (size_t)(token.start - copied));
            copied = token.start + (rule(&line, i, out) ? token.length : 0);
        }
    }
    text_append(out, copied, (size_t)(module - copied));
    llvm_line_release(&line);
}

void llvm_run_passes(const char *module, Text *out, LlvmPass *const *passes) {
    Text latest = {0};
    for (; passes[1]; passes++) {
        Text next = {0};
        (*passes)(module, &next);
        text_release(&latest);
        latest = next;
        module = text_string(&latest);
    }
    (*passes)(module, out);
    text_release(&latest);
}
