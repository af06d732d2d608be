// RUN: jetcl-opt %avx2 --pass=pair-trig %s | FileCheck %s

// CHECK: after pair-trig
// CHECK: call {{.*}}__jet_paired_sinf
// CHECK: call {{.*}}__jet_paired_cosf
// CHECK: call {{.*}}@_Z3cosf
kernel void phasor(global float *data)
{
    float x = data[get_global_id(0)];
    data[get_global_id(0)] = sin(x) * cos(x) + cos(x + 1);
}
