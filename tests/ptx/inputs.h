// The operands that forms.c tries: for each kind of value, four columns of 8-byte cells with a row for each
// thread. The first rows pair every edge value in column 0 with every one in column 1; the rest are random.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { INPUT_CASES = 1024 };

uint64_t *input_table(void);
size_t input_table_bytes(void);
// `kind` is a type of PTX, "count" or "lane".
size_t input_offset(const char *kind, unsigned column);
