/* The struct jet_check_table, from which the run time words its reports. */
#include "compiler/check/checker.h"
#include "support/arith.h"

#include <string.h>

static LLVMValueRef define(struct jet_ir *ir, const char *name, LLVMValueRef contents)
{
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, *name ? LLVMExternalLinkage : LLVMPrivateLinkage);
    return global;
}

static LLVMValueRef define_text(struct jet_ir *ir, const char *text, size_t length)
{
    return length > 0 ? define(ir, "", LLVMConstStringInContext2(ir->context, text, length, false))
                      : LLVMConstNull(ir->pointer);
}

/* A place or a variable is two pointers and three numbers. */
static LLVMValueRef make_row(struct jet_ir *ir, LLVMValueRef first, LLVMValueRef second, uint64_t a,
                             uint64_t b, uint64_t c)
{
    LLVMValueRef fields[] = {first, second, jet_i64(ir, (int64_t)a), jet_i64(ir, (int64_t)b),
                             jet_i64(ir, (int64_t)c)};
    return LLVMConstStructInContext(ir->context, fields, JET_COUNT(fields), false);
}

static LLVMValueRef define_rows(struct jet_ir *ir, const struct jet_values *rows)
{
    return rows->count > 0
               ? define(ir, "", LLVMConstArray2(LLVMTypeOf(rows->items[0]), rows->items, rows->count))
               : LLVMConstNull(ir->pointer);
}

unsigned jet_list_variable(struct jet_checker *c, LLVMValueRef variable, uint64_t size, int64_t name)
{
    struct jet_ir *ir = c->ir;
    unsigned arg_count = c->kernel->asked.info->arg_count;
    unsigned length = 0;
    const char *text = name >= 0 ? LLVMGetMDString(c->names.items[name], &length) : NULL;
    LLVMValueRef address = LLVMIsAGlobalVariable(variable) ? LLVMConstPointerCast(variable, ir->pointer)
                                                           : LLVMConstNull(ir->pointer);
    uint64_t local_offset =
        LLVMIsAArgument(variable)
            ? c->kernel->layout.local_offsets[jet_parameter_index(variable) - JET_FIRST_ARGUMENT - arg_count]
            : 0;
    /* LLVM may free a constant that nothing uses, so the row waits in a global of its own. */
    LLVMValueRef row =
        make_row(ir, define_text(ir, text, length), address, local_offset, size,
                 jet_is_kind(variable, LLVMPointerTypeKind) ? jet_space_of(variable) : JET_PRIVATE_VARIABLE);
    jet_values_add(ir, &c->variables, define(ir, "", row));
    return JET_FIRST_ARGUMENT_OBJECT + arg_count + (unsigned)c->variables.count - 1;
}

void jet_emit_check_table(const struct jet_checker *c)
{
    struct jet_ir *ir = c->ir;
    struct jet_values variables = {0};
    for (size_t i = 0; i < c->variables.count; i++)
        jet_values_add(ir, &variables, LLVMGetInitializer(c->variables.items[i]));
    struct jet_values places = {0};
    for (const struct jet_source_place *place = c->places; place < c->places + c->place_count; place++)
        jet_values_add(ir, &places,
                       make_row(ir, define_text(ir, place->file, place->file ? strlen(place->file) : 0),
                                define_text(ir, place->text, place->text ? strlen(place->text) : 0),
                                place->line, place->column, place->caret));
    const struct jet_kernel *kernel = c->kernel;
    unsigned arg_count = kernel->asked.info->arg_count;
    LLVMValueRef fields[] = {
        define_rows(ir, &places),
        define_rows(ir, &variables),
        define_text(ir, (const char *)c->watches, arg_count),
        jet_i64(ir, c->place_count),
        jet_i64(ir, (int64_t)c->variables.count),
        jet_i64(ir, c->plane_count),
        jet_i64(ir, kernel->asked.checked),
        jet_i64(ir, c->party_size),
        jet_i64(ir, jet_tag_epoch_shift(&kernel->asked.facts)),
        jet_i64(ir, c->has_epochs),
        jet_i64(ir, c->hands_off),
        jet_i64(ir, c->follows_local),
        jet_i64(ir, c->copy_count),
        jet_i64(ir, c->copy_count
                        ? kernel->layout.local_offsets[c->copies_parameter - JET_FIRST_ARGUMENT - arg_count]
                        : 0),
    };
    _Static_assert(sizeof fields == sizeof(struct jet_check_table), "a field for each member");
    define(ir, JET_CHECKS_SYMBOL, LLVMConstStructInContext(ir->context, fields, JET_COUNT(fields), false));
}
