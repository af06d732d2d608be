/* Names come from the application and may hold any bytes. These make valid UTF-8 of them, on one line. */
#pragma once

#include "support/bytes.h"

/* In quotes. A byte that is no part of a character becomes U+FFFD. */
void jet_append_json_string(struct jet_bytes *bytes, const char *text);
/* Control characters, and bytes that are no part of a character, become \xNN. */
void jet_append_readable(struct jet_bytes *bytes, const char *text);
