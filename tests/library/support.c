#include "tests/library/support.h"

static void destroy(void *context) {
    simt_context_destroy(context);
}

Client client_open(const char *gpu, const char *const *settings) {
    Client client;
    ck_assert_ok(simt_context_create(gpu, settings, &client.context));
    test_defer(destroy, client.context);
    ck_assert_ok(simt_stream_create(client.context, &client.stream));
    return client;
}

simt_module *client_compile(Client client, const char *name, const char *text) {
    simt_module *module;
    ck_assert_ok(simt_module_compile(client.context, name, text, strlen(text), NULL, &module));
    return module;
}

simt_kernel *client_kernel(simt_module *module, const char *name) {
    simt_kernel *kernel;
    ck_assert_ok(simt_module_kernel(module, name, &kernel));
    return kernel;
}

simt_address client_wrap(Client client, void *memory, size_t size_bytes, unsigned flags) {
    simt_address address;
    ck_assert_ok(simt_wrap(client.context, memory, size_bytes, flags, "wrapped", &address));
    return address;
}

simt_launch *client_launch(simt_stream *stream, simt_kernel *kernel, uint64_t global,
                           const simt_argument *arguments) {
    simt_launch *launch;
    ck_assert_ok(simt_launch_kernel(stream, kernel, &(simt_grid){.global = {global}}, arguments,
                                    simt_kernel_parameter_count(kernel), &launch));
    return launch;
}

const simt_result *client_result(simt_launch *launch) {
    const simt_result *result;
    ck_assert_ok(simt_launch_result(launch, &result));
    return result;
}
