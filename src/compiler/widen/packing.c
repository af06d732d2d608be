/* Between the narrow components of a short vector and the words that they make up, in all lanes at once. */
#include "compiler/widen/widener.h"

static LLVMTypeRef integers_like(const struct jet_widener *w, LLVMTypeRef element)
{
    return LLVMVectorType(LLVMIntTypeInContext(w->ir->context, jet_bits_of(w->ir, element)), w->lanes);
}

LLVMValueRef jet_pack_components(struct jet_widener *w, LLVMValueRef value, unsigned part, LLVMTypeRef word,
                                 unsigned index)
{
    LLVMTypeRef element = jet_element_type(LLVMTypeOf(value));
    if (element == word)
        return jet_vector(w, value, part, index);

    LLVMTypeRef words = LLVMVectorType(word, w->lanes);
    unsigned bits = jet_bits_of(w->ir, element);
    unsigned count = jet_bits_of(w->ir, word) / bits;
    LLVMValueRef packed = LLVMConstNull(words);
    for (unsigned place = 0; place < count; place++) {
        /* An undefined component, as the fourth of a uchar3, must not spoil the others. */
        LLVMValueRef piece =
            LLVMBuildFreeze(w->builder, jet_vector(w, value, part, index * count + place), "");
        piece = LLVMBuildBitCast(w->builder, piece, integers_like(w, element), "");
        piece = LLVMBuildZExtOrBitCast(w->builder, piece, words, "");
        piece = LLVMBuildShl(w->builder, piece, jet_constant(words, (int64_t)place * bits), "");
        packed = LLVMBuildOr(w->builder, packed, piece, "");
    }
    return packed;
}

LLVMValueRef jet_unpack_component(struct jet_widener *w, LLVMValueRef words, LLVMTypeRef element,
                                  unsigned place)
{
    LLVMTypeRef type = LLVMVectorType(element, w->lanes);
    if (LLVMTypeOf(words) == type)
        return words;
    LLVMValueRef shift = jet_constant(LLVMTypeOf(words), (int64_t)place * jet_bits_of(w->ir, element));
    LLVMValueRef piece = LLVMBuildLShr(w->builder, words, shift, "");
    piece = LLVMBuildTruncOrBitCast(w->builder, piece, integers_like(w, element), "");
    return LLVMBuildBitCast(w->builder, piece, type, "");
}
