; RUN: jetcl-opt %avx2 --pass=normalize-addresses %s | FileCheck %s

; CHECK-LABEL: @one_index_each(
; CHECK: [[ROW:%.*]] = getelementptr inbounds [8 x { i8, i32 }], ptr %p, i64 %i
; CHECK: [[J:%.*]] = sext i32 %j to i64
; CHECK: [[PAIR:%.*]] = getelementptr inbounds { i8, i32 }, ptr [[ROW]], i64 [[J]]
; CHECK: [[FIELD:%.*]] = getelementptr i8, ptr [[PAIR]], i64 4
; CHECK: ret ptr [[FIELD]]
define ptr @one_index_each(ptr %p, i64 %i, i32 %j) {
  %field = getelementptr inbounds [8 x {i8, i32}], ptr %p, i64 %i, i32 %j, i32 1
  ret ptr %field
}

; CHECK-LABEL: @small_vectors_are_packed(
; CHECK: load i32, ptr %p, align 4
; CHECK: load <4 x i32>, ptr %p, align 16
; CHECK: load <3 x i8>, ptr %p
; CHECK: [[FROZEN:%.*]] = freeze <2 x i8> %pair
; CHECK: [[PACKED:%.*]] = bitcast <2 x i8> [[FROZEN]] to i16
; CHECK: store i16 [[PACKED]], ptr %p
define void @small_vectors_are_packed(ptr %p, <2 x i8> %pair) {
  %bytes = load <4 x i8>, ptr %p
  %shorts = load <8 x i16>, ptr %p
  %three = load <3 x i8>, ptr %p
  store <2 x i8> %pair, ptr %p
  ret void
}

; CHECK-LABEL: @only_shared_memory_stays_volatile(
; CHECK-NEXT: store i32 1, ptr %private
; CHECK-NEXT: store volatile i32 2, ptr addrspace(1) %global
; CHECK-NEXT: store i32 3, ptr addrspace(3) %local
; CHECK-NEXT: store volatile i32 4, ptr addrspace(4) %generic
define void @only_shared_memory_stays_volatile(ptr %private, ptr addrspace(1) %global, ptr addrspace(3) %local,
                                               ptr addrspace(4) %generic) {
  store volatile i32 1, ptr %private
  store volatile i32 2, ptr addrspace(1) %global
  store volatile i32 3, ptr addrspace(3) %local
  store volatile i32 4, ptr addrspace(4) %generic
  ret void
}
