// RUN: jetcl-opt %avx2 --width=8 --stop-after=clean-up --local-size=8 %s | FileCheck %s

// CHECK-LABEL: kernel uniform_index
// CHECK-NOT: {{gather|load i32, ptr %.*, align 1|store i32}}
// CHECK: store <8 x i32> {{%.*}}, ptr %
// CHECK-NOT: {{gather|load i32, ptr %.*, align 1|store i32}}
// CHECK: load <8 x i32>, ptr %
// CHECK-NOT: {{gather|load i32, ptr %.*, align 1|store i32}}
kernel void uniform_index(global int *out, int n, int pick)
{
    int table[100];
    for (int k = 0; k < n; k++)
        table[k] = k * get_local_id(0);
    out[get_global_id(0)] = table[pick];
}

// CHECK-LABEL: kernel own_index
// CHECK-NOT: store i32
// CHECK: store <8 x i32> {{%.*}}, ptr %
// CHECK: call <8 x i32> @llvm.masked.gather
kernel void own_index(global int *data, int n)
{
    int table[100];
    for (int k = 0; k < n; k++)
        table[k] = k * get_local_id(0);
    data[get_global_id(0)] = table[data[get_global_id(0)]];
}

// Once its address is a number, an array has to be in one piece.
// CHECK-LABEL: kernel address_escapes
// CHECK-COUNT-8: store i32 {{%.*}}, ptr %
kernel void address_escapes(global int *out, int n, ulong distance)
{
    int table[100];
    for (int k = 0; k < n; k++)
        table[k] = k * get_local_id(0);
    out[get_global_id(0)] = *(private int *)((ulong)table ^ distance);
}
