// Any text is refused as PTX with a message, or gives kernels that are refused likewise or compile and run.
#include "frontend/ptx/ptx.h"

#include "tests/fuzz/support/modules.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Text text = {0};
    Error error = {0};
    text_append(&text, (const char *)bytes, size_bytes);
    fuzz_try_module(ptx_load("fuzzed", text_string(&text), &error), &error);
    text_release(&text);
    return 0;
}
