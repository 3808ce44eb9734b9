// A place in the host's program, for findings to name.
#pragma once

#include <stdint.h>

typedef struct HostSite {
    const char *file; // NULL where the program has no line table
    uint32_t line;
    const char *text; // "main.cu:12", or else "app+0x1a2b"
} HostSite;
