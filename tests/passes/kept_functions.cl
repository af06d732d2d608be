// RUN: jetcl-opt %avx2 --kernel=many --stop-after=lower %s | FileCheck %s
// RUN: jetcl-opt %avx2 --kernel=many --quick --stop-after=lower %s | FileCheck %s --check-prefix=QUICK
// RUN: jetcl-opt %avx2 --kernel=once --stop-after=lower %s | FileCheck %s --check-prefix=ONCE

#define FOUR(x) x x x x

__attribute__((noinline)) uint stir(uint a, uint b)
{
    FOUR(FOUR(FOUR(a += b * 9 + (a >> 3); b ^= a;)))
    return a;
}

// CHECK: define internal <8 x i32> @kept.wide(<8 x i32>
// CHECK: call <8 x i32> @kept.wide
// QUICK: define internal i32 @kept(i32 %0, i32 %1)
// QUICK-COUNT-16: call i32 @kept
kernel void many(global uint *data)
{
    uint a = data[get_global_id(0)];
    FOUR(FOUR(a = stir(a, get_global_id(0));))
    data[get_global_id(0)] = a;
}

// ONCE-NOT: @kept
kernel void once(global uint *data)
{
    data[get_global_id(0)] = stir(data[get_global_id(0)], 5);
}
