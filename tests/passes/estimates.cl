// RUN: jetcl-opt %avx512 --kernel=in_float %s | FileCheck %s --check-prefix=FLOAT --implicit-check-not=vsqrt
// RUN: jetcl-opt %avx512 --kernel=in_float --quick %s | FileCheck %s --check-prefix=SCALAR --implicit-check-not=vsqrt
// RUN: jetcl-opt %avx512 --kernel=in_double %s | FileCheck %s --check-prefix=DOUBLE --implicit-check-not=vsqrt
// RUN: jetcl-opt %avx2 --kernel=in_float %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not=vrsqrt
// RUN: jetcl-opt %neon --kernel=in_float --options=-cl-opt-disable %s | FileCheck %s --check-prefix=NEON

// Every width takes the same estimate, or none does.
// FLOAT: vrsqrt14ps {{.*}}zmm
// SCALAR: vrsqrt14ps {{.*}}xmm
// PLAIN: vsqrtps
// NEON: fsqrt
kernel void in_float(global float *a)
{
    a[get_global_id(0)] = rsqrt(a[get_global_id(0)]);
}

// DOUBLE: vrsqrt14pd {{.*}}zmm
kernel void in_double(global double3 *a)
{
    a[get_global_id(0)] = rsqrt(a[get_global_id(0)]);
}
