; RUN: jetcl-opt %avx2 --pass=print-shapes %s | FileCheck %s --match-full-lines

; CHECK-LABEL: function uniform_branch
; CHECK: block entry: all-on
; CHECK: block then: all-on
; CHECK: block join: all-on
; CHECK-NEXT: chosen: uniform
define void @uniform_branch(i32 %x, i1 %flag) {
entry:
  br i1 %flag, label %then, label %join
then:
  br label %join
join:
  %chosen = phi i32 [1, %entry], [2, %then]
  ret void
}

; Lanes meet again after the branch, and a uniform branch inside it divides none.
; CHECK-LABEL: function divergent_branch
; CHECK: block entry: all-on divergent
; CHECK: block then: masked
; CHECK: block inner: masked
; CHECK: block inner.join: masked
; CHECK-NEXT: inner.chosen: uniform
; CHECK: block join: all-on
; CHECK-NEXT: chosen: varying
; CHECK-NEXT: index: likely stride 1
define void @divergent_branch(i32 %x, i32 %n, i1 %flag) {
entry:
  %inside = icmp slt i32 %x, %n
  br i1 %inside, label %then, label %join
then:
  br i1 %flag, label %inner, label %inner.join
inner:
  br label %inner.join
inner.join:
  %inner.chosen = phi i32 [1, %then], [2, %inner]
  %moved = add i32 %x, 1
  br label %join
join:
  %chosen = phi i32 [0, %entry], [%inner.chosen, %inner.join]
  %index = phi i32 [%x, %entry], [%moved, %inner.join]
  ret void
}

; CHECK-LABEL: function uniform_loop
; CHECK: block loop: all-on
; CHECK-NEXT: turn: uniform
; CHECK-NEXT: index: exact stride 1
; CHECK-NEXT: doubling: varying
define void @uniform_loop(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %turn = phi i32 [0, %entry], [%turn.next, %loop]
  %index = phi i32 [%x, %entry], [%index.next, %loop]
  %doubling = phi i32 [%x, %entry], [%doubling.next, %loop]
  %turn.next = add i32 %turn, 1
  %index.next = add i32 %index, %n
  %doubling.next = shl i32 %doubling, 1
  %again = icmp slt i32 %turn.next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The lanes that are in the loop agree on the turn, but each leaves with its own.
; CHECK-LABEL: function divergent_loop
; CHECK: block loop: masked divergent
; CHECK-NEXT: turn: uniform
; CHECK: block done: all-on
; CHECK: after: varying
define void @divergent_loop(i32 %x) {
entry:
  br label %loop
loop:
  %turn = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %turn, 1
  %again = icmp slt i32 %next, %x
  br i1 %again, label %loop, label %done
done:
  %after = add i32 %turn, 1
  ret void
}

; The exit's own condition is uniform, but only some lanes get to it in each turn.
; CHECK-LABEL: function uniform_exit_under_a_divergent_branch
; CHECK: block loop: masked divergent
; CHECK: block done: all-on
; CHECK: after: varying
define void @uniform_exit_under_a_divergent_branch(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %turn = phi i32 [0, %entry], [%next, %latch]
  %due = icmp sgt i32 %turn, %x
  br i1 %due, label %test, label %latch
test:
  %late = icmp sgt i32 %turn, %n
  br i1 %late, label %done, label %latch
latch:
  %next = add i32 %turn, 1
  br label %loop
done:
  %after = add i32 %turn, 1
  ret void
}

; CHECK-LABEL: function lanes_meet_in_each_turn
; CHECK: block loop: all-on divergent
; CHECK: block some: masked
; CHECK: block latch: all-on
; CHECK: after: uniform
define void @lanes_meet_in_each_turn(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %turn = phi i32 [0, %entry], [%next, %latch]
  %due = icmp sgt i32 %turn, %x
  br i1 %due, label %some, label %latch
some:
  br label %latch
latch:
  %next = add i32 %turn, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %after = add i32 %turn, 1
  ret void
}
