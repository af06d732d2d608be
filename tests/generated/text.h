/* Pieces of source. They all last until the next forget_texts(). */
#pragma once

#include <stdbool.h>

const char *text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
void forget_texts(void);
/* Adds to a list with commas. */
const char *joined(const char *list, const char *item);
bool mentions(const char *source, const char *identifier);
/* Indents lines by the braces at their ends. */
const char *indented(const char *source);
