/* What the compiler may assume about a launch. */
#pragma once

#include "abi/kernel.h"
#include "core/commands/kernel_event.h"

void jet_gather_facts(const struct jet_kernel_event *launch, struct jet_launch_facts *facts);
/* Adds the values of those of the arguments, a bit each, that are small. False if none is. */
bool jet_gather_values(const struct jet_kernel_event *launch, uint32_t arguments,
                       struct jet_launch_facts *facts);
