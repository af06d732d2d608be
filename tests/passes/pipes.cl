// Lanes claim their places in a pipe together, and move their packets as vectors.
// RUN: jetcl-opt %avx2 --width=8 --options=-cl-std=CL2.0 --stop-after=vectorize %s | FileCheck %s

// CHECK-LABEL: define {{.*}}.fast(
// CHECK: atomicrmw usub_cond {{.*}}, i64 34359738368 acquire
// CHECK: {{store <8 x i32>|masked.store.v8i32}}
// CHECK: atomicrmw add {{.*}} release
kernel void k(write_only pipe int p)
{
    int id = get_global_id(0);
    write_pipe(p, &id);
}
