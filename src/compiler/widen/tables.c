/* Loads from a table that fits in a few registers: each is permuted, and the lanes choose among the results.
 */
#include "compiler/widen/wide_access.h"
#include "support/arith.h"

/* The words at these places, of the registers from `first` on. Places outside the table give any word. */
static LLVMValueRef look_up(const struct jet_access *a, unsigned part, LLVMValueRef places, unsigned first,
                            unsigned count)
{
    struct jet_ir *ir = a->w->ir;
    const struct jet_vector_unit *unit = &ir->target->unit;
    LLVMTypeRef type = LLVMTypeOf(places);
    if (count == 1 || (count == 2 && unit->has_mask_registers)) {
        LLVMValueRef words[2];
        for (unsigned i = 0; i < count; i++) {
            LLVMValueRef offset = jet_i32(ir, a->plan.table_start + (int64_t)(first + i) * unit->bits / 8);
            words[i] = jet_build_load(ir, type, jet_address_at(a, part, offset, false), 1);
        }
        return count == 1
                   ? jet_build_intrinsic(ir, unit->permute, type, (LLVMValueRef[]){words[0], places}, 2)
                   : jet_build_intrinsic(ir, "llvm.x86.avx512.vpermi2var.d.512", type,
                                         (LLVMValueRef[]){words[0], places, words[1]}, 3);
    }
    unsigned half = (unsigned)jet_power_of_two_below(count - 1);
    LLVMValueRef bit =
        LLVMBuildAnd(ir->builder, places, jet_constant(type, (int64_t)half * unit->bits / 32), "");
    LLVMValueRef low = look_up(a, part, places, first, half);
    LLVMValueRef high = look_up(a, part, places, first + half, count - half);
    return LLVMBuildSelect(ir->builder, LLVMBuildIsNull(ir->builder, bit, ""), low, high, "");
}

void jet_emit_table_part(const struct jet_access *a, unsigned part, LLVMValueRef *results)
{
    struct jet_widener *w = a->w;
    unsigned width = w->ir->target->unit.bits / 32;
    unsigned count = (unsigned)jet_divide_up(w->lanes, width);
    LLVMValueRef all_offsets = jet_narrow_offsets(a, a->pointer, part);
    LLVMTypeRef type = LLVMTypeOf(all_offsets);
    for (unsigned k = 0; k < a->components; k++) {
        LLVMValueRef offsets =
            jet_build_step(w->ir, all_offsets, (int64_t)k * a->element_size - a->plan.table_start);
        LLVMValueRef places = LLVMBuildLShr(w->builder, offsets, jet_constant(type, 2), "");
        LLVMValueRef pieces[count];
        for (unsigned i = 0; i < count; i++)
            pieces[i] = look_up(a, part, jet_build_slice(w->ir, places, (int)(i * width), 1, width), 0,
                                a->plan.table_registers);
        LLVMValueRef words =
            jet_build_slice(w->ir, jet_build_concatenation(w->ir, pieces, count), 0, 1, w->lanes);
        if (a->element_size < 4) {
            LLVMValueRef within = LLVMBuildAnd(w->builder, offsets, jet_constant(type, 3), "");
            words = LLVMBuildLShr(w->builder, words,
                                  LLVMBuildShl(w->builder, within, jet_constant(type, 3), ""), "");
        }
        results[k] = jet_unpack_component(w, words, a->element, 0);
    }
}
