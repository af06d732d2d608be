/*
 * Keep from the translator what only describes a module: it stops at an extension's name that it does not
 * know, though no kernel may use the extension, and it loses or mistakes some decorations.
 */
#include "compiler/spirv/rewriter.h"

#include <string.h>

enum {
    /* HostAccessINTEL, in SPV_INTEL_global_variable_decorations and in its successor. */
    FIRST_HOST_ACCESS = 6147,
    HOST_ACCESS = 6188,
};

static bool is_dropped_set(const struct jet_rewriter *rewriter, uint32_t id)
{
    const uint32_t *import = jet_spirv_definition(rewriter, id);
    if (jet_spirv_imports_debug_set(import))
        return !rewriter->choice->keeps_debug_information;
    return strncmp((const char *)&import[2], "NonSemantic.", strlen("NonSemantic.")) == 0;
}

/* An exported pointer to the variable carries the access and the name to jet_spirv_note_host_access. */
static bool rewrite_host_access(struct jet_rewriter *rewriter, const uint32_t *decoration)
{
    uint32_t variable = decoration[1];
    if (jet_spirv_length(decoration) < 5 || !jet_spirv_is_a(rewriter, variable, SpvOpVariable))
        return true;
    uint32_t type = rewriter->next_id++;
    uint32_t pointer = rewriter->next_id++;
    jet_spirv_link(rewriter, pointer, SpvLinkageTypeExport, JET_HOST_ACCESS_PREFIX "%u.%s", decoration[3],
                   (const char *)&decoration[4]);
    JET_EMIT(&rewriter->globals, SpvOpTypePointer, type, SpvStorageClassCrossWorkgroup,
             jet_spirv_type_id(rewriter, variable));
    JET_EMIT(&rewriter->globals, SpvOpVariable, type, pointer, SpvStorageClassCrossWorkgroup, variable);
    return true;
}

/* The translator takes this hint for an operand that needs mipmaps. `place` is that of the mask of operands.
 */
static bool drop_nontemporal(struct jet_rewriter *rewriter, const uint32_t *instruction, uint32_t place)
{
    if (jet_spirv_length(instruction) <= place || !(instruction[place] & SpvImageOperandsNontemporalMask))
        return false;
    if (instruction[place] == SpvImageOperandsNontemporalMask)
        jet_spirv_emit(&rewriter->functions, jet_spirv_opcode(instruction), &instruction[1], place - 1);
    else
        jet_spirv_copy(&rewriter->functions, instruction)[place] &= ~SpvImageOperandsNontemporalMask;
    return true;
}

static bool is_left_out(const struct jet_rewriter *rewriter, uint32_t id)
{
    return jet_spirv_is_stubbed(rewriter->choice, jet_spirv_find(rewriter->survey, id)->body);
}

bool jet_spirv_rewrite_annotation(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    switch (jet_spirv_opcode(instruction)) {
    case SpvOpExtension:
        return true;
    case SpvOpExtInstImport:
        return is_dropped_set(rewriter, instruction[1]);
    case SpvOpExtInst:
        return is_dropped_set(rewriter, instruction[3]);
    case SpvOpName:
        return is_left_out(rewriter, instruction[1]);
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        if (instruction[2] == FIRST_HOST_ACCESS || instruction[2] == HOST_ACCESS)
            return rewrite_host_access(rewriter, instruction);
        /* Annotations for tools would become calls and variables. */
        return instruction[2] == SpvDecorationUserSemantic || is_left_out(rewriter, instruction[1]);
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return instruction[3] == SpvDecorationUserSemantic;
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageRead:
        return drop_nontemporal(rewriter, instruction, 5);
    case SpvOpImageWrite:
        return drop_nontemporal(rewriter, instruction, 4);
    default:
        return false;
    }
}
