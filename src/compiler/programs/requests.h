/* Carries out the library's requests. */
#pragma once

#include "compiler/frontend/frontend.h"
#include "formats/protocol.h"

/* Keeps nothing from one request to the next. On failure the log says why. */
bool jet_answer_request(enum jet_message kind, struct jet_reader request, jet_include_reader *read_include,
                        struct jet_bytes *output, struct jet_bytes *log);
