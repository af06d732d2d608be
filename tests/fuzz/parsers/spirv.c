/* SPIR-V, before it is validated. A refusal has a reason, and a repair or a new constant leaves the module
 * whole. */
#include "compiler/spirv/repair.h"
#include "formats/spirv_words.h"

#include "target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* With no room to spare, so that a read past the end shows. */
    struct jet_bytes words = {.data = malloc(size), .size = size};
    memcpy(words.data, data, size);
    struct jet_bytes reason = {0};
    bool whole = jet_spirv_check(&words, 4, &reason);
    require(whole == (reason.size == 0));
    struct jet_bytes repaired = {0};
    if (whole && jet_spirv_repair((struct jet_blob){words.data, size}, &repaired)) {
        require(repaired.size <= size);
        JET_EACH_SPIRV_INSTRUCTION (instruction, &repaired)
            require(jet_spirv_length(instruction) > 0);
    }
    jet_bytes_free(&repaired);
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
