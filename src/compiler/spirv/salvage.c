/*
 * Translate as much of a module as can be.
 *
 * A program of HIP or SYCL is one module, and the translator fails as a whole. Halving finds the functions
 * that it fails at. They become stubs, and the front end then sets aside the kernels that call them.
 */
#include "compiler/frontend/untranslated.h"
#include "compiler/frontend/uses.h"
#include "compiler/ir/ir.h"
#include "compiler/spirv/rewriter.h"
#include "compiler/spirv/steps.h"

#include <stdlib.h>
#include <time.h>

struct search {
    LLVMContextRef context;
    const struct jet_spirv_job *job;
    struct jet_spirv_survey survey;
    time_t deadline;
    bool *stubs; /* for the next attempt */
    bool *culprits;
};

static LLVMModuleRef attempt(const struct search *search, struct jet_spirv_choice choice,
                             struct jet_bytes *log)
{
    struct jet_bytes words = {0};
    jet_spirv_rewrite(&search->survey, &choice, &words);
    LLVMModuleRef module = jet_spirv_translate(search->context, search->job, &words, log);
    jet_bytes_free(&words);
    return module;
}

static bool translates_alone(const struct search *search, uint32_t first, uint32_t count)
{
    if (time(NULL) > search->deadline)
        return false;
    for (uint32_t i = 0; i < search->survey.body_count; i++)
        search->stubs[i] = i < first || i >= first + count;
    struct jet_bytes unread = {0};
    LLVMModuleRef module = attempt(search, (struct jet_spirv_choice){.stubs = search->stubs}, &unread);
    jet_bytes_free(&unread);
    if (module)
        LLVMDisposeModule(module);
    return module;
}

/* Among bodies that do not translate together. */
static void find_culprits(const struct search *search, uint32_t first, uint32_t count)
{
    if (count == 1) {
        search->culprits[first] = true;
        return;
    }
    uint32_t half = count / 2;
    bool in_first_half = !translates_alone(search, first, half);
    if (in_first_half)
        find_culprits(search, first, half);
    if (!in_first_half || !translates_alone(search, first + half, count - half))
        find_culprits(search, first + half, count - half);
}

static bool has_whole_kernel(LLVMModuleRef module)
{
    LLVMValueRef marker = LLVMGetNamedFunction(module, JET_UNTRANSLATED);
    struct jet_uses *uses = jet_uses_create(module);
    bool found = false;
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each && uses && !found;
         each = LLVMGetNextFunction(each)) {
        struct jet_bytes list = {0};
        found = jet_symbol_is_kernel(each) && !jet_uses_list(uses, each, &list);
        for (size_t i = 0; i < list.size / sizeof(LLVMValueRef); i++)
            found &= ((const LLVMValueRef *)list.data)[i] != marker;
        jet_bytes_free(&list);
    }
    jet_uses_destroy(uses);
    return found;
}

static LLVMModuleRef salvage(struct search *search)
{
    uint32_t count = search->survey.body_count;
    search->stubs = calloc(2, count);
    search->culprits = search->stubs + count;
    LLVMModuleRef module = NULL;
    if (search->stubs && translates_alone(search, 0, 0)) {
        find_culprits(search, 0, count);
        struct jet_bytes unread = {0};
        module = attempt(search, (struct jet_spirv_choice){.stubs = search->culprits}, &unread);
        jet_bytes_free(&unread);
    }
    free(search->stubs);
    return module && has_whole_kernel(module) ? module : NULL;
}

static LLVMModuleRef translate(struct search *search, struct jet_bytes *log)
{
    bool wants_debug_information = search->survey.has_debug_information &&
                                   search->job->option_flags & (JET_OPTION_DEBUG | JET_OPTION_LINES);
    struct jet_bytes complaint = {0};
    LLVMModuleRef module = NULL;
    if (wants_debug_information)
        module = attempt(search, (struct jet_spirv_choice){.keeps_debug_information = true}, &complaint);
    if (!module) {
        struct jet_bytes second_complaint = {0};
        module = attempt(search, (struct jet_spirv_choice){0}, &second_complaint);
        if (module && wants_debug_information) {
            jet_bytes_printf(log, "warning: the debug information is left out: %s", complaint.data);
        } else if (!module) {
            module = search->survey.kernel_count > 1 && search->survey.body_count ? salvage(search) : NULL;
            jet_bytes_printf(log, "%s%s", module ? "warning: some functions are left out: " : "error: ",
                             jet_bytes_text(&second_complaint));
        }
        jet_bytes_free(&second_complaint);
    }
    jet_bytes_free(&complaint);
    return module;
}

LLVMModuleRef jet_spirv_translate_most(LLVMContextRef context, const struct jet_spirv_job *job,
                                       struct jet_bytes *log)
{
    struct search search = {.context = context, .job = job, .deadline = time(NULL) + job->seconds};
    LLVMModuleRef module = jet_spirv_survey(job->spirv, &search.survey, log) ? translate(&search, log) : NULL;
    jet_spirv_survey_finish(&search.survey);
    return module;
}
