// RUN: jetcl-opt %avx512 --with-plan=lanes=4,parts=1x1 --local-size=4 %s | FileCheck %s
// RUN: jetcl-opt %avx512 --with-plan=lanes=4,parts=1x1 --local-size=4 --without=fence-masked-stores %s |
// RUN:     FileCheck %s --check-prefix=FAULT

// CHECK-NOT: vmovd %xmm{{[0-9]+}}, {{.*}}(
// CHECK: vpextrw
// CHECK-NOT: vmovd %xmm{{[0-9]+}}, {{.*}}(
// FAULT: vmovd %xmm{{[0-9]+}}, {{.*}}(
kernel void every_fourth(global ushort *out, global const uint *in)
{
    out[4 * get_global_id(0)] = in[get_global_id(0)] >> 3;
}
