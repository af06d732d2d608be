// What is left in the copy for whole bundles, once guards are assumed and accesses are grouped.
// RUN: fast_copies() { sed -n '/^; kernel/p; /^define.*\.fast(/,/^}/p'; }
// RUN: jetcl-opt %avx2 --width=8 --stop-after=vectorize %s | fast_copies | FileCheck %s --implicit-check-not=llvm.masked.gather

// CHECK-LABEL: kernel guard
// CHECK-NOT: {{icmp|masked}}
// CHECK: store <8 x float>
// CHECK-NOT: masked
kernel void guard(global float *data, int n)
{
    int i = get_global_id(0);
    if (i >= 1 && i < n - 1)
        data[i] *= 2;
}

// CHECK-LABEL: kernel clamped
// CHECK-NOT: {{icmp|smin|smax}}
// CHECK-COUNT-2: load <8 x float>
// CHECK-NOT: icmp
kernel void clamped(global float *out, global const float *in, int n)
{
    int i = get_global_id(0);
    out[i] = in[max(i - 1, 0)] + in[min(i + 1, n - 1)];
}

// CHECK-LABEL: kernel rows_and_columns
// CHECK: udiv i32
// CHECK-NOT: <8 x double>
// CHECK-DAG: load float
// CHECK-DAG: load <8 x float>
// CHECK-NOT: <8 x double>
kernel void rows_and_columns(global float *out, global const float *rows, global const float *columns, uint n)
{
    uint i = get_global_id(0);
    out[i] = rows[i / n] * columns[i % n];
}

// CHECK-LABEL: kernel partners
// CHECK-NOT: icmp
// CHECK-COUNT-2: load <8 x i32>
// CHECK-NOT: icmp
kernel void partners(global int *out, global const int *in, uint distance, uint mask)
{
    uint i = get_global_id(0);
    out[i] = in[i ^ distance] + in[i & mask];
}

// CHECK-LABEL: kernel fields
// CHECK-COUNT-8: load <4 x float>
// CHECK-NOT: load float
kernel void fields(global float *out, global const float *records, global const int *places)
{
    global const float *record = records + 5 * places[get_global_id(0)];
    out[get_global_id(0)] = record[0] * record[1] + record[2] * record[3];
}

// The store may change what the second load finds.
// CHECK-LABEL: kernel fields_around_a_store
// CHECK-COUNT-8: load float
// CHECK: store <8 x float>
// CHECK-COUNT-8: load float
kernel void fields_around_a_store(global float *out, global float *data)
{
    size_t i = get_global_id(0);
    data[i] = data[9 * i];
    out[i] = data[9 * i + 1];
}

// CHECK-LABEL: kernel walks_a_row
// CHECK-COUNT-8: load <4 x i32>
kernel void walks_a_row(global int *out, global const int *rows, int n)
{
    int i = get_global_id(0), hash = 0;
    for (int k = 0; k < n; k++)
        hash = hash * 31 + rows[i * 1000 + k];
    out[i] = hash;
}

// The loop runs without masks until the first lane is done.
// CHECK-LABEL: kernel strides_over_the_range
// CHECK: {{^}}all_on:
// CHECK-NOT: masked
// CHECK: load <8 x float>
// CHECK-NOT: masked
// CHECK: br i1 %all
// CHECK: @llvm.masked.load
kernel void strides_over_the_range(global float *out, global const float *in, int n)
{
    float sum = 0;
    for (int k = get_global_id(0); k < n; k += get_global_size(0))
        sum += in[k];
    out[get_global_id(0)] = sum;
}
