; RUN: jetcl-opt %avx2 --pass=poll-deadline %s | FileCheck %s

; CHECK-LABEL: @straight(
; CHECK-NEXT: ret i32 %a
define i32 @straight(i32 %a) {
  ret i32 %a
}

; CHECK: define void @endless() {
; CHECK: [[DEADLINE:%.*]] = call { ptr, i64 } @__jet_deadline()
; CHECK: load volatile i64
; CHECK: loop:
; CHECK-NEXT: [[CLOCK:%.*]] = extractvalue { ptr, i64 } [[DEADLINE]], 0
; CHECK-NEXT: [[NOW:%.*]] = load volatile i64, ptr [[CLOCK]]
; CHECK: [[LATE:%.*]] = icmp ugt i64 [[NOW]]
; CHECK-NEXT: br i1 [[LATE]], label %late
; CHECK: late:
; CHECK-NEXT: ret void
define void @endless() noreturn {
  br label %loop
loop:
  br label %loop
}

; A loop with two entries gets one poll, after that of the function's entry.
; CHECK-LABEL: @irreducible(
; CHECK-COUNT-2: load volatile i64
; CHECK-NOT: load volatile i64
; CHECK: ret i32 poison
define i32 @irreducible(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br label %a
}

; What a stopped function returns is never used.
; CHECK-LABEL: @caller(
; CHECK: call i32 @irreducible
; CHECK: load volatile i64
; CHECK: br i1 {{%.*}}, label %late
; CHECK: store i32 %result
define void @caller(i1 %c, ptr %out) {
  %result = call i32 @irreducible(i1 %c)
  store i32 %result, ptr %out
  ret void
}
