; RUN: jetcl-opt %avx2 --pass=unlock-local-atomics %s | FileCheck %s

; CHECK-LABEL: @in_local_memory(
; CHECK-NEXT: [[OLD:%.*]] = load i32, ptr addrspace(3) %p
; CHECK-NEXT: [[NEW:%.*]] = add i32 [[OLD]], 5
; CHECK-NEXT: store i32 [[NEW]], ptr addrspace(3) %p
; CHECK-NOT: {{atomic|cmpxchg|volatile}}
; CHECK: ret i32 [[OLD]]
define i32 @in_local_memory(ptr addrspace(3) %p) {
  %found = atomicrmw add ptr addrspace(3) %p, i32 5 seq_cst
  %swapped = cmpxchg ptr addrspace(3) %p, i32 1, i32 2 acq_rel monotonic
  %seen = load atomic volatile i32, ptr addrspace(3) %p acquire, align 4
  store atomic i32 %seen, ptr addrspace(3) %p release, align 4
  ret i32 %found
}

; CHECK-LABEL: @where_other_groups_may_look(
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %global, i32 5 monotonic
; CHECK-NEXT: cmpxchg ptr addrspace(4) %generic
; CHECK-NEXT: store atomic i32 0, ptr addrspace(1) %global release
define void @where_other_groups_may_look(ptr addrspace(1) %global, ptr addrspace(4) %generic) {
  %found = atomicrmw add ptr addrspace(1) %global, i32 5 monotonic
  %swapped = cmpxchg ptr addrspace(4) %generic, i32 1, i32 2 acq_rel monotonic
  store atomic i32 0, ptr addrspace(1) %global release, align 4
  ret void
}
