// Smooths a signal, and times that with events. With an argument, it reads past the end.
//
//     hipcc -O2 hip.cpp -o hip && jetcl run -- ./hip
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <utility>

__global__ void smooth(float *to, const float *from, int inner)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < inner)
        to[i + 1] = (from[i] + from[i + 2]) / 2;
}

static void check(hipError_t error)
{
    if (error == hipSuccess)
        return;
    std::fprintf(stderr, "%s\n", hipGetErrorString(error));
    std::exit(1);
}

int main(int argc, char **)
{
    constexpr int count = 1 << 20, block = 256;
    float *a, *b;
    check(hipMallocManaged(&a, count * sizeof *a));
    check(hipMallocManaged(&b, count * sizeof *b));
    for (int i = 0; i < count; i++)
        a[i] = b[i] = i == count / 2 ? 1024 : 0;

    hipEvent_t start, end;
    check(hipEventCreate(&start));
    check(hipEventCreate(&end));
    for (int step = 0; step < 5; step++) {
        check(hipEventRecord(start));
        smooth<<<count / block, block>>>(b, a, argc > 1 ? count - 1 : count - 2);
        check(hipEventRecord(end));
        check(hipEventSynchronize(end));
        std::swap(a, b);
    }
    float milliseconds;
    check(hipEventElapsedTime(&milliseconds, start, end));

    float peak = a[count / 2 + 1];
    std::printf("The peak is %g after 5 steps. One took %.3f ms.\n", peak, milliseconds);
    check(hipFree(a));
    check(hipFree(b));
    return peak == 320 && milliseconds > 0 ? 0 : 1;
}
