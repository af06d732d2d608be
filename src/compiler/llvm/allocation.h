/* Hearing that LLVM, Clang or the C++ library has been refused memory. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* The handler must not return. */
void jet_on_failed_allocation(void (*handler)(void));

#ifdef __cplusplus
}
#endif
