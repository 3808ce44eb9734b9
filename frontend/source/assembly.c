// The assembler stops at the first name that it does not know. Each instruction with that name is then
// exchanged for a stand-in that it does know, and the text is assembled again. In the binary, a stand-in
// becomes the instruction that carries the name (see unknown.h), and the reader decides what that stops.
#include "frontend/source/assembly.h"

#include <ctype.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "base/unwind.h"
#include "frontend/spirv/tools.h"
#include "frontend/spirv/unknown.h"

enum { MAX_UNKNOWN_NAMES = 200 };

typedef struct {
    const char *start;
    int length;
} Token;

// One instruction of the text.
typedef struct {
    Token result, opcode; // the result is empty if there is none
    const char *start, *end;
    uint32_t line;
    bool is_in_function;
    const char *stand_in;     // the text to assemble in its place, or NULL
    const char *unknown_name; // NULL if the stand-in is to stay
    SpirvNameRole role;
} Statement;

typedef LIST(Statement) StatementList;

// Past a comment, a word, or one blank.
static const char *token_end(const char *at) {
    if (*at == ';')
        return at + strcspn(at, "\n");
    if (isspace((unsigned char)*at))
        return at + 1;
    for (bool is_quoted = false; *at && (is_quoted || (*at != ';' && !isspace((unsigned char)*at))); at++) {
        if (*at == '"')
            is_quoted = !is_quoted;
        else if (*at == '\\' && at[1])
            at++;
    }
    return at;
}

// Empty at the end of the text.
static Token token_from(const char *at) {
    while (*at == ';' || isspace((unsigned char)*at))
        at = token_end(at);
    return (Token){at, *at ? (int)(token_end(at) - at) : 0};
}

static Token token_after(Token token) {
    return token_from(token.start + token.length);
}

