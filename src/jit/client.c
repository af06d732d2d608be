#include "jit/client.h"

#include "formats/bounds.h"
#include "formats/checks.h"
#include "formats/options.h"
#include "formats/plan.h"
#include "jit/cache.h"
#include "jit/pool.h"
#include "jit/process.h"
#include "jit/translator.h"
#include "support/host_cpu.h"
#include "support/settings.h"
#include "support/stack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct request {
    enum jet_message kind;
    struct jet_bytes contents;
    struct jet_includes includes;
    cl_int failure;
    enum jet_urgency urgency;
    bool from_cache;
};

static bool make_key(const struct request *request, struct jet_digest *key)
{
    struct jet_bytes identity = {0};
    jet_write_text(&identity, JET_VERSION);
    jet_write_text(&identity, jet_process_program_identity());
    jet_write_number(&identity, request->kind);
    jet_write_digest(&identity, jet_digest_of(request->contents.data, request->contents.size));
    if (request->kind == JET_MESSAGE_EMIT)
        jet_append_cpu_identity(&identity);
    *key = jet_digest_of(identity.data, identity.size);
    bool made = !identity.out_of_memory;
    jet_bytes_free(&identity);
    return made;
}

static void read_result(struct jet_reader result, struct jet_bytes *output, struct jet_bytes *log)
{
    struct jet_blob diagnostics = jet_read_blob(&result);
    jet_bytes_append(log, diagnostics.data, diagnostics.size);
    struct jet_blob product = jet_read_blob(&result);
    jet_bytes_append(output, product.data, product.size);
}

/* A cache entry is the record of included files, and then the compiler's reply. */
static bool ask_cache(const struct request *request, struct jet_digest key, struct jet_bytes *output,
                      struct jet_bytes *log)
{
    struct jet_bytes file = {0};
    struct jet_reader entry;
    bool hit = jet_cache_load(key, &file, &entry) &&
               jet_includes_unchanged(&request->includes, jet_read_blob(&entry));
    if (hit)
        read_result(entry, output, log);
    jet_bytes_free(&file);
    return hit;
}

static void remember(const struct request *request, struct jet_digest key, const struct jet_bytes *reply)
{
    const struct jet_includes *includes = &request->includes;
    bool from_source = request->kind == JET_MESSAGE_BUILD || request->kind == JET_MESSAGE_COMPILE;
    if (includes->record.out_of_memory || includes->uses_clock ||
        (from_source && jet_mentions_clock(&request->contents)))
        return;
    struct jet_bytes entry = {0};
    jet_write_blob(&entry, includes->record.data, includes->record.size);
    jet_bytes_append(&entry, reply->data, reply->size);
    jet_cache_store(key, &entry);
    jet_bytes_free(&entry);
}

static cl_int ask_compiler(struct request *request, struct jet_digest key, struct jet_bytes *output,
                           struct jet_bytes *log)
{
    struct jet_bytes reply = {0};
    enum jet_message kind = request->urgency == JET_AT_LEISURE ? JET_MESSAGE_EMIT_AT_LEISURE : request->kind;
    enum jet_message result = jet_compiler_pool_ask(kind, request->urgency == JET_AS_SECOND,
                                                    &request->contents, &request->includes, &reply, log);
    if (result != JET_MESSAGE_NONE)
        read_result(jet_reader_of(&reply), output, log);
    if (result == JET_MESSAGE_SUCCEEDED)
        remember(request, key, &reply);
    cl_int error = reply.out_of_memory ? CL_OUT_OF_HOST_MEMORY : request->failure;
    jet_bytes_free(&reply);
    return result == JET_MESSAGE_SUCCEEDED ? CL_SUCCESS : error;
}

struct errand {
    struct request *request;
    struct jet_bytes *output;
    struct jet_bytes *log;
    cl_int error;
};

