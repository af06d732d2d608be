/* Which of Khronos's llvm-spirv programs JetCL uses, and so which versions of SPIR-V it takes. */
#pragma once

enum jet_spirv_support {
    JET_SPIRV_NONE,
    JET_SPIRV_UP_TO_1_3,
    JET_SPIRV_UP_TO_1_6, /* OpenCL 3.1 requires 1.4 */
};

struct jet_translator {
    enum jet_spirv_support support;
    const char *path;     /* empty if there is none */
    const char *identity; /* tells one build of it from another */
};

/* The first call looks for the program, and runs nothing. Thread-safe. */
const struct jet_translator *jet_translator(void);
