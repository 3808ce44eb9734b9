// One line of LLVM's assembly language, split into tokens. LLVM prints each global and each instruction on a
// line of its own, and escapes the quotes and line ends in strings and names. So whatever a user has written
// lies within single tokens, and a rule that looks at keywords and punctuation cannot be fooled by it.
#pragma once

#include <stdbool.h>

#include "base/list.h"
#include "base/text.h"

// A keyword, type or number; a name with its sigil; a string; or one mark of punctuation. Several adjacent
// tokens, such as those of a type, are held in the same way.
typedef struct {
    const char *start;
    int length;
} LlvmText;

#define LLVM_TEXT(text) (text).length, (text).start // the arguments for %.*s

typedef struct {
    LlvmText text; // without the line end
    LIST(LlvmText) tokens;
    uint32_t opcode; // where that is, in an instruction: after the result and a call's `tail`
} LlvmLine;

// Tokens from `first` up to `end`, which is not among them.
typedef struct {
    uint32_t first, end;
} LlvmRange;

// Reads the next line and moves past it; false at the end. A zeroed LlvmLine is ready, and can be used again.
bool llvm_read_line(const char **text, LlvmLine *line);
void llvm_line_release(LlvmLine *line);

// An empty text past the last token.
LlvmText llvm_token(const LlvmLine *line, uint32_t index);
LlvmText llvm_span(const LlvmLine *line, LlvmRange range);
bool llvm_equal(LlvmText a, LlvmText b);
bool llvm_is(const LlvmLine *line, uint32_t index, const char *word);
bool llvm_starts(const LlvmLine *line, uint32_t index, const char *start);
// `words` has a space before and after each.
bool llvm_is_among(const LlvmLine *line, uint32_t index, const char *words);
// The first such token from `index` on that no brackets enclose; otherwise the bracket that closes the list,
// or the number of tokens.
uint32_t llvm_find(const LlvmLine *line, uint32_t index, const char *word);
// Whether the line has such a token outside any brackets.
bool llvm_has(const LlvmLine *line, const char *word);
// The token after the type that starts at `index`.
uint32_t llvm_skip_type(const LlvmLine *line, uint32_t index);

bool llvm_is_instruction(const LlvmLine *line);
bool llvm_has_result(const LlvmLine *line);
// The first token from `index` on that names a function and comes before its arguments; otherwise 0.
uint32_t llvm_function_name(const LlvmLine *line, uint32_t index);
// The token that names what a call calls; 0 if the line is no direct call.
uint32_t llvm_callee(const LlvmLine *line);
// ", !dbg !12", or nothing.
LlvmText llvm_debug_location(const LlvmLine *line);

// Appends the line, with other text in place of a range.
void llvm_write_replacing(Text *out, const LlvmLine *line, LlvmRange range, const char *replacement);

// Appends what replaces the line and returns true, or returns false to keep the line.
typedef bool LlvmLineRule(void *context, const LlvmLine *line, Text *out);
void llvm_map_lines(const char *module, Text *out, LlvmLineRule *rule, void *context);

// The same for one token.
typedef bool LlvmTokenRule(const LlvmLine *line, uint32_t index, Text *out);
void llvm_map_tokens(const char *module, Text *out, LlvmTokenRule *rule);

// Reads a module and appends another.
typedef void LlvmPass(const char *module, Text *out);
// NULL ends the passes.
void llvm_run_passes(const char *module, Text *out, LlvmPass *const *passes);
