// Any bytes are refused as SPIR-V with a message, or give kernels that compile in both builds and run.
#include "tests/fuzz/spirv/mutator.h"
#include "tests/fuzz/support/modules.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Error error = {0};
    FrontendModule *module =
        frontend_load(&(FrontendSpirv){.bytes = bytes, .size_bytes = size_bytes, .path = "fuzzed"}, &error);
    if (fuzz_try_module(module, &error))
        mutator_note_valid(bytes, size_bytes);
    return 0;
}
