; RUN: jetcl-opt %avx2 --pass=widen --width=16 --rows=2 %s | FileCheck %s --implicit-check-not=' load ' --implicit-check-not=div
; In a bundle of 2 x 2 vectors, what rows or columns have in common is done once.

; CHECK-LABEL: @outer_product.wide(
; CHECK-COUNT-2: load float
; CHECK-COUNT-2: load <8 x float>
; CHECK-COUNT-4: fmul <8 x float>
; CHECK-COUNT-4: store <8 x float>
define void @outer_product(i64 %x, i64 %y, ptr %out, ptr %left, ptr %right) {
  %row = getelementptr float, ptr %left, i64 %y
  %a = load float, ptr %row
  %column = getelementptr float, ptr %right, i64 %x
  %b = load float, ptr %column
  %product = fmul float %a, %b
  %at = getelementptr [64 x float], ptr %out, i64 %y, i64 %x
  store float %product, ptr %at
  ret void
}

; CHECK-LABEL: @one_reciprocal.wide(
; CHECK: fdiv double 1.000000e+00,
; CHECK-COUNT-2: fptosi <8 x double>
define void @one_reciprocal(i32 %x, i32 %n, ptr %out) {
  %square = mul i32 %x, %x
  %quotient = sdiv i32 %square, %n
  %at = getelementptr i32, ptr %out, i32 %x
  store i32 %quotient, ptr %at
  ret void
}
