/* What `jetcl check` and the processes of its program tell each other. */
#pragma once

#include "abi/check_kinds.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

const char *jet_check_name(enum jet_check_kind kind);
/* Names, or "all", with commas between. False if one is unknown; the others still count. */
bool jet_parse_checks(const char *list, unsigned *kinds);
/* Those that the environment asks for now. */
unsigned jet_checks_from_environment(void);

enum jet_tally {
    JET_TALLY_LAUNCHES,
    JET_TALLY_COMMANDS,
    JET_TALLY_SUPPRESSED,
    /* What could not be checked. */
    JET_TALLY_HAND_OFFS,
    JET_TALLY_NO_SHADOW,
    JET_TALLY_UNPLACED_COMMANDS,
    JET_TALLY_COUNT,
};

#define JET_JOURNAL_MAGIC "JetCL checks 1\n"

/* The start of a file that all processes map. They append reports: the kind as a byte, and a string. */
struct jet_check_journal {
    char magic[sizeof JET_JOURNAL_MAGIC];
    _Atomic uint64_t tallies[JET_TALLY_COUNT];
};
