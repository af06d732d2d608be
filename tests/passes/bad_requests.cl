// RUN: refuses() { ! jetcl-opt "$@" 2>&1; }
// RUN: refuses --triple=x86_64-linux-gnu --cpu=neoverse-n1 %s | FileCheck %s --check-prefix=CPU
// RUN: refuses %avx2 --stop-after=nothing %s | FileCheck %s --check-prefix=STEP
// RUN: refuses %avx2 --kernel=other %s | FileCheck %s --check-prefix=KERNEL
// RUN: refuses %avx2 --local-size=4,0 %s | FileCheck %s --check-prefix=USAGE
// CPU: 'neoverse-n1' is not the name of a CPU for x86_64
// STEP: no such step
// KERNEL: no such kernel
// USAGE: usage:
kernel void nothing(void)
{
}
