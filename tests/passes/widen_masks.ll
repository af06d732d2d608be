; RUN: jetcl-opt %avx2 --pass=widen-masks %s | FileCheck %s

; CHECK-LABEL: @round_a_loop(
; CHECK: [[FIRST:%.*]] = sext <8 x i1> %first to <8 x i32>
; CHECK: loop:
; CHECK-NEXT: [[WIDE:%.*]] = phi <8 x i32> [ [[FIRST]], %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK-NOT: phi
; CHECK: [[MASK:%.*]] = icmp slt <8 x i32> [[WIDE]], zeroinitializer
; CHECK: %next = and <8 x i1> [[MASK]], %small
; CHECK: [[NEXT]] = sext <8 x i1> %next to <8 x i32>
; A use in the mask's own block is left alone.
; CHECK: %bits = bitcast <8 x i1> %next to i8
; CHECK: done:
; CHECK-NEXT: [[LAST:%.*]] = icmp slt <8 x i32> [[NEXT]], zeroinitializer
; CHECK-NEXT: select <8 x i1> [[LAST]],
define <8 x i32> @round_a_loop(<8 x i32> %x, ptr %p) {
entry:
  %first = icmp ne <8 x i32> %x, zeroinitializer
  br label %loop
loop:
  %mask = phi <8 x i1> [%first, %entry], [%next, %loop]
  %bound = load volatile <8 x i32>, ptr %p
  %small = icmp ult <8 x i32> %x, %bound
  %next = and <8 x i1> %mask, %small
  %bits = bitcast <8 x i1> %next to i8
  %several = icmp ugt i8 %bits, 1
  br i1 %several, label %loop, label %done
done:
  %kept = select <8 x i1> %next, <8 x i32> %x, <8 x i32> zeroinitializer
  ret <8 x i32> %kept
}
