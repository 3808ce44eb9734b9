// Words as a shell quotes them. Nothing is expanded.
#pragma once

#include "base/error.h"
#include "base/string_list.h"
#include "base/text.h"

// Appends the text's words.
bool shell_words_split(Arena *arena, const char *text, StringList *words, Error *error);
// Appends the word so that it is read back as one.
void shell_word_quote(Text *text, const char *word);
