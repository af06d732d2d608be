; RUN: jetcl-opt %avx2 --pass=widen --partial %s | FileCheck %s --check-prefixes=CHECK,AVX2
; RUN: jetcl-opt %avx512 --pass=widen --partial %s | FileCheck %s --check-prefixes=CHECK,AVX512
; RUN: jetcl-opt %sse4 --pass=widen --partial %s | FileCheck %s --check-prefixes=CHECK,NONE --implicit-check-not=llvm.masked
; RUN: jetcl-opt %neon --pass=widen --partial %s | FileCheck %s --check-prefixes=CHECK,NONE --implicit-check-not=llvm.masked
; Lanes that are off must not touch memory or trap, whatever the target has for masking.

; CHECK-LABEL: @words.wide(
; AVX2: @llvm.masked.load.v8i32.p0({{.*}}, <8 x i1> %
; AVX2: br i1 %all
; AVX2-DAG: store <8 x i32>
; AVX2-DAG: @llvm.masked.store.v8i32.p0({{.*}}, <8 x i1> %
; AVX512-NOT: br
; AVX512: @llvm.masked.load.v16i32.p0({{.*}}, <16 x i1> %
; AVX512-NOT: br
; AVX512: @llvm.masked.store.v16i32.p0({{.*}}, <16 x i1> %
; NONE: br i1 %all
; NONE-COUNT-8: select i1 {{%.*}}, ptr {{%.*}}, ptr %dummy
define void @words(i64 %x, ptr %p) {
  %at = getelementptr i32, ptr %p, i64 %x
  %value = load i32, ptr %at
  %next = add i32 %value, 1
  store i32 %next, ptr %at
  ret void
}

; CHECK-LABEL: @bytes.wide(
; AVX2-COUNT-8: select i1 {{%.*}}, ptr {{%.*}}, ptr %dummy
; AVX512: @llvm.masked.store.v16i8
; NONE-COUNT-4: select i1 {{%.*}}, ptr {{%.*}}, ptr %dummy
define void @bytes(i64 %x, ptr %p) {
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 1, ptr %at
  ret void
}

; Scratch memory is padded and has one owner, so what is there may be written back.
; CHECK-LABEL: @scratch.wide(
; AVX2: [[OLD:%.*]] = load <8 x i32>, ptr [[AT:%[0-9]+]]
; AVX2-NEXT: [[NEW:%.*]] = select <8 x i1> %mask, <8 x i32> splat (i32 1), <8 x i32> [[OLD]]
; AVX2-NEXT: store volatile <8 x i32> [[NEW]], ptr [[AT]]
define void @scratch(i64 %x, ptr "jet-small" "jet-padded" %p) {
  %at = getelementptr i32, ptr %p, i64 %x
  store i32 1, ptr %at
  ret void
}

; CHECK-LABEL: @long_division.wide(
; AVX2: [[SAFE:%.*]] = select <8 x i1> %mask, <8 x i64> {{%.*}}, <8 x i64> splat (i64 1)
; AVX2: udiv <8 x i64> splat (i64 1000), [[SAFE]]
; AVX512-NOT: udiv
define void @long_division(i64 %x, i64 %n, ptr %p) {
  %left = sub i64 %n, %x
  %quotient = udiv i64 1000, %left
  %at = getelementptr i64, ptr %p, i64 %x
  store i64 %quotient, ptr %at
  ret void
}
