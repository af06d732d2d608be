; RUN: jetcl-opt %avx2 --pass=print-shapes --width=16 --rows=2 %s | FileCheck %s --match-full-lines
; A bundle of 2 x 2 vectors of 8 lanes. In lane 0, %x is a multiple of 8.

declare i32 @llvm.smin.i32(i32, i32)

; CHECK-LABEL: function sums
define void @sums(i32 %x, i32 %y, i32 %n, ptr %p) {
  %argument = add i32 %n, 1                                           ; CHECK: argument: uniform
  %next = add i32 %x, %n                                              ; CHECK: next: exact stride 1
  %backwards = sub i32 %n, %x                                         ; CHECK: backwards: exact stride -1
  %inverted = xor i32 %x, -1                                          ; CHECK: inverted: exact stride -1
  %tripled = mul i32 %x, 3                                            ; CHECK: tripled: exact stride 3
  %shifted = shl i32 %x, 2                                            ; CHECK: shifted: exact stride 4
  %odd = or disjoint i32 %shifted, 1                                  ; CHECK: odd: exact stride 4
  %cancelled = sub i32 %next, %x                                      ; CHECK: cancelled: uniform
  %row = mul i32 %y, %n                                               ; CHECK: row: uniform by-row
  %cell = add i32 %row, %x                                            ; CHECK: cell: exact stride 1 by-row
  %column = mul i32 %x, %n                                            ; CHECK: column: varying
  %square = mul i32 %x, %x                                            ; CHECK: square: varying
  %real = sitofp i32 %x to float                                      ; CHECK: real: varying
  ret void
}

; A 32-bit index may wrap between two lanes, unless its flags rule that out for the extension at hand.
; CHECK-LABEL: function extensions
define void @extensions(i32 %x, i32 %n, ptr %p) {
  %id = zext i32 %x to i64                                            ; CHECK: id: exact stride 1
  %address = getelementptr double, ptr %p, i64 %id                    ; CHECK: address: exact stride 8
  %signed = add nsw i32 %x, %n                                        ; CHECK: signed: exact stride 1
  %signed.sext = sext i32 %signed to i64                              ; CHECK: signed.sext: when-all-on stride 1
  %signed.zext = zext i32 %signed to i64                              ; CHECK: signed.zext: low-bits stride 1
  %unsigned = add nuw i32 %x, %n                                      ; CHECK: unsigned: exact stride 1
  %unsigned.zext = zext i32 %unsigned to i64                          ; CHECK: unsigned.zext: when-all-on stride 1
  %unsigned.sext = sext i32 %unsigned to i64                          ; CHECK: unsigned.sext: low-bits stride 1
  %frozen = freeze i64 %signed.sext                                   ; CHECK: frozen: low-bits stride 1
  %narrow.again = trunc i64 %signed.zext to i32                       ; CHECK: narrow.again: exact stride 1
  %byte = trunc i32 %signed to i8                                     ; CHECK: byte: exact stride 1
  %byte.zext = zext i8 %byte to i64                                   ; CHECK: byte.zext: likely stride 1
  %up = shl i64 %id, 32                                               ; CHECK: up: exact stride 4294967296
  %down = ashr i64 %up, 32                                            ; CHECK: down: low-bits stride 1
  ret void
}

; CHECK-LABEL: function bits
define void @bits(i32 %x, i32 %n) {
  %within = and i32 %x, 63                                            ; CHECK: within: exact stride 1 by-column
  %vector = and i32 %x, -8                                            ; CHECK: vector: uniform by-column
  %partner = xor i32 %x, 16                                           ; CHECK: partner: exact stride 1 by-column
  %neighbour = xor i32 %x, 1                                          ; CHECK: neighbour: varying
  %quarter = and i32 %x, 3                                            ; CHECK: quarter: varying
  %eighth = lshr i32 %x, 3                                            ; CHECK: eighth: uniform by-column
  %half = lshr i32 %x, 1                                              ; CHECK: half: varying
  %masked = and i32 %x, %n                                            ; CHECK: masked: likely stride 1
  %unaligned = add i32 %x, 1                                          ; CHECK: unaligned: exact stride 1
  %unaligned.within = and i32 %unaligned, 63                          ; CHECK: unaligned.within: likely stride 1
  %unaligned.eighth = lshr i32 %unaligned, 3                          ; CHECK: unaligned.eighth: likely stride 0
  ret void
}

; CHECK-LABEL: function divisions
define void @divisions(i32 %x, i32 %n) {
  %row = udiv i32 %x, 24                                              ; CHECK: row: uniform by-column
  %column = urem i32 %x, 24                                           ; CHECK: column: exact stride 1 by-column
  %uneven.row = udiv i32 %x, 100                                      ; CHECK: uneven.row: likely stride 0
  %uneven.column = urem i32 %x, 100                                   ; CHECK: uneven.column: likely stride 1
  %any.column = srem i32 %x, %n                                       ; CHECK: any.column: likely stride 1
  %third = udiv i32 %x, 3                                             ; CHECK: third: varying
  %by.id = udiv i32 %n, %x                                            ; CHECK: by.id: varying
  ret void
}

; CHECK-LABEL: function choices
define void @choices(i32 %x, i32 %n, i1 %flag) {
  %next = add i32 %x, 1                                               ; CHECK: next: exact stride 1
  %either = select i1 %flag, i32 %x, i32 %next                        ; CHECK: either: exact stride 1
  %inside = icmp slt i32 %x, %n                                       ; CHECK: inside: likely stride 0
  %clamped = select i1 %inside, i32 %x, i32 %n                        ; CHECK: clamped: likely stride 1
  %least = call i32 @llvm.smin.i32(i32 %x, i32 %n)                    ; CHECK: least: likely stride 1
  %constants = select i1 %inside, i32 1, i32 2                        ; CHECK: constants: likely stride 0
  %moved = add i32 %x, %n                                             ; CHECK: moved: exact stride 1
  %wrapped = icmp ult i32 %moved, %x                                  ; CHECK: wrapped: likely stride 0
  ret void
}

; CHECK-LABEL: function memory
define void @memory(i32 %x, i32 %y, ptr addrspace(1) %p) {
  %shared = load i32, ptr addrspace(1) %p                             ; CHECK: shared: uniform
  %y.wide = zext i32 %y to i64                                        ; CHECK: y.wide: uniform by-row
  %row = getelementptr i32, ptr addrspace(1) %p, i64 %y.wide          ; CHECK: row: uniform by-row
  %of.row = load i32, ptr addrspace(1) %row                           ; CHECK: of.row: uniform by-row
  %x.wide = zext i32 %x to i64                                        ; CHECK: x.wide: exact stride 1
  %column = getelementptr i32, ptr addrspace(1) %p, i64 %x.wide       ; CHECK: column: exact stride 4
  %of.column = load i32, ptr addrspace(1) %column                     ; CHECK: of.column: varying
  %polled = load volatile i32, ptr addrspace(1) %p                    ; CHECK: polled: varying by-row
  %ticket = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic        ; CHECK: ticket: varying by-row
  ret void
}
