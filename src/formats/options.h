/* Build, compile and link options. docs/reference/build-options.md lists them. */
#pragma once

#include "support/bytes.h"

enum jet_option_stage {
    JET_STAGE_COMPILE = 1, /* clBuildProgram and clCompileProgram */
    JET_STAGE_LINK = 2,
};

enum jet_option_flags {
    JET_OPTION_OPT_DISABLE = 1 << 0,
    JET_OPTION_FLUSH_DENORMALS = 1 << 1,
    JET_OPTION_UNSAFE_MATH = 1 << 2,
    JET_OPTION_WARNINGS_ARE_ERRORS = 1 << 3,
    JET_OPTION_CREATE_LIBRARY = 1 << 4,
    JET_OPTION_ENABLE_LINK_OPTIONS = 1 << 5,
    JET_OPTION_DEBUG = 1 << 6,
    JET_OPTION_LINES = 1 << 12,
    JET_OPTION_NO_SIGNED_ZEROS = 1 << 7,
    JET_OPTION_FINITE_MATH = 1 << 8,
    JET_OPTION_UNIFORM_GROUPS = 1 << 9,
    JET_OPTION_LANGUAGE_3_1 = 1 << 10, /* which Clang takes for 3.0 */
    JET_OPTION_FOR_DEBUGGER = 1 << 13,
    JET_OPTION_ARG_INFO = 1 << 14,
    JET_OPTION_NO_WARNINGS = 1 << 15,
    JET_OPTION_LANGUAGE_CXX = 1 << 16,
};

struct jet_options {
    unsigned flags;
    bool device_has_3_1;              /* for the caller to set */
    bool is_linked_later;             /* likewise */
    struct jet_bytes clang_arguments; /* each ends in a NUL */
};

/* `text` may be NULL. On failure the log says why. Either way, free `clang_arguments`. */
bool jet_options_parse(const char *text, enum jet_option_stage stage, struct jet_options *options,
                       struct jet_bytes *log);
