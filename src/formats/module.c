/* Reads and writes program binaries. docs/reference/binaries.md describes the format. */
#include "formats/module.h"

#include "abi/sub_group_size.h"
#include "formats/digest.h"
#include "support/arith.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t magic = 0x6e69624c4374654a; /* "JetCLbin" */

enum {
    FORMAT_VERSION = 2,
    FIRST_VERSION_WITH_ADDITIONS = 2,
    /* No kernel or argument takes fewer bytes, which bounds their counts by the binary's size. */
    MIN_RECORD_SIZE = 64,
};

enum kernel_flags {
    USES_PRINTF = 1,
    NEEDS_UNIFORM_GROUPS = 2,
    MAY_FLUSH_DENORMALS = 4,
    HIDES_ARG_INFO = 8,
    USES_DEVICE_QUEUES = 16,
    IS_BLOCK = 32,
    ALL_KERNEL_FLAGS = 63,
};

static void write_arg(struct jet_bytes *body, const struct jet_arg_info *arg)
{
    jet_write_text(body, arg->name);
    jet_write_text(body, arg->type_name);
    jet_write_number(body, arg->kind);
    jet_write_number(body, arg->offset);
    jet_write_number(body, arg->size);
    jet_write_number(body, arg->address_qualifier);
    jet_write_number(body, arg->access_qualifier);
    jet_write_number(body, arg->type_qualifier);
    jet_write_number(body, arg->image_type);
}

static void read_arg(struct jet_reader *reader, struct jet_arg_info *arg, uint32_t block_size)
{
    arg->name = jet_read_blob(reader).data;
    arg->type_name = jet_read_blob(reader).data;
    arg->kind = jet_read_up_to(reader, JET_ARG_QUEUE);
    arg->offset = jet_read_up_to(reader, block_size);
    arg->size = jet_read_up_to(reader, block_size - arg->offset);
    arg->address_qualifier = jet_read_up_to(reader, UINT32_MAX);
    arg->access_qualifier = jet_read_up_to(reader, UINT32_MAX);
    arg->type_qualifier = jet_read_number(reader);
    arg->image_type = jet_read_up_to(reader, UINT32_MAX);
    reader->failed |= arg->offset % sizeof(uint64_t) != 0;
    reader->failed |= arg->kind != JET_ARG_VALUE && arg->size != sizeof(uint64_t);
}

static void write_names(struct jet_bytes *body, const struct jet_kernel_info *kernel)
{
    struct jet_bytes names = {0};
    jet_bytes_printf(&names, "%s", kernel->name);
    if (kernel->display_name && kernel->display_name != kernel->name)
        jet_bytes_printf(&names, "%c%s", '\0', kernel->display_name);
    jet_write_blob(body, names.data, names.size);
    body->out_of_memory |= names.out_of_memory;
    jet_bytes_free(&names);
}

static void read_names(struct jet_reader *reader, struct jet_kernel_info *kernel)
{
    struct jet_blob names = jet_read_blob(reader);
    const char *zero = names.size ? memchr(names.data, '\0', names.size) : NULL;
    kernel->name = names.data;
    kernel->display_name = zero ? zero + 1 : names.data;
}

static void write_kernel(struct jet_bytes *body, const struct jet_kernel_info *kernel)
{
    write_names(body, kernel);
    jet_write_text(body, kernel->attributes);
    for (size_t i = 0; i < JET_COUNT(kernel->required_group_size); i++)
        jet_write_number(body, kernel->required_group_size[i]);
    jet_write_number(body, kernel->local_size);
    jet_write_number(body, kernel->private_size);
    jet_write_number(body, (kernel->uses_printf ? USES_PRINTF : 0) |
                               (kernel->needs_uniform_groups ? NEEDS_UNIFORM_GROUPS : 0) |
                               (kernel->may_flush_denormals ? MAY_FLUSH_DENORMALS : 0) |
                               (kernel->hides_arg_info ? HIDES_ARG_INFO : 0) |
                               (kernel->uses_device_queues ? USES_DEVICE_QUEUES : 0) |
                               (kernel->is_block ? IS_BLOCK : 0));
    jet_write_number(body, kernel->arg_block_size);
    jet_write_number(body, kernel->arg_count);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        write_arg(body, &kernel->args[i]);
}

static uint32_t find_sub_group_size(struct jet_reader *reader, const char *attributes)
{
    static const char opening[] = JET_REQUIRED_SUB_GROUP_SIZE "(";
    const char *found = reader->failed ? NULL : strstr(attributes, opening);
    if (!found)
        return 0;
    uint64_t size = strtoull(found + strlen(opening), NULL, 10);
    reader->failed |= !jet_is_sub_group_size(size);
    return size;
}

