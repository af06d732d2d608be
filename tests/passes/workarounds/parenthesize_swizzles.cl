// RUN: jetcl-opt %avx2 %s | FileCheck %s
// RUN: ulimit -t 2 && ! jetcl-opt %avx2 --without=parenthesize-swizzles %s

// Without the workaround, Clang crashes or never ends.

// CHECK: ret
kernel void after_constant(global int4 *out, global const int *in)
{
    out[0] = (int4)((int2)9, vload4(0, in).s12);
}
