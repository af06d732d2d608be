; RUN: jetcl-opt --pass=shorten-chains %s | FileCheck %s

; CHECK-LABEL: @late_operand_joins_last
; CHECK: [[EARLY:%.*]] = xor i32 %{{a, %b|b, %a}}
; CHECK-NEXT: [[ALL:%.*]] = xor i32 %late, [[EARLY]]
; CHECK-NEXT: ret i32 [[ALL]]
define i32 @late_operand_joins_last(ptr %p, i32 %a, i32 %b) {
  %late = load i32, ptr %p
  %first = xor i32 %late, %a
  %all = xor i32 %first, %b
  ret i32 %all
}

; CHECK-LABEL: @indices_and_shared_sums_stay
; CHECK: %index = add nsw i32 %late, %a
; CHECK-NEXT: %further = add nsw i32 %index, %b
; CHECK: %shared = add i32 %late, %a
; CHECK-NEXT: %sum = add i32 %shared, %b
define i32 @indices_and_shared_sums_stay(ptr %p, i32 %a, i32 %b) {
  %late = load i32, ptr %p
  %index = add nsw i32 %late, %a
  %further = add nsw i32 %index, %b
  store i32 %further, ptr %p
  %shared = add i32 %late, %a
  %sum = add i32 %shared, %b
  %product = mul i32 %sum, %shared
  ret i32 %product
}
