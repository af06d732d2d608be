#pragma once

/* A function of SPIR-V that could not be translated calls this, which nothing defines. */
#define JET_UNTRANSLATED "jet.untranslated"
