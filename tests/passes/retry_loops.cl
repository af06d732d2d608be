// RUN: jetcl-opt %avx2 --stop-after=optimize %s | FileCheck %s

// CHECK-LABEL: kernel reads_again
// CHECK-NOT: {{volatile|cmpxchg}}
// CHECK: atomicrmw fadd
// CHECK-NOT: cmpxchg
kernel void reads_again(volatile global float *sum, global const float *terms)
{
    float old, term = terms[get_global_id(0)];
    do
        old = *sum;
    while (atomic_cmpxchg((volatile global uint *)sum, as_uint(old), as_uint(old + term)) != as_uint(old));
}

// CHECK-LABEL: kernel takes_what_it_found
// CHECK-NOT: {{volatile|cmpxchg}}
// CHECK: atomicrmw fsub
// CHECK-NOT: cmpxchg
kernel void takes_what_it_found(volatile global uint *sum, float term)
{
    uint expected, found = *sum;
    do {
        expected = found;
        found = atomic_cmpxchg(sum, expected, as_uint(as_float(expected) - term));
    } while (found != expected);
}

// CHECK-LABEL: kernel waits_for_another_place
// CHECK: cmpxchg
kernel void waits_for_another_place(volatile global uint *words, float term)
{
    uint old;
    do
        old = words[1];
    while (atomic_cmpxchg(words, old, as_uint(as_float(old) + term)) != old);
}

// CHECK-LABEL: kernel counts_its_attempts
// CHECK: cmpxchg
kernel void counts_its_attempts(volatile global uint *sum, global int *attempts, float term)
{
    uint expected, found = 0;
    do {
        atomic_inc(attempts);
        expected = found;
        found = atomic_cmpxchg(sum, expected, as_uint(as_float(expected) + term));
    } while (found != expected);
}

// Other loops of retries stay, but nobody waits in them.
// RUN: jetcl-opt %avx2 --width=8 --kernel=multiplies --plan %s | FileCheck %s --check-prefix=LANES
// RUN: jetcl-opt %avx2 --width=8 --kernel=waits_for_another_place --plan %s | FileCheck %s --check-prefix=ONE
// LANES: plan lanes=8
// ONE: plan lanes=1
kernel void multiplies(volatile global uint *products, global const uint *factors)
{
    uint old, factor = factors[get_global_id(0)];
    do
        old = products[factor % 8];
    while (atomic_cmpxchg(&products[factor % 8], old, old * factor) != old);
}
