// RUN: jetcl-opt %avx2 --plan %s | FileCheck %s
// RUN: jetcl-opt %sse4 --plan --kernel=contiguous %s | FileCheck %s --check-prefix=WIDTH -DLANES=4
// RUN: jetcl-opt %neon --plan --kernel=contiguous %s | FileCheck %s --check-prefix=WIDTH -DLANES=4
// RUN: jetcl-opt %avx512 --plan --kernel=contiguous %s | FileCheck %s --check-prefix=WIDTH -DLANES=16
// RUN: jetcl-opt %avx2 --plan --kernel=contiguous --width=4 %s | FileCheck %s --check-prefix=WIDTH -DLANES=4
// RUN: jetcl-opt %avx2 --plan --kernel=contiguous --width=1 %s | FileCheck %s --check-prefix=WIDTH -DLANES=1
// RUN: jetcl-opt %avx2 --plan --kernel=contiguous --options=-cl-opt-disable %s | FileCheck %s --check-prefix=WIDTH -DLANES=1
// RUN: jetcl-opt %avx2 --plan --kernel=contiguous --width=32 %s | FileCheck %s --check-prefix=FORCED
// WIDTH: lanes [[LANES]] along
// FORCED: lanes 8 along
// FORCED: region 0: 4 x 1 fast general

// CHECK-LABEL: kernel contiguous
// CHECK: lanes 8 along dimension 0
// CHECK: region 0: {{[1248]}} x 1 fast general{{$}}
kernel void contiguous(global float *out, global const float *in, float factor)
{
    size_t i = get_global_id(0);
    out[i] += factor * in[i];
}

// CHECK-LABEL: kernel guarded
// CHECK: region 0: {{.*}} fast checked general idle
kernel void guarded(global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] *= 2;
}

// Work-items on both sides of the guard have something to do.
// CHECK-LABEL: kernel guarded_with_else
// CHECK: region 0: {{.*}} fast checked general{{$}}
kernel void guarded_with_else(global float *out, global const float *in, global int *rest, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * in[i + 1];
    else
        rest[i] = 0;
}

// CHECK-LABEL: kernel guarded_by_data
// CHECK: region 0: {{.*}} general{{$}}
// CHECK-NOT: checked
kernel void guarded_by_data(global float *out, global const float *in)
{
    int i = get_global_id(0);
    if (in[i] > 0)
        out[i] = in[i] * in[i] + 1;
}

// Each work-item walks a list of its own length and gathers by what it finds.
// CHECK-LABEL: kernel ragged_gathers
// CHECK: lanes 1 along
// CHECK: region 0: 1 x 1{{$}}
kernel void ragged_gathers(global float *out, global const int *starts, global const int *places,
                           global const float *weights, global const float *values)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++)
        sum += weights[k] * values[places[k]];
    out[i] = sum;
}

// CHECK-LABEL: kernel wide_vectors
// CHECK: lanes 1 along
kernel void wide_vectors(global float16 *out, global const float16 *in)
{
    size_t i = get_global_id(0);
    out[i] += in[i];
}

// One work-item would wait for each result.
// CHECK-LABEL: kernel chain_of_wide_vectors
// CHECK: lanes 1 along
// CHECK: region 0: {{[248]}} x 1 fast{{$}}
kernel void chain_of_wide_vectors(global float8 *data)
{
    float8 x = data[get_global_id(0)];
    for (int k = 0; k < 1000; k++)
        x = x * x + data[get_global_id(0) * 1000 + k];
    data[get_global_id(0)] = x;
}

// The lane that holds the lock would wait for those that do not.
// CHECK-LABEL: kernel takes_a_lock
// CHECK: lanes 1 along
// CHECK: region 0: 1 x 1{{$}}
kernel void takes_a_lock(global int *lock, global float *data)
{
    float x = data[get_global_id(0) + 1];
    for (int k = 0; k < 1000; k++)
        x = sqrt(x) / (x + 1);
    while (atomic_cmpxchg(lock, 0, 1) != 0) {
    }
    data[0] += x;
    atomic_xchg(lock, 0);
}

// CHECK-LABEL: kernel bytes_fill_a_register
// CHECK: lanes 32 along dimension 0
kernel void bytes_fill_a_register(global uchar *out, global const uchar *in)
{
    size_t i = get_global_id(0);
    out[i] = max(min(in[i], in[i + 1]), in[i + 2]);
}
