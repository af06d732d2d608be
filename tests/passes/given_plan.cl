// RUN: jetcl-opt %avx2 --plan --dimensions=2 --with-plan=lanes=4,dimension=1,parts=2x2 %s | FileCheck %s
// RUN: jetcl-opt %avx2 --with-plan=lanes=8,gather=instruction %s | FileCheck %s --check-prefix=INSTRUCTION
// RUN: jetcl-opt %avx2 --with-plan=lanes=8,gather=loads %s | FileCheck %s --check-prefix=LOADS
// RUN: jetcl-opt %avx2 --plan --costs=least_gain=100 %s | FileCheck %s --check-prefix=COSTS
// RUN: jetcl-opt %avx2 --pass=guard-division %s | FileCheck %s --check-prefix=ONE-PASS
// RUN: not jetcl-opt --with-plan=lanes=3 %s 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not jetcl-opt --with-plan=parts=4x4 %s 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: plan lanes=4,dimension=1,parts=2x2,gather=instruction
// INSTRUCTION: gather
// LOADS: kernel look_up
// LOADS-NOT: gatherd
// COSTS: plan lanes=1,
// ONE-PASS: before guard-division
// ONE-PASS-NOT: select
// ONE-PASS: after guard-division
// ONE-PASS: select
// BAD: usage
kernel void look_up(global int *out, global const int *table, global const int *in, int divisor)
{
    size_t i = get_global_id(1) * 1024 + get_global_id(0);
    out[i] = table[in[i]] + 100 / divisor;
}
