; RUN: jetcl-opt %sse4 --pass=lower-sleef %s | FileCheck %s -DF=4 -DD=2 -DUNIT=sse4 --check-prefixes=CHECK,FOUR
; RUN: jetcl-opt %avx2 --pass=lower-sleef %s | FileCheck %s -DF=8 -DD=4 -DUNIT=avx2 --check-prefixes=CHECK,TWO
; RUN: jetcl-opt %avx512 --pass=lower-sleef %s | FileCheck %s -DF=16 -DD=8 -DUNIT=avx512f --check-prefixes=CHECK,ONE
; RUN: jetcl-opt %neon --pass=lower-sleef %s | FileCheck %s -DF=4 -DD=2 -DUNIT=advsimd --check-prefixes=CHECK,FOUR

declare <16 x float> @__jet_sleef_tan_u10.v16f32(<16 x float>)
declare <3 x float> @__jet_sleef_tan_u10.v3f32(<3 x float>)
declare double @__jet_sleef_atan2_u10.f64(double, double)

; CHECK-LABEL: @one_call_per_register(
; ONE: call <[[F]] x float> @Sleef_tanf[[F]]_u10[[UNIT]](
; TWO-COUNT-2: call <[[F]] x float> @Sleef_tanf[[F]]_u10[[UNIT]](
; FOUR-COUNT-4: call <[[F]] x float> @Sleef_tanf[[F]]_u10[[UNIT]](
; CHECK-NOT: call
; CHECK: ret <16 x float>
define <16 x float> @one_call_per_register(<16 x float> %x) {
  %y = call <16 x float> @__jet_sleef_tan_u10.v16f32(<16 x float> %x)
  ret <16 x float> %y
}

; CHECK-LABEL: @spare_lanes_repeat_the_last(
; CHECK: [[FILLED:%.*]] = shufflevector <3 x float> %x, {{.*}} <i32 0, i32 1, i32 2{{(, i32 2)+}}>
; CHECK: [[FROZEN:%.*]] = freeze <[[F]] x float> [[FILLED]]
; CHECK: @Sleef_tanf[[F]]_u10[[UNIT]](<[[F]] x float> [[FROZEN]])
define <3 x float> @spare_lanes_repeat_the_last(<3 x float> %x) {
  %y = call <3 x float> @__jet_sleef_tan_u10.v3f32(<3 x float> %x)
  ret <3 x float> %y
}

; CHECK-LABEL: @a_scalar_takes_the_vector_function(
; CHECK: [[ALL:%.*]] = call <[[D]] x double> @Sleef_atan2d[[D]]_u10[[UNIT]](<[[D]] x double> %{{.*}}, <[[D]] x double> %
; CHECK: extractelement <[[D]] x double> [[ALL]], i64 0
define double @a_scalar_takes_the_vector_function(double %y, double %x) {
  %angle = call double @__jet_sleef_atan2_u10.f64(double %y, double %x)
  ret double %angle
}
