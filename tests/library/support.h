// What the tests of simt.h share.
#pragma once

#include "host/api/simt.h"
#include "tests/support/command.h"

#define ck_assert_ok(call) ck_assert_msg((call) == SIMT_OK, "%s", simt_error_message())
#define ck_assert_fails(call, status, part)                                 \
    do {                                                                    \
        ck_assert_str_eq(simt_status_name(call), simt_status_name(status)); \
        ck_assert_contains(simt_error_message(), part);                     \
    } while (0)
#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define BUFFER(where) ((simt_argument){.address = (where)})
#define VALUE(Type, number) ((simt_argument){.value = &(Type){number}, .size_bytes = sizeof(Type)})

// A context and a stream, which last until the test ends.
typedef struct {
    simt_context *context;
    simt_stream *stream;
} Client;

Client client_open(const char *gpu, const char *const *settings);
simt_module *client_compile(Client client, const char *name, const char *text);
simt_kernel *client_kernel(simt_module *module, const char *name);
simt_address client_wrap(Client client, void *memory, size_t size_bytes, unsigned flags);
// One argument for each of the kernel's parameters.
simt_launch *client_launch(simt_stream *stream, simt_kernel *kernel, uint64_t global,
                           const simt_argument *arguments);
const simt_result *client_result(simt_launch *launch);
#define LAUNCH(stream, kernel, global, ...) \
    client_launch(stream, kernel, global, (simt_argument[]){__VA_ARGS__})
