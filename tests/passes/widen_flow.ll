; RUN: jetcl-opt %avx512 --pass=widen %s | FileCheck %s --implicit-check-not=llvm.masked.gather

; CHECK-LABEL: @uniform_branch.wide(
; CHECK: br i1 %flag
; CHECK-NOT: masked
; CHECK: store <16 x i32>
; CHECK-NOT: masked
; CHECK: }
define void @uniform_branch(i64 %x, i1 %flag, ptr %p) {
entry:
  br i1 %flag, label %then, label %done
then:
  %at = getelementptr i32, ptr %p, i64 %x
  store i32 1, ptr %at
  br label %done
done:
  ret void
}

; CHECK-LABEL: @cheap_arms.wide(
; CHECK-NOT: br
; CHECK: select <16 x i1>
; CHECK-NOT: br
; CHECK: store <16 x i32>
define void @cheap_arms(i64 %x, ptr %p) {
entry:
  %at = getelementptr i32, ptr %p, i64 %x
  %value = load i32, ptr %at
  %small = icmp slt i32 %value, 10
  br i1 %small, label %then, label %else
then:
  %up = add i32 %value, 1
  br label %done
else:
  %down = ashr i32 %value, 1
  br label %done
done:
  %result = phi i32 [%up, %then], [%down, %else]
  store i32 %result, ptr %at
  ret void
}

; With no lane on, %in need not point anywhere. The uniform branch under the mask stays a branch.
; CHECK-LABEL: @skipped_when_no_lane_is_on.wide(
; CHECK-NOT: load
; CHECK: [[MASK:%.*]] = icmp slt <16 x i64>
; CHECK-NOT: load
; CHECK: br i1 %any
; CHECK: [[SHARED:%.*]] = load i32, ptr %in
; CHECK: [[SET:%.*]] = icmp ne i32 [[SHARED]], 0
; CHECK: br i1 [[SET]]
; CHECK: call void @llvm.masked.store.v16i32
define void @skipped_when_no_lane_is_on(i64 %x, i64 %n, ptr %out, ptr %in) {
entry:
  %inside = icmp slt i64 %x, %n
  br i1 %inside, label %then, label %done
then:
  %shared = load i32, ptr %in
  %set = icmp ne i32 %shared, 0
  br i1 %set, label %inner, label %done
inner:
  %at = getelementptr i32, ptr %out, i64 %x
  store i32 %shared, ptr %at
  br label %done
done:
  ret void
}

; The turn is counted once, and each lane keeps the one in which it left.
; CHECK-LABEL: @divergent_loop.wide(
; CHECK: loop:
; CHECK-DAG: phi <16 x i1>
; CHECK-DAG: phi i32
; CHECK-DAG: [[KEPT:%.*]] = phi <16 x i32>
; CHECK: [[LEFT:%.*]] = select <16 x i1> {{%.*}}, <16 x i32> {{%.*}}, <16 x i32> [[KEPT]]
; CHECK: br i1 %any, label %loop, label %done
; CHECK: store <16 x i32> [[LEFT]]
define void @divergent_loop(i64 %x, ptr %p) {
entry:
  %at = getelementptr i32, ptr %p, i64 %x
  %limit = load i32, ptr %at
  br label %loop
loop:
  %turn = phi i32 [1, %entry], [%next, %loop]
  %next = shl i32 %turn, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %done
done:
  store i32 %turn, ptr %at
  ret void
}

; Lane 0 may discard a sum for which `or` is wrong, while the other lanes count on from it.
; CHECK-LABEL: @discarded_in_lane_zero.wide(
; CHECK-NOT: or {{(disjoint )?}}i32
; CHECK: store <16 x i32>
define void @discarded_in_lane_zero(i32 %x, i32 %m, ptr %p) {
  %distance = sub i32 %x, %m
  %near = icmp ult i32 %distance, 16
  %sum = or disjoint i32 %distance, 16
  %chosen = select i1 %near, i32 %sum, i32 0
  %at = getelementptr i32, ptr %p, i32 %x
  store i32 %chosen, ptr %at
  ret void
}
