// RUN: jetcl-opt %avx2 --stop-after=optimize %s | FileCheck %s --check-prefixes=CHECK,DISJOINT
// RUN: jetcl-opt %avx2 --stop-after=optimize --no-facts %s | FileCheck %s --check-prefixes=CHECK,UNKNOWN

// CHECK-LABEL: kernel accumulates
// DISJOINT: define {{.*}} ptr addrspace(1) noalias {{[^,]*}}%sums,
// UNKNOWN: define {{.*}} ptr addrspace(1) noundef %sums,
kernel void accumulates(global float *restrict sums, global const float *terms, int n)
{
    for (int k = 0; k < n; k++)
        sums[get_global_id(0)] += terms[k];
}

// CHECK-LABEL: kernel follows_a_pointer
// CHECK: define {{.*}} ptr addrspace(1) noundef {{[^,]*}}%data,
kernel void follows_a_pointer(global int *data, global ulong *addresses)
{
    data[get_global_id(0)] = *(global int *)addresses[get_global_id(0)];
}

// Another work-item may write between the two reads, `restrict` or not.
// CHECK-LABEL: kernel reads_across_a_barrier
// CHECK: load i32
// CHECK: call void @{{.*}}__jet_barrier
// CHECK: load i32
kernel void reads_across_a_barrier(global int *restrict data)
{
    int before = data[0];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] = data[0] - before;
}
