/* What the compiler may assume about a launch. */
#pragma once

#include "compiler/abi.h"
#include "core/commands/kernel_event.h"

void jet_gather_facts(const struct jet_kernel_event *launch, struct jet_launch_facts *facts);
/* Forgets the facts that can take many values. */
void jet_generalize_facts(struct jet_launch_facts *facts);
bool jet_facts_match(const struct jet_launch_facts *a, const struct jet_launch_facts *b,
                     bool ignore_local_size);
