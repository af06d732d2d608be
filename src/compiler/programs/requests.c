#include "compiler/programs/requests.h"

#include "compiler/driver/orders.h"
#include "compiler/ir/portable.h"
#include "compiler/prepare/prepare.h"
#include "compiler/programs/guard.h"
#include "compiler/spirv/spirv.h"

static bool emit(struct jet_reader *request, const struct jet_host *host, struct jet_bytes *object,
                 struct jet_bytes *log)
{
    struct jet_blob order = jet_read_blob(request);
    struct jet_open_program *program = jet_find_open_program(jet_read_digest(request));
    if (!program) {
        struct jet_bytes binary = {0};
        host->read_program(&binary);
        program = jet_open_program(&binary, log);
        jet_bytes_free(&binary);
    }
    return program && jet_carry_out_order(program, order, object, log);
}

static bool try_spirv(struct jet_reader *request, struct jet_bytes *log)
{
    struct jet_spirv_job job = {.spirv = jet_read_blob(request), .is_trial = true};
    job.translator = jet_read_blob(request).data;
    job.seconds = jet_guard_seconds();
    return jet_spirv_is_usable(&job, log);
}

static LLVMModuleRef compile(LLVMContextRef context, enum jet_message kind, struct jet_reader *request,
                             struct jet_options *options, jet_include_reader *read_include,
                             struct jet_bytes *log)
{
    struct jet_blob source = jet_read_blob(request);
    options->device_has_3_1 = jet_read_number(request);
    options->is_linked_later = kind == JET_MESSAGE_COMPILE;
    if (request->left == 0)
        return jet_frontend_compile(context, source, options, read_include, log);
    struct jet_spirv_job job = {
        .spirv = source,
        .translator = jet_read_blob(request).data,
        .seconds = jet_guard_seconds(),
        .option_flags = options->flags,
        .is_whole_program = kind == JET_MESSAGE_BUILD,
    };
    return jet_spirv_compile(context, &job, log);
}

static bool finish_program(LLVMModuleRef module, enum jet_message kind, const struct jet_options *options,
                           struct jet_bytes *binary, struct jet_bytes *log)
{
    if (kind == JET_MESSAGE_COMPILE)
        return jet_frontend_write_binary(module, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, binary, log);
    if (options->flags & JET_OPTION_CREATE_LIBRARY)
        return jet_frontend_write_binary(module, CL_PROGRAM_BINARY_TYPE_LIBRARY, binary, log);
    jet_frontend_number_blocks(module);
    jet_turn_recursion_into_loops(module);
    jet_frontend_gather_constructors(module, log);
    jet_frontend_set_aside(module, log);
    return jet_frontend_check_runnable(module, log) &&
           jet_frontend_write_binary(module, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, binary, log);
}

bool jet_answer_request(enum jet_message kind, struct jet_reader request, const struct jet_host *host,
                        struct jet_bytes *output, struct jet_bytes *log)
{
    if (kind == JET_MESSAGE_EMIT)
        return emit(&request, host, output, log);
    if (kind == JET_MESSAGE_VALIDATE)
        return try_spirv(&request, log);

    enum jet_option_stage stage = kind == JET_MESSAGE_LINK ? JET_STAGE_LINK : JET_STAGE_COMPILE;
    struct jet_options options;
    bool answered = jet_options_parse(jet_read_blob(&request).data, stage, &options, log);
    if (answered) {
        LLVMContextRef context = LLVMContextCreate();
        jet_log_llvm_errors(context, log);
        LLVMModuleRef module = stage == JET_STAGE_LINK
                                   ? jet_frontend_link(context, &request, log)
                                   : compile(context, kind, &request, &options, host->read_include, log);
        if (module && stage == JET_STAGE_LINK)
            jet_spirv_mend_linked_calls(module);
        answered = module && finish_program(module, kind, &options, output, log);
        LLVMContextDispose(context); /* and the module with it */
    }
    jet_bytes_free(&options.clang_arguments);
    return answered;
}
