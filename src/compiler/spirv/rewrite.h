/* The steps of jet_spirv_compile that come before the translator. */
#pragma once

#include "formats/wire.h"

/* The name of a function that stands in for an instruction. Its opcode follows, in decimal. */
#define JET_STAND_IN_PREFIX "jet.spirv."
/* The name of a pointer to a variable. The host's access follows, then a dot and the name for the host. */
#define JET_HOST_ACCESS_PREFIX "jet.host_access."

struct jet_spirv_survey;

/* False if the module is damaged. Either way, finish the survey. */
bool jet_spirv_survey(struct jet_blob spirv, struct jet_spirv_survey *survey, struct jet_bytes *log);
void jet_spirv_survey_finish(struct jet_spirv_survey *survey);

/* What the translator gets to see. */
struct jet_spirv_choice {
    bool keeps_debug_information;
    /* For each function body, whether a call of JET_UNTRANSLATED takes its place. May be NULL. */
    const bool *stubs;
};

/* Bodies count from 1. */
static inline bool jet_spirv_is_stubbed(const struct jet_spirv_choice *choice, uint32_t body)
{
    return body > 0 && choice->stubs && choice->stubs[body - 1];
}

/* Appends a module that means the same, in terms that every translator gets right. */
void jet_spirv_rewrite(const struct jet_spirv_survey *survey, const struct jet_spirv_choice *choice,
                       struct jet_bytes *rewritten);
