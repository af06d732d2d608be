/* Program binaries. One that is accepted is exactly what the writer makes of it, unless its format is older.
 */
#include "formats/digest.h"
#include "target.h"

#include <string.h>

enum {
    CHECKSUM_OFFSET = 2 * sizeof(uint64_t),
    BODY_OFFSET = CHECKSUM_OFFSET + sizeof(struct jet_digest),
};

static void check_binary(const void *binary, size_t size)
{
    struct jet_module *module = NULL;
    struct jet_bytes reason = {0}, written = {0};
    if (jet_module_open(binary, size, &module, &reason) == CL_SUCCESS) {
        /* A NUL within a name ends it, so the copy may be shorter. */
        jet_module_write(module, &written);
        if (memcmp(written.data, binary, CHECKSUM_OFFSET) == 0)
            require(written.size < size || (written.size == size && memcmp(written.data, binary, size) == 0));
        else
            check_binary(written.data, written.size);
        for (uint32_t i = 0; i < module->kernel_count; i++) {
            const struct jet_kernel_info *kernel = &module->kernels[i];
            for (uint32_t j = 0; j < kernel->arg_count; j++)
                require((uint64_t)kernel->args[j].offset + kernel->args[j].size <= kernel->arg_block_size);
        }
    } else {
        require(reason.size > 0 && !module);
    }
    jet_module_destroy(module);
    jet_bytes_free(&written);
    jet_bytes_free(&reason);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_binary(data, size);
    if (size < BODY_OFFSET)
        return 0;

    /* No mutation gets past the checksum unless it is mended. */
    struct jet_bytes mended = {0};
    jet_bytes_append(&mended, data, CHECKSUM_OFFSET);
    jet_write_digest(&mended, jet_digest_of(data + BODY_OFFSET, size - BODY_OFFSET));
    jet_bytes_append(&mended, data + BODY_OFFSET, size - BODY_OFFSET);
    check_binary(mended.data, mended.size);
    jet_bytes_free(&mended);
    return 0;
}
