/*
 * Kernels built with -g, for a debugger. docs/guide/gdb-and-perf.md describes what it sees.
 *
 * Such a kernel is inlined into its entry point like any other, but no pass simplifies it, there is one copy
 * of its code, and each variable stays in the work-item's private memory. A kernel whose
 * sub-groups run in lock step, or that is checked, needs its values in registers, and keeps only its lines.
 */
#pragma once

#include "compiler/kernel/kernel.h"
#include "compiler/llvm/debug_info.h"

#include <llvm-c/DebugInfo.h>

/* LLVM-C can neither read most fields of debug information nor change any, but by their operand numbers. */
enum jet_debug_field {
    JET_FILE_NAME = 0,
    JET_FILE_FOLDER = 1,
    JET_UNIT_FILE = 0,
    JET_UNIT_GLOBALS = 6,
    JET_FUNCTION_NAME = 2,
    JET_FUNCTION_LINKAGE_NAME = 3,
    JET_FUNCTION_UNIT = 5,
    JET_VARIABLE_NAME = 1,
    JET_VARIABLE_TYPE = 3,
    JET_GLOBAL_EXPRESSION = 1,
};

static inline LLVMMetadataRef jet_debug_field(const struct jet_ir *ir, LLVMMetadataRef node,
                                              enum jet_debug_field field)
{
    LLVMValueRef operand = LLVMGetOperand(LLVMMetadataAsValue(ir->context, node), field);
    return operand ? LLVMValueAsMetadata(operand) : NULL;
}

static inline void jet_set_debug_field(const struct jet_ir *ir, LLVMMetadataRef node,
                                       enum jet_debug_field field, LLVMMetadataRef value)
{
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(ir->context, node), field, value);
}

static inline LLVMMetadataRef jet_location_of(const struct jet_ir *ir, LLVMMetadataRef function)
{
    return LLVMDIBuilderCreateDebugLocation(ir->context, LLVMDISubprogramGetLine(function), 0, function,
                                            NULL);
}

/* lines.c. The first needs the program as it came, and is false unless the kernel asks for this. */
bool jet_begin_debugging(struct jet_kernel *kernel);
/* Needs the builder to be about to fill the function. */
void jet_describe_driver(struct jet_kernel *kernel, LLVMValueRef function);
void jet_finish_debugging(struct jet_kernel *kernel);
struct jet_values jet_debug_units(struct jet_ir *ir);
void jet_clear_lines(struct jet_ir *ir, LLVMValueRef function);

/* variables.c: before the kernel is isolated, before it is flattened, and when it is laid out. */
void jet_describe_globals(struct jet_kernel *kernel, LLVMValueRef original);
void jet_keep_variables(struct jet_kernel *kernel);
void jet_locate_variables(struct jet_kernel *kernel);

/* barriers.c: before private memory is placed, and in place of jet_split_at_barriers. */
void jet_make_resumable(struct jet_kernel *kernel);
void jet_run_as_one_region(struct jet_kernel *kernel);
