// RUN: jetcl-opt %avx512 --width=1 %s | FileCheck %s
// RUN: jetcl-opt %avx512 %s | FileCheck %s
// RUN: not --crash jetcl-opt %avx512 --width=1 --without=widen-subscripted %s 2>&1 >/dev/null |
// RUN:     FileCheck %s --check-prefix=FAULT

// FAULT: Cannot select

// The subscripts are more, and wider, than the elements that they choose.

// CHECK-LABEL: kernel shorts_by_words
// CHECK: ret
kernel void shorts_by_words(global short8 *x, global uint16 *places)
{
    short8 v = x[get_global_id(0)];
    uint16 p = places[get_global_id(0)] &= 7;
    x[get_global_id(0)] = (short8)(v[p.s0], v[p.s1], v[p.s2], v[p.s3], v[p.s4], v[p.s5], v[p.s6], v[p.s7]);
}

// CHECK-LABEL: kernel floats_by_longs
// CHECK: ret
kernel void floats_by_longs(global float4 *x, global ulong8 *places)
{
    float4 v = x[get_global_id(0)];
    ulong8 p = places[get_global_id(0)] &= 3;
    x[get_global_id(0)] = (float4)(v[p.s0], v[p.s1], v[p.s2], v[p.s3]);
}
