/* A plan as text, such as "lanes=16,dimension=0,parts=4x1:2x2,gather=loads". Any member may be left out. */
#pragma once

#include "abi/plan.h"
#include "support/bytes.h"

void jet_plan_print(const struct jet_plan *plan, struct jet_bytes *text);
/* One pair of parts stands for every region. False if the text is no plan. */
bool jet_plan_parse(const char *text, struct jet_plan *plan);
