#pragma once

#include "compare.h"

/* Adds edits that make the source shorter while the same step fails in the same way. Updates the verdict. */
void shrink(struct recipe *recipe, struct comparison how, struct verdict *verdict, int seconds);
