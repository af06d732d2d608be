/*
 * A process that has ended stays a zombie until its parent asks for it. The compiler's parent is whoever
 * adopts orphans: in a container often the host itself, or a program that never asks. Call these under one
 * lock.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

void jet_remains_watch(pid_t compiler);
/* Asks for those that have ended and are our children. */
void jet_remains_collect(void);
/* Whether orphans have been found to pile up, so that compilers had better be our children. */
bool jet_remains_pile_up(void);
