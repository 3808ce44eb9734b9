// An ordinary OpenCL program, for tests of `simt-run --`. It does what its arguments say, in order.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 4096, NO_PLATFORM = 9 };

static const char *source =
    "kernel void good(global int *x, int n) { x[get_global_id(0)] += n; }\n"
    "kernel void bad(global int *x, int n) { x[get_global_id(0) + 1] = n; }\n"
    "kernel void stuck(global volatile int *x, int n) { while (*x != -n) {} }\n"
    "kernel void talk(global int *x, int n) { if (!get_global_id(0)) printf(\"x %.1f\\n\", (float)*x); }\n"
    "int at(global int *x, long i) { return x[i]; }\n"
    "kernel void edges(global int *x, int n) { n = at(x, -1);\n"
    "    n += at(x, 1 << 20); }\n";

static cl_command_queue queue;
static cl_program program;
static cl_mem buffer;

static void enqueue(const char *name) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof(int), &(int){5});
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){64}, 0, NULL, NULL);
    clReleaseKernel(kernel);
}

// From here on, the kernels work on the host's own bytes.
static void share(void) {
    static int shared[ITEMS];
    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof shared, shared, NULL);
}

// After "fork", a child does the rest, and then the parent does it too. It does not wait for "&KERNEL".
static void act(const char *word) {
    if (strcmp(word, "fork") == 0)
        waitpid(fork(), NULL, 0);
    else if (strcmp(word, "half") == 0)
        printf("%.1f\n", 0.5);
    else if (strcmp(word, "fail") == 0)
        exit(7);
    else if (strcmp(word, "die") == 0)
        raise(SIGKILL);
    else if (strcmp(word, "share") == 0)
        share();
    else
        enqueue(word + (*word == '&'));
    if (*word != '&')
        clFinish(queue);
}

int main(int argc, char **argv) {
    static int zeros[ITEMS];
    setlocale(LC_NUMERIC, "");
    cl_device_id device = NULL;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    if (clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL) != CL_SUCCESS)
        return NO_PLATFORM;
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    for (int i = 1; i < argc; i++)
        act(argv[i]);
    fflush(stdout);
    _exit(0); // nothing may depend on a tidy exit
}
