/* SPIR-V, valid or not. A refusal has a reason, and rewriting or a new constant leaves the module whole. */
#include "compiler/spirv/rewriter.h"

#include "target.h"

#include <string.h>

static void rewrite(struct jet_blob spirv)
{
    struct jet_spirv_survey survey;
    struct jet_bytes reason = {0};
    struct jet_bytes rewritten = {0};
    if (jet_spirv_survey(spirv, &survey, &reason)) {
        jet_spirv_rewrite(&survey, &(struct jet_spirv_choice){0}, &rewritten);
        JET_EACH_SPIRV_INSTRUCTION (instruction, &rewritten)
            require(jet_spirv_length(instruction) > 0);
    }
    require((reason.size == 0) != (rewritten.size == 0));
    jet_spirv_survey_finish(&survey);
    jet_bytes_free(&reason);
    jet_bytes_free(&rewritten);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* With no room to spare, so that a read past the end shows. */
    struct jet_bytes words = {.data = malloc(size), .size = size};
    memcpy(words.data, data, size);
    struct jet_bytes reason = {0};
    bool whole = jet_spirv_check(&words, 4, &reason);
    require(whole == (reason.size == 0));
    if (whole)
        rewrite((struct jet_blob){words.data, size});
    for (uint32_t id = 0; whole && id < 4; id++) {
        for (size_t value_size = 0; value_size <= 16; value_size++) {
            jet_spirv_specialize(&words, id, "0123456789abcdef", value_size);
            require(jet_spirv_check(&words, 4, &reason));
        }
    }
    jet_bytes_free(&reason);
    free(words.data);
    return 0;
}
