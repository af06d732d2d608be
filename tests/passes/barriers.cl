// RUN: jetcl-opt %avx2 --plan --local-size=64 %s | FileCheck %s

// An index costs less to work out again than to keep. The state is only the number of the next region.
// CHECK-LABEL: kernel recomputed
// CHECK: ; 0 private bytes, 4 bytes of group state
// CHECK: region 1:
// CHECK-NOT: region
kernel void recomputed(global int *data, local int *tile)
{
    size_t i = 2 * get_global_id(0) + 1;
    tile[get_local_id(0)] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = tile[63 - get_local_id(0)];
}

// CHECK-LABEL: kernel kept_by_each
// CHECK: ; 8 private bytes, 4 bytes of group state
kernel void kept_by_each(global long *data)
{
    size_t i = get_global_id(0);
    long other = data[i ^ 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[i] = other;
}

// CHECK-LABEL: kernel kept_once
// CHECK: ; 0 private bytes, 12 bytes of group state
kernel void kept_once(global long *data)
{
    long first = data[64 * get_group_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] = first;
}

// In a step, the work-items past `size` have nothing to do.
// CHECK-LABEL: kernel in_a_loop
// CHECK: ; 0 private bytes
// CHECK: region 2: {{.*}} idle
// CHECK-NOT: region
kernel void in_a_loop(global int *data, local int *sums, int first_size)
{
    int i = get_local_id(0);
    sums[i] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int size = first_size; size > 0; size /= 2) {
        if (i < size)
            sums[i] += sums[i + size];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i == 0)
        data[get_global_id(0)] = sums[0];
}

// CHECK-LABEL: kernel no_barrier
// CHECK: ; 0 private bytes, 0 bytes of group state
// CHECK: region 0:
// CHECK-NOT: region
kernel void no_barrier(global int *data)
{
    data[get_global_id(0)]++;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}
