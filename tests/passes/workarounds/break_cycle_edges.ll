; RUN: jetcl-opt %avx2 --pass=print-shapes %s | FileCheck %s --match-full-lines
; RUN: (jetcl-opt %avx2 --pass=print-shapes --without=break-cycle-edges %s || true) | not FileCheck %s --match-full-lines --allow-empty 2>/dev/null

; Both ways out of %again lead to entries of the outer cycle. Only that block brings %x to %kept.
; CHECK: block first: all-on
; CHECK-NEXT: kept: varying
define void @branch_to_two_entries(i32 %x, i1 %a, i1 %b, i1 %c, i1 %d, ptr %out) {
entry:
  br i1 %a, label %first, label %second
first:
  %kept = phi i32 [ 0, %entry ], [ 1, %second ], [ %x, %again ]
  store i32 %kept, ptr %out
  br i1 %b, label %again, label %second
again:
  br i1 %c, label %first, label %second
second:
  br i1 %d, label %first, label %exit
exit:
  ret void
}
