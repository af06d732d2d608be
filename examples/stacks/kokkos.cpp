// Smooths a signal and sums it, and times that. KOKKOS is the prefix of a Kokkos with the SYCL back end.
//
//     icpx -fsycl -O2 -fno-sycl-id-queries-fit-in-int -I$KOKKOS/include kokkos.cpp -o kokkos \
//         -L$KOKKOS/lib -lkokkoscore && jetcl run -- ./kokkos
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <utility>

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard guard(argc, argv);
    constexpr int count = 1 << 20;
    Kokkos::View<float *, Kokkos::SharedSpace> a("a", count), b("b", count);
    Kokkos::fence();
    a(count / 2) = 1024;

    Kokkos::Timer timer;
    for (int step = 0; step < 5; step++) {
        timer.reset();
        Kokkos::parallel_for(count - 2, KOKKOS_LAMBDA(int i) { b(i + 1) = (a(i) + a(i + 2)) / 2; });
        Kokkos::fence();
        std::swap(a, b);
    }
    double seconds = timer.seconds();
    float sum = 0;
    Kokkos::parallel_reduce(count, KOKKOS_LAMBDA(int i, float &part) { part += a(i); }, sum);

    float peak = a(count / 2 + 1);
    std::printf("The peak is %g after 5 steps. One took %.3f ms.\n", peak, seconds * 1e3);
    return peak == 320 && sum == 1024 ? 0 : 1;
}
