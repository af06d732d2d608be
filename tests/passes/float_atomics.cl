// RUN: jetcl-opt %avx2 --width=8 --options=-cl-std=CL3.0 --local-size=8 --stop-after=clean-up %s | FileCheck %s

// CHECK-LABEL: kernel total
// CHECK-NOT: atomicrmw
// CHECK-COUNT-8: fadd float
// CHECK-NOT: fadd
// CHECK: cmpxchg
// CHECK-NOT: atomicrmw
kernel void total(global const float *terms, global atomic_float *sum)
{
    atomic_fetch_add_explicit(sum, terms[get_global_id(0)], memory_order_relaxed);
}
