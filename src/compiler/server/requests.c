#include "compiler/server/requests.h"

#include "compiler/backend.h"
#include "compiler/portable.h"

static bool emit(struct jet_reader *request, struct jet_bytes *object, struct jet_bytes *log)
{
    struct jet_blob order = jet_read_blob(request);
    struct jet_blob binary = jet_read_blob(request);
    struct jet_module *module;
    if (jet_module_open(binary.data, binary.size, &module, log) != CL_SUCCESS)
        return false;
    bool emitted = jet_backend_emit(module, order.data, order.size, object, log);
    jet_module_destroy(module);
    return emitted;
}

static bool finish_program(LLVMModuleRef module, enum jet_message kind, const struct jet_options *options,
                           struct jet_bytes *binary, struct jet_bytes *log)
{
    if (kind == JET_MESSAGE_COMPILE)
        return jet_frontend_write_binary(module, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, binary, log);
    if (options->flags & JET_OPTION_CREATE_LIBRARY)
        return jet_frontend_write_binary(module, CL_PROGRAM_BINARY_TYPE_LIBRARY, binary, log);
    return jet_frontend_check_definitions(module, log) &&
           jet_frontend_write_binary(module, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, binary, log);
}

bool jet_answer_request(enum jet_message kind, struct jet_reader request, jet_include_reader *read_include,
                        struct jet_bytes *output, struct jet_bytes *log)
{
    if (kind == JET_MESSAGE_EMIT)
        return emit(&request, output, log);

    enum jet_option_stage stage = kind == JET_MESSAGE_LINK ? JET_STAGE_LINK : JET_STAGE_COMPILE;
    struct jet_options options;
    bool answered = jet_options_parse(jet_read_blob(&request).data, stage, &options, log);
    if (answered) {
        LLVMContextRef context = LLVMContextCreate();
        jet_log_llvm_errors(context, log);
        LLVMModuleRef module =
            stage == JET_STAGE_LINK
                ? jet_frontend_link(context, &request, log)
                : jet_frontend_compile(context, jet_read_blob(&request), &options, read_include, log);
        answered = module && finish_program(module, kind, &options, output, log);
        LLVMContextDispose(context); /* and the module with it */
    }
    jet_bytes_free(&options.clang_arguments);
    return answered;
}
