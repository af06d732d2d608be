/* Carries out the library's requests. */
#pragma once

#include "compiler/frontend/frontend.h"
#include "formats/protocol.h"

/* What a request may ask the host for. */
struct jet_host {
    jet_include_reader *read_include;
    void (*read_program)(struct jet_bytes *binary);
};

/* On failure the log says why. */
bool jet_answer_request(enum jet_message kind, struct jet_reader request, const struct jet_host *host,
                        struct jet_bytes *output, struct jet_bytes *log);
