// RUN: jetcl-opt %avx2 --plan --dimensions=2 %s | FileCheck %s
// RUN: jetcl-opt %avx2 --plan --kernel=in_groups --local-size=16,4 %s | FileCheck %s --check-prefix=WHOLE
// RUN: jetcl-opt %avx2 --plan --kernel=in_groups --local-size=13,4 %s | FileCheck %s --check-prefix=TAIL
// RUN: jetcl-opt %avx2 --plan --kernel=in_groups --local-size=4,1 %s | FileCheck %s --check-prefix=NARROW
// RUN: jetcl-opt %avx2 --plan --kernel=in_groups --local-size=1,1 %s | FileCheck %s --check-prefix=SINGLE
// RUN: jetcl-opt %avx2 --plan --kernel=asks_about_groups --local-size=2 %s | FileCheck %s --check-prefix=MERGED
// RUN: jetcl-opt %avx512 --plan --kernel=reads_by_group --local-size=8 %s | FileCheck %s --check-prefix=APART
// RUN: jetcl-opt %avx512 --plan --kernel=spreads %s | FileCheck %s --check-prefix=STRIDED

// CHECK-LABEL: kernel by_rows
// CHECK: lanes 8 along dimension 0
kernel void by_rows(global float *data, int width)
{
    data[get_global_id(1) * width + get_global_id(0)] *= 2;
}

// CHECK-LABEL: kernel by_columns
// CHECK: lanes 8 along dimension 1
kernel void by_columns(global float *data, int height)
{
    data[get_global_id(0) * height + get_global_id(1)] *= 2;
}

// The rows of a bundle share what they load from `right`.
// CHECK-LABEL: kernel product
// CHECK: lanes 8 along dimension 0
// CHECK: region 0: {{[124]}} x {{[248]}} fast
kernel void product(global float *out, global const float *left, global const float *right, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += left[y * n + k] * right[k * n + x];
    out[y * n + x] = sum;
}

// WHOLE: lanes 8 along dimension 0
// WHOLE: region 0: {{[12]}} x {{[124]}} {{(fast|general)$}}
// TAIL: region 0: 1 x {{.*}} general{{$}}
// NARROW: lanes 4 along dimension 0
// SINGLE: lanes 1 along
kernel void in_groups(global float *data, local float *tile, int width)
{
    size_t i = get_local_id(1) * get_local_size(0) + get_local_id(0);
    size_t cell = get_global_id(1) * width + get_global_id(0);
    tile[i] = data[cell] * data[cell] + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[cell] = tile[i] / tile[0];
}

// Without barriers or local memory, groups that are too small share a vector.
// MERGED: lanes 8 along dimension 0
kernel void asks_about_groups(global float *data)
{
    data[get_global_id(0)] *= get_local_id(0);
}

// Unless that turns what a group reads together into gathers.
// APART: lanes 8 along dimension 0
kernel void reads_by_group(global float *data, global const float *lists, int length)
{
    float sum = 0;
    for (int i = 0; i < length; i++)
        sum += lists[get_group_id(0) * length + i] * data[get_global_id(0)];
    data[get_global_id(0)] = sum;
}

// STRIDED: or lanes=16
// STRIDED: lanes 8 along dimension 0
kernel void spreads(global float *out, global const float *in)
{
    size_t i = get_global_id(0);
    float x = in[i] * in[i] + 1;
    out[1024 * i] = sqrt(x) / (x + 3) + in[i + 1];
    out[1024 * i + 100] = x;
}
