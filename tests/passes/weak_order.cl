// Where the CPU may reorder accesses, a poll and a lock take instructions that forbid it.
// RUN: jetcl-opt %neon --kernel=poll %s | FileCheck %s --check-prefix=POLL
// RUN: jetcl-opt %neon --kernel=lock %s | FileCheck %s --check-prefix=LOCK
// RUN: jetcl-opt %avx2 --stop-after=order-locks --kernel=poll %s | FileCheck %s --check-prefix=X86

// POLL-DAG: dmb ishld
// POLL-DAG: dmb ish{{$}}
// X86: load volatile
// X86-NOT: fence
kernel void poll(global volatile int *turn, global int *data)
{
    while (*turn != get_group_id(0))
        continue;
    *data += 1;
    *turn = get_group_id(0) + 1;
}

// LOCK-DAG: casal
// LOCK-DAG: swpal
kernel void lock(global int *taken, global int *data)
{
    while (atomic_cmpxchg(taken, 0, 1) != 0)
        continue;
    *data += 1;
    atomic_xchg(taken, 0);
}
