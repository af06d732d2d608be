// Everyday ways to spell an index or a guard, each of which must leave the usual copy with plain accesses.
// RUN: fast_copies() { sed -n '/^; kernel/p; /^define.*\.fast(/,/^}/p'; }
// RUN: jetcl-opt %avx2 --local-size=256 --with-plan=gather=instruction --stop-after=vectorize %s | fast_copies |
// RUN:     FileCheck %s --implicit-check-not=llvm.masked
// RUN: jetcl-opt %avx2 --local-size=256 --kernel=id_from_group --stop-after=optimize %s |
// RUN:     FileCheck %s --check-prefix=JOINED

// CHECK-LABEL: kernel id_from_group
// CHECK: store <8 x float>
// JOINED: entry:
// JOINED-NOT: {{group_id|local_id}}
// JOINED: global_id.x
// JOINED-NOT: {{group_id|local_id}}
kernel void id_from_group(global float *data, int n)
{
    int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (i < n)
        data[i] *= 2;
}

// CHECK-LABEL: kernel int_below_long
// CHECK: store <8 x float>
kernel void int_below_long(global float *data, int first, ulong n)
{
    int i = get_global_id(0) + first;
    if (i < n)
        data[i] *= 2;
}

// CHECK-LABEL: kernel signed_quotient
// CHECK: store <8 x float>
kernel void signed_quotient(global float *out, global const float *in, int width)
{
    int i = get_global_id(0);
    out[i] = in[i / width * (width + 2) + i % width];
}

// CHECK-LABEL: kernel left_neighbour
// CHECK: store <8 x float>
kernel void left_neighbour(global float *out, global const float *in)
{
    int i = get_global_id(0);
    out[i] = in[i > 0 ? i - 1 : i];
}

// CHECK-LABEL: kernel mirrored
// CHECK: store <8 x float>
kernel void mirrored(global float *out, global const float *in, int radius, int n)
{
    int i = get_global_id(0);
    int left = abs(i - radius);
    int right = i + radius < n ? i + radius : 2 * n - i - radius - 2;
    out[i] = in[left] + in[right];
}

// CHECK-LABEL: kernel bound_in_a_buffer
// CHECK: store <8 x float>
kernel void bound_in_a_buffer(global float *data, global const int *sizes)
{
    int i = get_global_id(0);
    if (i < sizes[1])
        data[i] *= 2;
}
