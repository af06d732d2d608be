// Smooths a signal in a graph that is replayed, and times one launch. With an argument, it reads past the
// end.
//
//     icpx -fsycl -O2 -g sycl.cpp -o sycl && jetcl run -- ./sycl
#include <cstdio>
#include <sycl/sycl.hpp>

int main(int argc, char **)
{
    constexpr size_t count = 1 << 20;
    const size_t inner = argc > 1 ? count - 1 : count - 2;
    sycl::queue queue{{sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()}};
    float *a = sycl::malloc_shared<float>(count, queue);
    float *b = sycl::malloc_shared<float>(count, queue);
    for (size_t i = 0; i < count; i++)
        a[i] = b[i] = i == count / 2 ? 1024 : 0;

    auto smooth = [&](float *to, const float *from) {
        auto step = [=](size_t i) { to[i + 1] = (from[i] + from[i + 2]) / 2; };
        return queue.parallel_for<class smooth>(inner, step);
    };
    sycl::event once = smooth(b, a);
    auto start = once.get_profiling_info<sycl::info::event_profiling::command_start>();
    auto end = once.get_profiling_info<sycl::info::event_profiling::command_end>();

    sycl::ext::oneapi::experimental::command_graph graph(queue);
    graph.begin_recording(queue);
    smooth(a, b);
    smooth(b, a);
    graph.end_recording();
    auto ready = graph.finalize();
    for (int i = 0; i < 2; i++)
        queue.ext_oneapi_graph(ready);
    queue.wait();

    float peak = b[count / 2 + 1];
    std::printf("The peak is %g after 5 steps. One took %.3f ms.\n", peak, (end - start) * 1e-6);
    sycl::free(a, queue);
    sycl::free(b, queue);
    return peak == 320 && end > start ? 0 : 1;
}
