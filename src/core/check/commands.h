/* The order that the application has given its commands, which does not depend on when they ran. */
#pragma once

#include "core/check/accesses.h"

/* Whether a launch on this queue could meet another command or a mapping. */
bool jet_wants_footprints(cl_command_queue queue);
/* For devices, before the command ends. Takes the footprint over. */
void jet_add_footprint(cl_event command, struct jet_footprint *footprint);

/* For handles.c. */
void jet_note_new_queue(void);
/* In handles.c: the application gets no handle of this object. */
void jet_note_withheld(const struct jet_object *object);
