/*
 * Keep a kernel's lines for a debugger, to which the kernel is a function inlined into its entry point.
 *
 * Inlining drops calls and returns, so a store that does nothing stands in for each, and a line that has no
 * other code can still be stopped at. The loops over work-items are on the kernel's first line.
 *
 * Needs: the program as it came, to begin, and the entry point, to finish.
 */
#include "abi/source_file.h"
#include "compiler/debug/debug.h"

#include <string.h>

void jet_clear_lines(struct jet_ir *ir, LLVMValueRef function)
{
    LLVMGlobalEraseMetadata(function, LLVMGetMDKindIDInContext(ir->context, "dbg", strlen("dbg")));
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        LLVMInstructionSetDebugLoc(instruction, NULL);
        jet_llvm_drop_debug_records(instruction);
    }
}

static bool is_described(LLVMValueRef function)
{
    return function && !LLVMIsDeclaration(function) && LLVMGetSubprogram(function);
}

/* Clang puts a kernel's code in a second function of the same name, which the kernel only calls. */
static bool is_wrapper(struct jet_ir *ir, LLVMValueRef function)
{
    if (!jet_symbol_is_kernel(function))
        return false;
    LLVMMetadataRef name = jet_debug_field(ir, LLVMGetSubprogram(function), JET_FUNCTION_NAME);
    JET_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (is_described(jet_callee(instruction)) &&
            jet_debug_field(ir, LLVMGetSubprogram(jet_callee(instruction)), JET_FUNCTION_NAME) == name)
            return true;
    return false;
}

static void add_stopping_places(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(ir, function);
    LLVMValueRef unread = NULL;
    JET_EACH_VALUE (instruction, instructions) {
        bool vanishes = LLVMIsAReturnInst(instruction) || is_described(jet_callee(instruction));
        if (!LLVMInstructionGetDebugLoc(instruction) || LLVMIsAPHINode(instruction) || (unread && !vanishes))
            continue;
        LLVMPositionBuilderBefore(ir->builder, instruction);
        if (!unread)
            unread = jet_build_variable(ir, ir->pointer, "");
        LLVMInstructionSetDebugLoc(unread, NULL);
        LLVMSetVolatile(LLVMBuildStore(ir->builder, LLVMConstNull(ir->pointer), unread), true);
    }
}

static bool is_given_source(LLVMMetadataRef file)
{
    unsigned length;
    const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;
    return name && length == strlen(JET_SOURCE_PATH) && memcmp(name, JET_SOURCE_PATH, length) == 0;
}

static void rename_source(struct jet_ir *ir, LLVMMetadataRef file, unsigned number)
{
    char folder[JET_SOURCE_FOLDER_SIZE];
    jet_write_source_placeholder(folder, number);
    jet_set_debug_field(ir, file, JET_FILE_FOLDER,
                        LLVMMDStringInContext2(ir->context, folder, strlen(folder)));
    jet_set_debug_field(ir, file, JET_FILE_NAME,
                        LLVMMDStringInContext2(ir->context, JET_SOURCE_FILE, strlen(JET_SOURCE_FILE)));
}

struct jet_values jet_debug_units(struct jet_ir *ir)
{
    size_t count = LLVMGetNamedMetadataNumOperands(ir->module, "llvm.dbg.cu");
    struct jet_values units = {JET_NEW(ir, LLVMValueRef, count), count, count};
    LLVMGetNamedMetadataOperands(ir->module, "llvm.dbg.cu", units.items);
    return units;
}

/* Each unit's source was a string, for which the library will find a place: see JET_SOURCES_SYMBOL. */
static void name_sources(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_values units = jet_debug_units(ir);
    struct jet_bytes texts = {0};
    for (unsigned i = 0, number = 0; i < units.count; i++) {
        LLVMMetadataRef unit = LLVMValueAsMetadata(units.items[i]);
        LLVMMetadataRef file = jet_debug_field(ir, unit, JET_UNIT_FILE);
        unsigned length = 0;
        const char *text = LLVMDIFileGetSource(file, &length);
        if (length == 0 || *text == '\0')
            continue;
        jet_bytes_append(&texts, text, strnlen(text, length));
        jet_bytes_append(&texts, "", 1);
        JET_EACH_FUNCTION (function, ir->module) {
            LLVMMetadataRef scope = is_described(function) ? LLVMGetSubprogram(function) : NULL;
            if (scope && jet_debug_field(ir, scope, JET_FUNCTION_UNIT) == unit &&
                is_given_source(LLVMDIScopeGetFile(scope)))
                rename_source(ir, LLVMDIScopeGetFile(scope), number);
        }
        rename_source(ir, file, number++);
    }
    kernel->debug.sources_size = texts.size + 1;
    kernel->debug.sources = memcpy(JET_NEW(ir, char, texts.size + 1), jet_bytes_text(&texts), texts.size);
    jet_bytes_free(&texts);
}