static void fetch(void *data)
{
    struct errand *errand = data;
    struct request *request = errand->request;
    struct jet_digest key;
    if (request->contents.out_of_memory || !make_key(request, &key))
        return;
    request->from_cache = ask_cache(request, key, errand->output, errand->log);
    errand->error = request->from_cache ? CL_SUCCESS : request->failure;
    if (errand->error && request->urgency != JET_IF_CACHED)
        errand->error = ask_compiler(request, key, errand->output, errand->log);
}

/* Frees the request. */
static cl_int answer(struct request *request, struct jet_bytes *output, struct jet_bytes *log)
{
    struct errand errand = {request, output, log, CL_OUT_OF_HOST_MEMORY};
    jet_call_with_stack(fetch, &errand);
    jet_bytes_free(&request->contents);
    jet_bytes_free(&request->includes.record);
    return output->out_of_memory ? CL_OUT_OF_HOST_MEMORY : errand.error;
}

static cl_int answer_with_module(struct request *request, struct jet_module **module, struct jet_bytes *log)
{
    struct jet_bytes binary = {0};
    cl_int error = answer(request, &binary, log);
    if (!error)
        error = jet_module_open(binary.data, binary.size, module, log);
    if (!error)
        (*module)->is_fresh = !request->from_cache;
    jet_bytes_free(&binary);
    return error == CL_INVALID_BINARY ? request->failure : error;
}

static cl_int check_options(const char *text, enum jet_option_stage stage, cl_int refusal,
                            struct jet_bytes *log)
{
    struct jet_options options;
    bool valid = jet_options_parse(text, stage, &options, log);
    cl_int error = options.clang_arguments.out_of_memory ? CL_OUT_OF_HOST_MEMORY : refusal;
    jet_bytes_free(&options.clang_arguments);
    return valid ? CL_SUCCESS : error;
}

static bool is_within_limit(size_t source_size, struct jet_bytes *log)
{
    bool fits = source_size <= JET_MAX_SOURCE_MIB << 20;
    if (!fits)
        jet_bytes_printf(log, "error: the source is larger than the limit of %d MiB\n", JET_MAX_SOURCE_MIB);
    return fits;
}

static cl_int translate(const struct jet_source *source, enum jet_message kind, cl_int failure,
                        struct jet_module **module, struct jet_bytes *log)
{
    if (!is_within_limit(source->size, log))
        return failure;
    struct request request = {
        .kind = kind,
        .includes = {.headers = source->headers, .header_count = source->header_count},
        .failure = failure,
    };
    /* Embedded headers lie over the working folder, and must be found before those in other folders. */
    struct jet_bytes options = {0};
    jet_bytes_printf(&options, "%s%s%s%s", source->header_count ? "-I. " : "",
                     jet_setting(JET_SETTING_CHECK) ? "-gembed-source " : "",
                     jet_setting(JET_SETTING_EXPLAIN) ? "-gline-tables-only " : "",
                     source->options ? source->options : "");
    jet_write_blob(&request.contents, options.data, options.size);
    jet_write_blob(&request.contents, source->text, source->size);
    const struct jet_translator *translator = jet_translator();
    jet_write_number(&request.contents, translator->support == JET_SPIRV_UP_TO_1_6);
    if (source->is_spirv) {
        jet_write_text(&request.contents, translator->path);
        jet_write_text(&request.contents, translator->identity);
    }
    request.contents.out_of_memory |= options.out_of_memory;
    jet_bytes_free(&options);
    return answer_with_module(&request, module, log);
}

cl_int jet_compiler_validate(const struct jet_bytes *spirv, struct jet_bytes *log)
{
    if (!is_within_limit(spirv->size, log))
        return CL_INVALID_VALUE;
    struct request request = {.kind = JET_MESSAGE_VALIDATE, .failure = CL_INVALID_VALUE};
    jet_write_blob(&request.contents, spirv->data, spirv->size);
    jet_write_text(&request.contents, jet_translator()->path);
    jet_write_text(&request.contents, jet_translator()->identity);
    struct jet_bytes nothing = {0};
    cl_int error = answer(&request, &nothing, log);
    jet_bytes_free(&nothing);
    return error;
}

