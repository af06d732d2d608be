/* What describing variables needs of LLVM, and LLVM-C lacks. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NULL if there is none. */
LLVMDbgRecordRef jet_llvm_first_debug_record(LLVMValueRef instruction);
void jet_llvm_drop_debug_records(LLVMValueRef instruction);
/* Whether the debug information of a kernel says that its code was optimised. */
bool jet_llvm_says_optimized(LLVMModuleRef module);
/* Adds the bytes by which a getelementptr instruction moves its pointer. False unless that is a constant. */
bool jet_llvm_add_offset(LLVMValueRef address, uint64_t *offset);
/* Where in its block's literal a captured variable lies; 0 for the expression of any other. */
uint64_t jet_llvm_capture_offset(LLVMMetadataRef expression);

#ifdef __cplusplus
}
#endif
