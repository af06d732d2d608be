// RUN: jetcl-opt %avx2 %s | FileCheck %s --check-prefixes=CHECK,F16C --implicit-check-not=call --implicit-check-not={{ss[[:space:]].*xmm.*xmm.*xmm}}
// RUN: jetcl-opt %avx512 %s | FileCheck %s --implicit-check-not=call
// RUN: jetcl-opt %sse4 %s | FileCheck %s --implicit-check-not=call
// RUN: jetcl-opt %neon %s | FileCheck %s --check-prefixes=CHECK,NATIVE
// RUN: jetcl-opt --triple=x86_64-linux-gnu --cpu=sapphirerapids %s | FileCheck %s --check-prefixes=CHECK,FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// CHECK-LABEL: kernel multiplies_and_adds
// F16C: vcvtph2ps ({{.*}}), %ymm
// F16C: vfmadd{{[0-9]+}}ps {{.*}}%ymm
// F16C: vcvtps2ph $4, %ymm{{[0-9]+}}, (
// NATIVE: fmla v{{[0-9]+}}.{{[48]}}h
// FP16: vfmadd{{[0-9]+}}ph
kernel void multiplies_and_adds(global half *y, global const half *x, half a)
{
    size_t i = get_global_id(0);
    y[i] = (a * x[i] + y[i]) * x[i] + a;
}

// Code generation would take each of these apart into lanes.
// CHECK-LABEL: kernel rounds_and_limits
// F16C-DAG: vsqrtps {{.*}}%ymm
// F16C-DAG: vroundps {{.*}}%ymm
// F16C-DAG: vmaxps {{.*}}%ymm
kernel void rounds_and_limits(global half *x, half a)
{
    size_t i = get_global_id(0);
    x[i] = fmax(floor(sqrt(x[i])), a);
}

// CHECK-LABEL: kernel narrows_doubles
// F16C: vcvtpd2ps {{.*}}%ymm
// F16C: vcvtps2ph $4, %ymm
kernel void narrows_doubles(global half *x)
{
    x[get_global_id(0)] *= 0.1;
}

// CHECK-LABEL: kernel needs_no_library
// F16C: vcvtps2ph $4, %ymm
kernel void needs_no_library(global half *x)
{
    half v = x[get_global_id(0)];
    x[get_global_id(0)] = fma(sin(v), exp(v), log1p(v)) + cbrt(v) + asinh(v);
}
