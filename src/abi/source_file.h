/*
 * How a debugger finds source that was given as a string. The object file of a kernel built with -g holds
 * each such text, and a placeholder for its folder. The library saves the text and fills the folder in.
 */
#pragma once

#include <stdio.h>

/* The name under which Clang reads it, and the name of the file. */
#define JET_SOURCE_PATH "<source>"
#define JET_SOURCE_FILE "program.cl"
/* The texts, each with its NUL, and then an empty one. Only an object that is meant for a debugger has it. */
#define JET_SOURCES_SYMBOL "jet.sources"

enum {
    JET_SOURCE_FOLDER_SIZE = 1024,
};

static inline void jet_write_source_placeholder(char folder[JET_SOURCE_FOLDER_SIZE], unsigned number)
{
    snprintf(folder, JET_SOURCE_FOLDER_SIZE, "/%0*u", JET_SOURCE_FOLDER_SIZE - 2, number);
}