cl_int jet_compiler_check_build_options(const char *options, struct jet_bytes *log)
{
    return check_options(options, JET_STAGE_COMPILE, CL_INVALID_BUILD_OPTIONS, log);
}

cl_int jet_compiler_build(const struct jet_source *source, struct jet_module **module, struct jet_bytes *log)
{
    cl_int error = jet_compiler_check_build_options(source->options, log);
    return error ? error : translate(source, JET_MESSAGE_BUILD, CL_BUILD_PROGRAM_FAILURE, module, log);
}

cl_int jet_compiler_compile(const struct jet_source *source, struct jet_module **module,
                            struct jet_bytes *log)
{
    cl_int error = check_options(source->options, JET_STAGE_COMPILE, CL_INVALID_COMPILER_OPTIONS, log);
    return error ? error : translate(source, JET_MESSAGE_COMPILE, CL_COMPILE_PROGRAM_FAILURE, module, log);
}

cl_int jet_compiler_link(const struct jet_module *const *inputs, size_t input_count, const char *options,
                         struct jet_module **module, struct jet_bytes *log)
{
    cl_int error = check_options(options, JET_STAGE_LINK, CL_INVALID_LINKER_OPTIONS, log);
    if (error)
        return error;
    struct request request = {.kind = JET_MESSAGE_LINK, .failure = CL_LINK_PROGRAM_FAILURE};
    jet_write_text(&request.contents, options ? options : "");
    for (size_t i = 0; i < input_count; i++)
        jet_write_blob(&request.contents, inputs[i]->ir, inputs[i]->ir_size);
    return answer_with_module(&request, module, log);
}

struct jet_emit_order jet_order_from_environment(void)
{
    const char *width = jet_setting(JET_SETTING_WIDTH);
    const char *cpu = jet_setting(JET_SETTING_CPU);
    struct jet_emit_order order = {.width = width ? (uint32_t)strtoul(width, NULL, 10) : 0,
                                   .has_time_limit = jet_setting(JET_SETTING_TIME_LIMIT) != NULL,
                                   .checked = jet_checks_from_environment() & JET_KERNEL_CHECKS};
    order.absent_features = jet_absent_cpu_features();
    const char *plan = jet_setting(JET_SETTING_PLAN);
    if (plan)
        jet_plan_parse(plan, &order.plan);
    snprintf(order.cpu, sizeof order.cpu, "%s", cpu ? cpu : "");
    return order;
}

static struct request request_for(const struct jet_module *module, const struct jet_emit_order *order)
{
    struct request request = {
        .kind = JET_MESSAGE_EMIT, .includes = {.program = &module->binary}, .failure = CL_OUT_OF_RESOURCES};
    struct jet_bytes written = {0};
    jet_write_order(&written, order);
    jet_write_blob(&request.contents, written.data, written.size);
    request.contents.out_of_memory |= written.out_of_memory;
    jet_bytes_free(&written);
    jet_write_digest(&request.contents, module->digest);
    return request;
}

cl_int jet_compiler_emit(const struct jet_module *module, const struct jet_emit_order *order,
                         enum jet_urgency urgency, struct jet_bytes *object, bool *from_cache,
                         struct jet_bytes *log)
{
    struct request request = request_for(module, order);
    request.urgency = urgency;
    cl_int error = answer(&request, object, log);
    *from_cache = request.from_cache;
    return error;
}

bool jet_compiler_key_beside(const struct jet_module *module, const struct jet_emit_order *order,
                             const char *name, struct jet_digest *key)
{
    struct request request = request_for(module, order);
    jet_write_text(&request.contents, name);
    bool made = !request.contents.out_of_memory && make_key(&request, key);
    jet_bytes_free(&request.contents);
    return made;
}

void jet_compiler_unload(void)
{
    jet_compiler_pool_dismiss_idle();
}
