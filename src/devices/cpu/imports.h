/* The functions of the host that a kernel's code can call. */
#pragma once

/* NULL for any other name. */
void *jet_find_import(const char *symbol);
