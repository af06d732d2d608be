/* An ordinary OpenCL program: renders julia.cl on the first platform, times it and writes a PNG. */
#include <CL/cl.h>
#include <err.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 1280,
    HEIGHT = 800,
    FRAMES = 3
};

static void check(cl_int code, const char *action)
{
    if (code != CL_SUCCESS)
        errx(EXIT_FAILURE, "cannot %s: OpenCL error %d", action, code);
}

static cl_program build_program(cl_context context, cl_device_id device)
{
    char *source = NULL;
    size_t capacity = 0;
    FILE *file = fopen(KERNEL_PATH, "r");
    if (!file || getdelim(&source, &capacity, '\0', file) < 0)
        err(EXIT_FAILURE, "cannot read %s", KERNEL_PATH);
    fclose(file);

    cl_int code;
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source, NULL, &code);
    check(code, "create the program");
    free(source);

    code = clBuildProgram(program, 1, &device, "", NULL, NULL);
    if (code != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    check(code, "build the program");
    return program;
}

/* Returns the kernel's run time in milliseconds. */
static double render_frame(cl_command_queue queue, cl_kernel kernel)
{
    const size_t size[] = {WIDTH, HEIGHT};
    cl_event event;
    check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, size, NULL, 0, NULL, &event), "launch the kernel");
    check(clWaitForEvents(1, &event), "run the kernel");

    cl_ulong start, end;
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL), "time it");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL), "time it");
    clReleaseEvent(event);
    return (double)(end - start) / 1e6;
}

static void write_png(const char *path, const cl_uchar4 *pixels)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&image, path, 0, pixels, 0, NULL))
        errx(EXIT_FAILURE, "cannot write %s: %s", path, image.message);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EXIT_FAILURE, "usage: julia OUTPUT.png");

    cl_platform_id platform;
    cl_device_id device;
    cl_int code;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "create a context");
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, properties, &code);
    check(code, "create a queue");

    static cl_uchar4 pixels[WIDTH * HEIGHT];
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof pixels, NULL, &code);
    check(code, "create a buffer");
    cl_program program = build_program(context, device);
    cl_kernel kernel = clCreateKernel(program, "render", &code);
    check(code, "create the kernel");
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "set the argument");

    double best = render_frame(queue, kernel);
    for (int frame = 1; frame < FRAMES; frame++) {
        double time = render_frame(queue, kernel);
        best = time < best ? time : best;
    }
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof pixels, pixels, 0, NULL, NULL),
          "read it back");
    write_png(argv[1], pixels);
    printf("%7.1f ms for %d x %d pixels, best of %d frames\n", best, WIDTH, HEIGHT, FRAMES);

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
