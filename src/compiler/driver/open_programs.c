#include "compiler/driver/open_programs.h"

#include "compiler/llvm/linking.h"
#include "compiler/prepare/prepare.h"
#include "support/arith.h"

#include <llvm-c/BitReader.h>
#include <string.h>

enum {
    MAX_OPEN = 4,
    MAX_COPIES = 128,
};

/* The most recent first. Requests come one at a time. */
static struct jet_open_program programs[MAX_OPEN];

static struct jet_open_program *move_to_front(size_t index)
{
    struct jet_open_program chosen = programs[index];
    memmove(programs + 1, programs, index * sizeof *programs);
    programs[0] = chosen;
    return programs;
}

static void drop_ir(struct jet_open_program *program)
{
    if (program->ir)
        LLVMContextDispose(LLVMGetModuleContext(program->ir));
    program->ir = NULL;
    program->copies = 0;
}

struct jet_open_program *jet_find_open_program(struct jet_digest digest)
{
    for (size_t i = 0; i < MAX_OPEN; i++)
        if (programs[i].module && jet_digest_equal(programs[i].module->digest, digest))
            return move_to_front(i);
    return NULL;
}

struct jet_open_program *jet_open_program(const struct jet_bytes *binary, struct jet_bytes *log)
{
    struct jet_module *module;
    if (jet_module_open(binary->data, binary->size, &module, log) != CL_SUCCESS)
        return NULL;
    struct jet_open_program *program = move_to_front(MAX_OPEN - 1);
    drop_ir(program);
    jet_module_destroy(program->module);
    program->module = module;
    return program;
}

static LLVMModuleRef read_ir(const struct jet_module *module, LLVMContextRef context, bool lazily)
{
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange(module->ir, module->ir_size, "", false);
    LLVMModuleRef ir = NULL;
    bool failed = lazily ? LLVMGetBitcodeModuleInContext2(context, bitcode, &ir)
                         : LLVMParseBitcodeInContext2(context, bitcode, &ir);
    if (failed || !lazily)
        LLVMDisposeMemoryBuffer(bitcode);
    if (!failed)
        jet_number_variables(ir);
    return failed ? NULL : ir;
}

LLVMModuleRef jet_copy_from_program(struct jet_open_program *program, const char *kernel,
                                    struct jet_bytes *log)
{
    if (program->copies++ == MAX_COPIES)
        drop_ir(program);
    LLVMContextRef context = program->ir ? LLVMGetModuleContext(program->ir) : LLVMContextCreate();
    jet_log_llvm_errors(context, log);
    if (!program->ir)
        program->ir = read_ir(program->module, context, true);
    if (!program->ir) {
        LLVMContextDispose(context);
        return NULL;
    }

    LLVMValueRef root = kernel ? LLVMGetNamedFunction(program->ir, kernel) : NULL;
    if (root && LLVMGetNamedMetadataNumOperands(program->ir, "llvm.dbg.cu") == 0)
        return jet_copy_reachable(root);
    /* Debug information ties everything together, and passes change it in place. */
    program->copies = MAX_COPIES;
    return read_ir(program->module, context, false);
}
