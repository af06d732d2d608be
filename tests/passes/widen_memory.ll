; RUN: jetcl-opt %avx2 --pass=widen %s | FileCheck %s

; CHECK-LABEL: @uniform.wide(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[VALUE:%.*]] = load i32, ptr %in
; CHECK-NEXT: store i32 [[VALUE]], ptr %out
; CHECK-NEXT: ret void
define void @uniform(i64 %x, ptr %out, ptr %in) {
entry:
  %value = load i32, ptr %in
  store i32 %value, ptr %out
  ret void
}

; CHECK-LABEL: @contiguous.wide(
; CHECK: [[AT:%.*]] = getelementptr i16, ptr %p, i64 %x
; CHECK-NEXT: load <8 x i16>, ptr [[AT]]
; CHECK: store <8 x i16> {{%.*}}, ptr [[AT]]
define void @contiguous(i64 %x, ptr %p) {
  %at = getelementptr i16, ptr %p, i64 %x
  %value = load i16, ptr %at
  %next = add i16 %value, 1
  store i16 %next, ptr %at
  ret void
}

; CHECK-LABEL: @reversed.wide(
; CHECK: [[LAST:%.*]] = getelementptr i8, ptr {{%.*}}, i64 -28
; CHECK: [[LOADED:%.*]] = load <8 x i32>, ptr [[LAST]]
; CHECK: shufflevector <8 x i32> [[LOADED]], {{.*}} <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
define void @reversed(i64 %x, ptr %out, ptr %end) {
  %back = sub i64 0, %x
  %from = getelementptr i32, ptr %end, i64 %back
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %out, i64 %x
  store i32 %value, ptr %to
  ret void
}

; The second load ends with the last lane's element, and the stores leave the gaps alone.
; CHECK-LABEL: @every_other.wide(
; CHECK: load <8 x i32>, ptr [[AT:%[0-9]+]]
; CHECK: [[REST:%.*]] = getelementptr i8, ptr [[AT]], i64 28
; CHECK: load <8 x i32>, ptr [[REST]]
; CHECK: <i32 0, i32 2, i32 4, i32 6, i32 9, i32 11, i32 13, i32 15>
; CHECK-NOT: store <
; CHECK-COUNT-8: store i32
; CHECK-NOT: store
; CHECK: ret void
define void @every_other(i64 %x, ptr %p) {
  %at = getelementptr [2 x i32], ptr %p, i64 %x
  %value = load i32, ptr %at
  %next = add i32 %value, 1
  store i32 %next, ptr %at
  ret void
}

; CHECK-LABEL: @far_apart.wide(
; CHECK-NOT: gather
; CHECK-COUNT-8: load i32
; CHECK: store <8 x i32>
define void @far_apart(i64 %x, ptr %out, ptr %in) {
  %from = getelementptr [100 x i32], ptr %in, i64 %x
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %out, i64 %x
  store i32 %value, ptr %to
  ret void
}

; A vector for each lane, and not an element more than it has.
; CHECK-LABEL: @transposed.wide(
; CHECK-COUNT-8: load <3 x float>
; CHECK-COUNT-3: fneg <8 x float>
; CHECK-COUNT-8: store <3 x float>
define void @transposed(i64 %x, ptr %p) {
  %at = getelementptr [3 x float], ptr %p, i64 %x
  %value = load <3 x float>, ptr %at, align 4
  %negated = fneg <3 x float> %value
  store <3 x float> %negated, ptr %at, align 4
  ret void
}

; CHECK-LABEL: @indexed_in_small_object.wide(
; CHECK: mul <8 x i32> {{%.*}}, splat (i32 4)
; CHECK: call <8 x i32> @llvm.masked.gather
define void @indexed_in_small_object(i64 %x, ptr %places, ptr "jet-small" %table) {
  %at = getelementptr i32, ptr %places, i64 %x
  %place = load i32, ptr %at
  %from = getelementptr i32, ptr %table, i32 %place
  %value = load i32, ptr %from
  store i32 %value, ptr %at
  ret void
}

; CHECK-LABEL: @indexed_in_any_object.wide(
; CHECK: [[PLACES:%.*]] = sext <8 x i32> {{%.*}} to <8 x i64>
; CHECK: [[FROM:%.*]] = getelementptr i32, ptr %table, <8 x i64> [[PLACES]]
; CHECK: @llvm.masked.gather.v8i32.v8p0(<8 x ptr> {{.*}}[[FROM]],
define void @indexed_in_any_object(i64 %x, ptr %places, ptr %table) {
  %at = getelementptr i32, ptr %places, i64 %x
  %place = load i32, ptr %at
  %from = getelementptr i32, ptr %table, i32 %place
  %value = load i32, ptr %from
  store i32 %value, ptr %at
  ret void
}

; An unsigned index may wrap round between two lanes, but not inside a small object.
; CHECK-LABEL: @may_wrap.wide(
; CHECK-NOT: br
; CHECK: load <8 x i32>
; CHECK: br i1 %all
; CHECK-DAG: store <8 x i32>
; CHECK-DAG: store i32
; CHECK: }
define void @may_wrap(i32 %x, i32 %shift, ptr "jet-small" %small, ptr %large) {
  %sum = add i32 %x, %shift
  %index = zext i32 %sum to i64
  %from = getelementptr i32, ptr %small, i64 %index
  %value = load i32, ptr %from
  %to = getelementptr i32, ptr %large, i64 %index
  store i32 %value, ptr %to
  ret void
}

; CHECK-LABEL: @counter.wide(
; CHECK-NOT: br
; CHECK: atomicrmw add ptr addrspace(1) %count, i32 24 monotonic
; CHECK-NOT: atomicrmw
; CHECK: add <8 x i32> {{%.*}}, <i32 0, i32 3, i32 6, i32 9, i32 12, i32 15, i32 18, i32 21>
define void @counter(i64 %x, ptr %out, ptr addrspace(1) %count) {
  %ticket = atomicrmw add ptr addrspace(1) %count, i32 3 monotonic
  %to = getelementptr i32, ptr %out, i64 %x
  store i32 %ticket, ptr %to
  ret void
}

; CHECK-LABEL: @in_turn.wide(
; CHECK: lane:
; CHECK: @llvm.cttz
; CHECK: atomicrmw xchg ptr addrspace(1) %last, i32 {{%.*}} seq_cst
; CHECK: br label %lanes
define void @in_turn(i32 %x, ptr addrspace(1) %last) {
  %found = atomicrmw xchg ptr addrspace(1) %last, i32 %x seq_cst
  ret void
}
