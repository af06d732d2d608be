// RUN: jetcl-opt %avx2 --plan %s | FileCheck %s --check-prefix=PLAN
// RUN: jetcl-opt %avx2 --stop-after=vectorize %s | FileCheck %s

// The ragged walk stays scalar, and is entered lane by lane from a test of 32 flags at once.
// PLAN: lanes 1 along
// PLAN: region 0: 32 x 1 fast checked
// CHECK-LABEL: define {{.*}}sieve
// CHECK: load <32 x i8>
// CHECK: @llvm.cttz
// CHECK-NOT: masked.gather
kernel void mark_neighbours(global const uchar *active, global const int *first, global const int *neighbour,
                            global int *marks, int n)
{
    int i = get_global_id(0);
    if (i < n && active[i])
        for (int k = first[i]; k < first[i + 1]; k++)
            marks[neighbour[k]] = 1;
}