static bool are_equal(Token a, Token b) {
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

static bool is_word(Token token, const char *word) {
    return are_equal(token, (Token){word, (int)strlen(word)});
}

static uint32_t count_lines(const char *from, const char *to) {
    uint32_t count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

// The assembler does not say, but only an opcode is a word of "Op" and a capital.
static StatementList split_statements(Arena *arena, const char *text) {
    StatementList statements = {0};
    Statement next = {.line = 1, .opcode = {text, 0}};
    Token before[2] = {{text, 0}, {text, 0}};
    for (Token token = token_from(text); token.length; token = token_after(token)) {
        if (starts_with(token.start, "Op") && isupper((unsigned char)token.start[2])) {
            bool has_result = is_word(before[1], "=") && *before[0].start == '%';
            next.line += count_lines(next.opcode.start, token.start);
            next.is_in_function &= !is_word(next.opcode, "OpFunctionEnd");
            next.is_in_function |= is_word(token, "OpFunction");
            next.opcode = token;
            next.result = has_result ? before[0] : (Token){token.start, 0};
            next.start = next.result.start;
            if (statements.count)
                LIST_LAST(statements).end = next.start;
            LIST_PUSH(arena, statements, next);
        }
        before[0] = before[1];
        before[1] = token;
    }
    if (statements.count)
        LIST_LAST(statements).end = text + strlen(text);
    return statements;
}

NoteList assembly_notes(Arena *arena, const char *text) {
    NoteList notes = {0};
    StatementList statements = split_statements(arena, text);
    LIST_EACH (statement, statements) {
        Token result = statement->result;
        bool is_named = result.length && !isdigit((unsigned char)result.start[1]);
        const char *name = is_named ? arena_format(arena, "%.*s", result.length - 1, result.start + 1) : NULL;
        LIST_PUSH(arena, notes, (SpirvTextNote){statement->line, name});
    }
    return notes;
}

// Empty past the last.
static Token operand_of(const Statement *statement, unsigned index) {
    Token token = token_after(statement->opcode);
    for (; index && token.start < statement->end; index--)
        token = token_after(token);
    return token.start < statement->end ? token : (Token){statement->end, 0};
}

// The name that the assembler complains of, or an empty token. It puts an enumerant that it does not know in
// quotes, but sees a float's encoding as the start of another instruction.
static Token culprit_of(const Statement *statement, const char *complaint) {
    const char *end = strrchr(complaint, '\''), *quote = strstr(complaint, " '");
    bool is_encoding =
        is_word(statement->opcode, "OpTypeFloat") && starts_with(complaint, "Expected <opcode>");
    bool is_name = starts_with(complaint, "Invalid ")
                       ? !strstr(complaint, " literal")
                       : strstr(complaint, "unknown extended instruction") != NULL;
    if (!quote || quote + 1 == end || !(is_name || is_encoding))
        return (Token){"", 0};
    Token name = {quote + 2, (int)(end - quote - 2)};
    for (Token token = statement->opcode; token.start < statement->end; token = token_after(token)) {
        Token unquoted = *token.start == '"' ? (Token){token.start + 1, MAX(token.length - 2, 0)} : token;
        if (are_equal(unquoted, name) && isalpha((unsigned char)*name.start))
            return token;
    }
    return (Token){"", 0};
}

// The statement up to the token, then other text, and the rest only if it is wanted.
static const char *with_replacement(Arena *arena, const Statement *statement, Token token, const char *text,
                                    bool keeps_rest) {
    const char *rest = keeps_rest ? token.start + token.length : statement->end;
    return arena_format(arena, "%.*s%s%.*s", (int)(token.start - statement->start), statement->start, text,
                        (int)(statement->end - rest), rest);
}

// Where the name has no bearing on results, one that the assembler knows will do. NULL for other names.
static const char *harmless_stand_in(Arena *arena, const Statement *statement, Token name) {
    Token op = statement->opcode;
    if (is_word(op, "OpSource"))
        return with_replacement(arena, statement, name, "Unknown", true);
    if (is_word(op, "OpCapability"))
        return "OpCapability !0x7ffffffe";
    if (is_word(op, "OpFunction") || is_word(op, "OpSelectionMerge") || is_word(op, "OpLoopMerge"))
        return with_replacement(arena, statement, name, "None", is_word(op, "OpFunction"));
    if (is_word(op, "OpExtInstWithForwardRefsKHR"))
        return with_replacement(arena, statement, op, "OpExtInst", true);
    if (starts_with(op.start, "OpExtInst") && starts_with(operand_of(statement, 2).start, "Debug"))
        return arena_format(arena, "%.*s = OpExtInst %.*s DebugInfoNone", statement->result.length,
                            statement->result.start,
                            (int)(operand_of(statement, 2).start - operand_of(statement, 0).start),
                            operand_of(statement, 0).start);
    return NULL;
}

// A stand-in has the id that the instruction defines or describes as its last word. False if it needs one
// and there is none.
static bool choose_stand_in(Arena *arena, Statement *statement, Token name) {
    Token op = statement->opcode, id = statement->result;
    const char *harmless = statement->stand_in ? NULL : harmless_stand_in(arena, statement, name);
    statement->stand_in = harmless;
    if (harmless)
        return true;
    bool is_member = starts_with(op.start, "OpMemberDecorate");
    bool is_decoration = is_member || starts_with(op.start, "OpDecorate");
    Token kind = operand_of(statement, is_member ? 2 : 1);
    if (is_decoration && (is_word(kind, "FPFastMathMode") || is_word(kind, "FuncParamAttr")))
        name = (Token){"FPFastMathMode", (int)strlen("FPFastMathMode")}; // the reader knows it as harmless
    else if (name.start != kind.start)
        is_decoration = false;
    statement->role = is_decoration ? SPIRV_NAMES_DECORATION
                      : starts_with(op.start, "OpExecutionMode") && name.start == kind.start
                          ? SPIRV_NAMES_EXECUTION_MODE
                      : id.length && starts_with(op.start, "OpType") ? SPIRV_NAMES_PART_OF_TYPE
                                                                     : SPIRV_NAMES_OTHER;
    statement->unknown_name = arena_format(arena, "%.*s", name.length, name.start);
    if (!id.length && !statement->is_in_function)
        id = operand_of(statement, is_word(op, "OpEntryPoint"));
    bool has_id = id.length && *id.start == '%';
    // A number is the one type that constants and switches of any literal can have.
    statement->stand_in = !has_id ? "OpNop"
                          : statement->role == SPIRV_NAMES_PART_OF_TYPE
                              ? arena_format(arena, "%.*s = OpTypeFloat 64", id.length, id.start)
                          : statement->result.length && *operand_of(statement, 0).start == '%'
                              ? arena_format(arena, "%.*s = OpUndef %.*s", id.length, id.start,
                                             operand_of(statement, 0).length, operand_of(statement, 0).start)
                              : arena_format(arena, "OpReturnValue %.*s", id.length, id.start);
    return has_id || statement->is_in_function;
}

static Token find_operand(const Statement *statement, Token wanted) {
    for (Token token = statement->opcode; token.start < statement->end; token = token_after(token)) {
        if (are_equal(token, wanted))
            return token;
    }
    return (Token){"", 0};
}

// What belongs to an unknown set of instructions is unknown too.
static bool replace_all(Arena *arena, StatementList *statements, Statement *first, Token name) {
    bool is_set = is_word(first->opcode, "OpExtInstImport");
    if (!name.length || first->unknown_name || !choose_stand_in(arena, first, name))
        return false;
    for (Statement *other = first + 1; other <= &LIST_LAST(*statements); other++) {
        Token found = are_equal(other->opcode, first->opcode) ? find_operand(other, name) : (Token){"", 0};
        if (is_set && is_word(other->opcode, "OpExtInst") && are_equal(operand_of(other, 1), first->result))
            found = name;
        if (found.length && !other->stand_in)
            choose_stand_in(arena, other, found);
    }
    return true;
}

typedef struct {
    Arena arena;
    const char *text;
    StatementList statements;
    spv_target_env version;
    spv_binary binary;
    spv_diagnostic diagnostic;
} Assembler;

static void release_assembler(void *context) {
    Assembler *assembler = context;
    spvBinaryDestroy(assembler->binary);
    spvDiagnosticDestroy(assembler->diagnostic);
    arena_release(&assembler->arena);
}

static void release_text(void *text) {
    text_release(text);
}

// Stand-ins keep the lines where they are. Returns the statement at fault, or NULL if there is none.
static Statement *assemble(Assembler *assembler) {
    Text text = {0};
    size_t *starts = ARENA_NEW(&assembler->arena, size_t, assembler->statements.count);
    const char *copied = assembler->text;
    LIST_EACH (statement, assembler->statements) {
        starts[statement - assembler->statements.items] = text.length + (size_t)(statement->start - copied);
        if (!statement->stand_in)
            continue;
        text_format(&text, "%.*s%s ", (int)(statement->start - copied), copied, statement->stand_in);
        const char *stand_in = statement->stand_in;
        for (uint32_t lines = count_lines(stand_in, stand_in + strlen(stand_in));
             lines < count_lines(statement->start, statement->end); lines++)
            text_append(&text, "\n", 1);
        copied = statement->end;
    }
    text_format(&text, "%s", copied);
    spvDiagnosticDestroy(assembler->diagnostic);
    assembler->diagnostic = NULL;
    Cleanup cleanup;
    cleanup_push(&cleanup, release_text, &text);
    assembler->binary = spirv_tools_assemble(text_string(&text), assembler->version, &assembler->diagnostic);
    cleanup_run(&cleanup);
    uint32_t count = assembler->binary || !assembler->diagnostic ? 0 : assembler->statements.count;
    while (count && starts[count - 1] > assembler->diagnostic->position.index)
        count--;
    return count ? &assembler->statements.items[count - 1] : NULL;
}

static void write_binary(const Assembler *assembler, Text *spirv) {
    const uint32_t *words = assembler->binary->code;
    size_t copied = 0, at = SPIRV_HEADER_WORDS, total = assembler->binary->wordCount;
    LIST_EACH (statement, assembler->statements) {
        size_t count = at < total ? MIN(words[at] >> SpvWordCountShift, total - at) : 0;
        if (statement->unknown_name && count) {
            text_append(spirv, (const char *)(words + copied), (at - copied) * sizeof *words);
            size_t id_word = statement->role == SPIRV_NAMES_PART_OF_TYPE ? MIN(1, count - 1) : count - 1;
            SpirvUnknownName name = spirv_unknown_name(statement->role, id_word ? words[at + id_word] : 0,
                                                       statement->unknown_name);
            text_append(spirv, (const char *)name.words, name.word_count * sizeof *name.words);
            copied = at + count;
        }
        at += count;
    }
    text_append(spirv, (const char *)(words + copied), (total - copied) * sizeof *words);
}

static spv_target_env version_of(const char *text) {
    static const char comment[] = "; Version: 1.";
    static const spv_target_env versions[] = {SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1,
                                              SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
                                              SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5};
    const char *found = strstr(text, comment);
    size_t minor = found ? (size_t)(found[strlen(comment)] - '0') : SIZE_MAX;
    return minor < COUNT_OF(versions) ? versions[minor] : SPV_ENV_UNIVERSAL_1_6;
}

bool assembly_encode(const char *path, const char *text, Text *spirv, Error *error) {
    Assembler assembler = {.text = text, .version = version_of(text)};
    Cleanup cleanup;
    cleanup_push(&cleanup, release_assembler, &assembler);
    assembler.statements = split_statements(&assembler.arena, text);
    Statement *faulty = assemble(&assembler);
    for (unsigned round = 0; faulty && round < MAX_UNKNOWN_NAMES; round++) {
        Token name = culprit_of(faulty, assembler.diagnostic->error);
        faulty =
            replace_all(&assembler.arena, &assembler.statements, faulty, name) ? assemble(&assembler) : NULL;
    }
    const spv_diagnostic_t *diagnostic = assembler.diagnostic;
    bool is_encoded = assembler.binary != NULL;
    if (is_encoded)
        write_binary(&assembler, spirv);
    else if (diagnostic)
        error_set(error, "%s:%zu:%zu: %s", path, diagnostic->position.line + 1,
                  diagnostic->position.column + 1, diagnostic->error);
    else
        error_set(error, "%s is not SPIR-V assembly", path);
    cleanup_run(&cleanup);
    return is_encoded;
}
