/* Rewrites what OpenCL C and C with Clang's vectors read differently, and prelude.h cannot hide. */
#pragma once

/* The result lasts until the next forget_texts(). */
const char *translated_to_c(const char *source);
