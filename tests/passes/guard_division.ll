; RUN: jetcl-opt %avx2 --pass=guard-division %s | FileCheck %s

; CHECK-LABEL: @unsigned_by_anything(
; CHECK: [[B:%.*]] = freeze i32 %b
; CHECK: [[ZERO:%.*]] = icmp eq i32 [[B]], 0
; CHECK: [[SAFE:%.*]] = select i1 [[ZERO]], i32 1, i32 [[B]]
; CHECK: udiv i32 %a, [[SAFE]]
define i32 @unsigned_by_anything(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  ret i32 %q
}

; Neither operand must come to depend on the other.
; CHECK-LABEL: @signed_by_anything(
; CHECK: [[B:%.*]] = freeze i64 %b
; CHECK: [[NONZERO:%.*]] = select i1 {{%.*}}, i64 1, i64 [[B]]
; CHECK: [[NEGATES:%.*]] = icmp eq i64 [[B]], -1
; CHECK: [[SAFE:%.*]] = select i1 [[NEGATES]], i64 1, i64 [[NONZERO]]
; CHECK: [[Q:%.*]] = sdiv i64 %a, [[SAFE]]
; CHECK: [[MINUS:%.*]] = sub i64 0, [[Q]]
; CHECK: select i1 [[NEGATES]], i64 [[MINUS]], i64 [[Q]]
define i64 @signed_by_anything(i64 %a, i64 %b) {
  %q = sdiv i64 %a, %b
  ret i64 %q
}

; CHECK-LABEL: @remainder_of_vectors(
; CHECK: [[NEGATES:%.*]] = icmp eq <3 x i8> {{%.*}}, splat (i8 -1)
; CHECK: [[SAFE:%.*]] = select <3 x i1> [[NEGATES]], <3 x i8> splat (i8 1),
; CHECK: srem <3 x i8> %a, [[SAFE]]
define <3 x i8> @remainder_of_vectors(<3 x i8> %a, <3 x i8> %b) {
  %r = srem <3 x i8> %a, %b
  ret <3 x i8> %r
}

; CHECK-LABEL: @by_constants(
; CHECK-NEXT: %harmless = sdiv i32 %a, 7
; CHECK-NEXT: %largest = udiv i32 %a, -1
; CHECK: sdiv i32 %a, %{{[0-9]+}}
; CHECK: %traps = urem i32 %a, %{{[0-9]+}}
define void @by_constants(i32 %a) {
  %harmless = sdiv i32 %a, 7
  %largest = udiv i32 %a, -1
  %overflows = sdiv i32 %a, -1
  %traps = urem i32 %a, 0
  ret void
}
