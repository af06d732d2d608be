/*
 * Heat flow on a grid whose rows are dealt among MPI ranks. Each rank has a JetCL of its own, on the cores
 * that it is bound to, and swaps its edge rows with its neighbours after each step.
 *
 *     mpirun -np 2 --bind-to core build/examples/mpi_stencil grid.bin
 */
#include <CL/cl.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 1024,
    HEIGHT = 1024,
    STEPS = 100,
    ROW_SIZE = WIDTH * sizeof(float),
};

/* A rank's buffers have a halo row above and below its own. The grid's surroundings stay at 0. */
static const char *source =
    "kernel void flow(global float *next, global const float *now)\n"
    "{\n"
    "    int x = get_global_id(0), width = get_global_size(0);\n"
    "    int at = (get_global_id(1) + 1) * width + x;\n"
    "    float left = x > 0 ? now[at - 1] : 0, right = x < width - 1 ? now[at + 1] : 0;\n"
    "    next[at] = (left + right + now[at - width] + now[at + width] + now[at]) / 5;\n"
    "}\n";

struct slab {
    int rank, rank_count;
    size_t first_row, rows;
    cl_device_id device;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem grids[2];
};

#define CHECK(call) check(call, #call)

static void check(cl_int code, const char *call)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "OpenCL error %d from %s\n", code, call);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static size_t first_row_of(int rank, int rank_count)
{
    return (size_t)HEIGHT * rank / rank_count;
}

static void set_up(struct slab *slab)
{
    cl_platform_id platform;
    cl_int code;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &slab->device, NULL));
    cl_context context = clCreateContext(NULL, 1, &slab->device, NULL, NULL, &code);
    check(code, "clCreateContext");
    slab->queue = clCreateCommandQueueWithProperties(context, slab->device, NULL, &code);
    check(code, "clCreateCommandQueueWithProperties");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(code, "clCreateProgramWithSource");
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    slab->kernel = clCreateKernel(program, "flow", &code);
    check(code, "clCreateKernel");

    static float start[HEIGHT + 2][WIDTH];
    for (size_t y = 0; y < slab->rows; y++)
        for (size_t x = 0; x < WIDTH; x++)
            start[y + 1][x] = (float)((slab->first_row + y) * x % 101);
    for (int i = 0; i < 2; i++) {
        slab->grids[i] =
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, (slab->rows + 2) * ROW_SIZE, start, &code);
        check(code, "clCreateBuffer");
    }
}

/* Mapping copies nothing on a CPU, so MPI reads and writes the buffer itself. */
static float *map(const struct slab *slab, cl_mem grid)
{
    cl_int code;
    float *cells = clEnqueueMapBuffer(slab->queue, grid, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      (slab->rows + 2) * ROW_SIZE, 0, NULL, NULL, &code);
    check(code, "clEnqueueMapBuffer");
    return cells;
}

static void exchange_halos(const struct slab *slab, cl_mem grid)
{
    int above = slab->rank > 0 ? slab->rank - 1 : MPI_PROC_NULL;
    int below = slab->rank + 1 < slab->rank_count ? slab->rank + 1 : MPI_PROC_NULL;
    float *top = map(slab, grid);
    float *bottom = top + (slab->rows + 1) * WIDTH;
    MPI_Sendrecv(top + WIDTH, WIDTH, MPI_FLOAT, above, 0, bottom, WIDTH, MPI_FLOAT, below, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(bottom - WIDTH, WIDTH, MPI_FLOAT, below, 0, top, WIDTH, MPI_FLOAT, above, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    CHECK(clEnqueueUnmapMemObject(slab->queue, grid, top, 0, NULL, NULL));
}

static void write_grid(const struct slab *slab, cl_mem grid, const char *path)
{
    static float whole[HEIGHT][WIDTH];
    int counts[slab->rank_count], starts[slab->rank_count];
    for (int rank = 0; rank < slab->rank_count; rank++) {
        starts[rank] = (int)first_row_of(rank, slab->rank_count) * WIDTH;
        counts[rank] = (int)first_row_of(rank + 1, slab->rank_count) * WIDTH - starts[rank];
    }
    MPI_Gatherv(map(slab, grid) + WIDTH, counts[slab->rank], MPI_FLOAT, whole, counts, starts, MPI_FLOAT, 0,
                MPI_COMM_WORLD);
    if (slab->rank != 0)
        return;
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(whole, sizeof whole, 1, file) == 1;
    if (!file || fclose(file) != 0 || !written) {
        perror(path);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    struct slab slab;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &slab.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &slab.rank_count);
    slab.first_row = first_row_of(slab.rank, slab.rank_count);
    slab.rows = first_row_of(slab.rank + 1, slab.rank_count) - slab.first_row;
    set_up(&slab);

    for (int step = 0; step < STEPS; step++) {
        exchange_halos(&slab, slab.grids[step % 2]);
        CHECK(clSetKernelArg(slab.kernel, 0, sizeof(cl_mem), (const void *)&slab.grids[1 - step % 2]));
        CHECK(clSetKernelArg(slab.kernel, 1, sizeof(cl_mem), (const void *)&slab.grids[step % 2]));
        CHECK(clEnqueueNDRangeKernel(slab.queue, slab.kernel, 2, NULL, (size_t[]){WIDTH, slab.rows}, NULL, 0,
                                     NULL, NULL));
    }
    CHECK(clFinish(slab.queue));

    cl_uint workers;
    CHECK(clGetDeviceInfo(slab.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof workers, &workers, NULL));
    printf("rank %d: %zu rows on %u compute units\n", slab.rank, slab.rows, workers);
    if (argc > 1)
        write_grid(&slab, slab.grids[STEPS % 2], argv[1]);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
