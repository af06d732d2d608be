/* Hardware events: the back end's one source for what an instruction, and so a region or kernel, can do. */
#pragma once

#include "compiler/analysis/shapes.h"

#include <jetcl/hardware_events.h>

typedef cl_hardware_event_set_jetcl jet_events;

#define JET_HARDWARE_EVENT(id) CL_HARDWARE_EVENT_SET_JETCL(id)

/*
 * `shapes` says how the instruction is widened, and for which target. If it is NULL, the instruction runs for
 * one work-item, and so never gathers or scatters.
 */
jet_events jet_instruction_events(LLVMValueRef instruction, const struct jet_shapes *shapes);
/* The same, but only what the instruction does through this operand, which is a pointer. */
jet_events jet_operand_events(LLVMValueRef instruction, unsigned operand, const struct jet_shapes *shapes);
jet_events jet_function_events(LLVMValueRef function, const struct jet_shapes *shapes);

/* The parameter whose buffer, image or variable the pointer points into; a global variable; or NULL if that
 * is not known. */
LLVMValueRef jet_find_owner(LLVMValueRef pointer);