/* A block's kernel has no lines. It leads to the block's function through calls that have none either. */
static LLVMValueRef find_block_function(LLVMValueRef function)
{
    if (!function || LLVMIsDeclaration(function) || is_described(function))
        return is_described(function) ? function : NULL;
    LLVMValueRef found = NULL;
    JET_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        found = found ?: find_block_function(jet_callee(instruction));
    return found;
}

bool jet_begin_debugging(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef original = LLVMGetNamedFunction(ir->module, kernel->asked.info->name);
    if (kernel->asked.info->is_block)
        original = find_block_function(original);
    if (!is_described(original) ||
        !jet_has_attribute(original, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_DEBUG))
        return false;
    kernel->debug.scope = LLVMGetSubprogram(original);
    name_sources(kernel);
    ir->describer = LLVMCreateDIBuilderDisallowUnresolved(ir->module);
    JET_EACH_FUNCTION (function, ir->module)
        if (is_described(function) && is_wrapper(ir, function))
            jet_clear_lines(ir, function);
    JET_EACH_FUNCTION (function, ir->module) {
        if (!is_described(function))
            continue;
        /* gdb would show the linkage name, and miss a function that is inlined from another unit. */
        LLVMMetadataRef scope = LLVMGetSubprogram(function);
        jet_set_debug_field(ir, scope, JET_FUNCTION_LINKAGE_NAME, NULL);
        jet_set_debug_field(ir, scope, JET_FUNCTION_UNIT,
                            jet_debug_field(ir, kernel->debug.scope, JET_FUNCTION_UNIT));
        add_stopping_places(ir, function);
    }
    jet_describe_globals(kernel, original);
    return true;
}

void jet_describe_driver(struct jet_kernel *kernel, LLVMValueRef function)
{
    struct jet_ir *ir = kernel->ir;
    LLVMDIBuilderRef builder = ir->describer;
    LLVMMetadataRef file = LLVMDIScopeGetFile(kernel->debug.scope);
    unsigned line = LLVMDISubprogramGetLine(kernel->debug.scope);
    const char *name = jet_symbol_name(function);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(builder, file, name, strlen(name), "", 0, file, line,
                                                        type, false, true, line, LLVMDIFlagArtificial, false);
    jet_set_debug_field(ir, scope, JET_FUNCTION_UNIT,
                        jet_debug_field(ir, kernel->debug.scope, JET_FUNCTION_UNIT));
    LLVMSetSubprogram(function, scope);
    LLVMSetCurrentDebugLocation2(ir->builder, jet_location_of(ir, scope));
}

static LLVMMetadataRef outermost_scope(LLVMMetadataRef location)
{
    while (LLVMDILocationGetInlinedAt(location))
        location = LLVMDILocationGetInlinedAt(location);
    return LLVMDILocationGetScope(location);
}

/* The builder carries its location from one function to the next. */
static void take_over_stray_lines(struct jet_ir *ir, LLVMValueRef driver)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(driver);
    JET_EACH_BLOCK (block, driver) {
        JET_EACH_INSTRUCTION (instruction, block) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            if (location && outermost_scope(location) != scope)
                LLVMInstructionSetDebugLoc(instruction, jet_location_of(ir, scope));
        }
    }
}

/* Within a block, code generation would mix lines, and carry a variable's value from one to the next. */
static void cut_between_lines(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values cuts = {0};
    JET_EACH_BLOCK (block, function) {
        LLVMMetadataRef last = NULL;
        JET_EACH_INSTRUCTION (instruction, block) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            if (!location || LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction))
                continue;
            if (last && (LLVMDILocationGetLine(location) != LLVMDILocationGetLine(last) ||
                         LLVMDILocationGetInlinedAt(location) != LLVMDILocationGetInlinedAt(last)))
                jet_values_add(ir, &cuts, instruction);
            last = location;
        }
    }
    /* Last first, so that no instruction moves twice. */
    while (cuts.count > 0)
        jet_llvm_split_block(cuts.items[--cuts.count]);
}

void jet_finish_debugging(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_map is_driver = {0};
    JET_EACH_VALUE (function, kernel->drivers) {
        jet_map_put(ir, &is_driver, function, function);
        take_over_stray_lines(ir, function);
        cut_between_lines(ir, function);
    }
    JET_EACH_FUNCTION (function, ir->module)
        if (!jet_map_get(&is_driver, function))
            jet_clear_lines(ir, function);
}