/* False if memory runs out. */
static bool read_kernel(struct jet_reader *reader, struct jet_kernel_info *kernel)
{
    read_names(reader, kernel);
    kernel->attributes = jet_read_blob(reader).data;
    kernel->required_sub_group_size = find_sub_group_size(reader, kernel->attributes);
    for (size_t i = 0; i < JET_COUNT(kernel->required_group_size); i++) {
        kernel->required_group_size[i] = jet_read_up_to(reader, UINT32_MAX);
        reader->failed |= !kernel->required_group_size[i] != !kernel->required_group_size[0];
    }
    kernel->local_size = jet_read_number(reader);
    kernel->private_size = jet_read_number(reader);
    uint64_t flags = jet_read_up_to(reader, ALL_KERNEL_FLAGS);
    kernel->uses_printf = flags & USES_PRINTF;
    kernel->needs_uniform_groups = flags & NEEDS_UNIFORM_GROUPS;
    kernel->may_flush_denormals = flags & MAY_FLUSH_DENORMALS;
    kernel->hides_arg_info = flags & HIDES_ARG_INFO;
    kernel->uses_device_queues = flags & USES_DEVICE_QUEUES;
    kernel->is_block = flags & IS_BLOCK;
    kernel->arg_block_size = jet_read_up_to(reader, UINT32_MAX);
    kernel->arg_count = jet_read_up_to(reader, reader->left / MIN_RECORD_SIZE);

    struct jet_arg_info *args = calloc(jet_max(kernel->arg_count, 1), sizeof *args);
    kernel->args = args;
    for (uint32_t i = 0; args && i < kernel->arg_count; i++)
        read_arg(reader, &args[i], kernel->arg_block_size);
    return args;
}

void jet_module_write(const struct jet_module *module, struct jet_bytes *binary)
{
    struct jet_bytes body = {0};
    jet_write_number(&body, 0); /* additions */
    jet_write_number(&body, module->type);
    jet_write_number(&body, module->global_variable_size);
    jet_write_blob(&body, module->ir, module->ir_size);
    jet_write_number(&body, module->kernel_count);
    for (uint32_t i = 0; i < module->kernel_count; i++)
        write_kernel(&body, &module->kernels[i]);

    jet_write_number(binary, magic);
    jet_write_number(binary, FORMAT_VERSION);
    jet_write_checked(binary, &body);
    jet_bytes_free(&body);
}

/* False if memory runs out. */
static bool read_body(struct jet_reader *reader, struct jet_module *module)
{
    module->type = jet_read_up_to(reader, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    reader->failed |= !jet_is_power_of_two(module->type);
    module->global_variable_size = jet_read_number(reader);
    struct jet_blob ir = jet_read_blob(reader);
    module->ir = ir.data;
    module->ir_size = ir.size;

    uint32_t count = jet_read_up_to(reader, reader->left / MIN_RECORD_SIZE);
    struct jet_kernel_info *kernels = calloc(jet_max(count, 1), sizeof *kernels);
    if (!kernels)
        return false;
    module->kernels = kernels;
    module->kernel_count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (!read_kernel(reader, &kernels[i]))
            return false;
        module->block_count += kernels[i].is_block;
    }
    module->has_constructor =
        count > 0 && !reader->failed && strcmp(kernels[count - 1].name, JET_CONSTRUCTOR) == 0;
    uint32_t end = count - module->has_constructor;
    for (uint32_t i = 0; i < count; i++)
        reader->failed |= kernels[i].is_block != (i < end && i + module->block_count >= end);
    return true;
}

/* This release knows none. Returns the tag of one that a reader must know, or 0. */
static uint64_t skip_additions(struct jet_reader *reader)
{
    for (uint64_t count = jet_read_number(reader); count > 0 && !reader->failed; count--) {
        uint64_t tag = jet_read_number(reader);
        jet_read_blob(reader);
        if (tag % 2 != 0 && !reader->failed)
            return tag;
    }
    return 0;
}

static cl_int read_module(struct jet_module *module, struct jet_bytes *reason)
{
    struct jet_reader reader = jet_reader_of(&module->binary);
    if (jet_read_number(&reader) != magic) {
        jet_bytes_printf(reason, "this is not a JetCL program binary");
        return CL_INVALID_BINARY;
    }
    uint64_t version = jet_read_number(&reader);
    if (!reader.failed && (version == 0 || version > FORMAT_VERSION)) {
        jet_bytes_printf(reason,
                         "the program binary has format version %" PRIu64 "; this release reads 1 to %d",
                         version, FORMAT_VERSION);
        return CL_INVALID_BINARY;
    }
    module->digest = jet_read_checksum(&reader);
    uint64_t unknown = version >= FIRST_VERSION_WITH_ADDITIONS ? skip_additions(&reader) : 0;
    if (unknown) {
        jet_bytes_printf(reason, "the program binary has addition %" PRIu64 ", which needs a later release",
                         unknown);
        return CL_INVALID_BINARY;
    }
    if (!read_body(&reader, module))
        return CL_OUT_OF_HOST_MEMORY;
    if (reader.failed || reader.left > 0) {
        jet_bytes_printf(reason, "the program binary is damaged or cut short");
        return CL_INVALID_BINARY;
    }
    return CL_SUCCESS;
}

cl_int jet_module_open(const void *binary, size_t size, struct jet_module **module, struct jet_bytes *reason)
{
    struct jet_module *opened = calloc(1, sizeof *opened);
    if (!opened)
        return CL_OUT_OF_HOST_MEMORY;
    jet_bytes_append(&opened->binary, binary, size);
    cl_int error = opened->binary.out_of_memory ? CL_OUT_OF_HOST_MEMORY : read_module(opened, reason);
    if (error)
        jet_module_destroy(opened);
    else
        *module = opened;
    return error;
}

struct jet_module *jet_module_share(const struct jet_module *module)
{
    struct jet_module *shared = (struct jet_module *)module;
    atomic_fetch_add(&shared->shares, 1);
    return shared;
}

void jet_module_destroy(struct jet_module *module)
{
    if (!module || atomic_fetch_sub(&module->shares, 1) > 0)
        return;
    for (uint32_t i = 0; i < module->kernel_count; i++)
        free((void *)module->kernels[i].args);
    free((void *)module->kernels);
    jet_bytes_free(&module->binary);
    free(module);
}
