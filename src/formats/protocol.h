/*
 * What the library and jetcl-compile say to each other over their socket. The library sends a request. The
 * compiler accepts it, asks for any files that the source includes or the program that it lacks, and ends
 * with a result.
 */
#pragma once

#include "support/bytes.h"

/* The comments give the contents, in the encoding of wire.h. */
enum jet_message {
    JET_MESSAGE_NONE,      /* the other side has gone */
    JET_MESSAGE_BUILD,     /* options, source, whether the device has OpenCL 3.1; for SPIR-V, the translator's
                              path and identity */
    JET_MESSAGE_COMPILE,   /* likewise */
    JET_MESSAGE_LINK,      /* options, each input's IR */
    JET_MESSAGE_EMIT,      /* order, the program's digest */
    JET_MESSAGE_ACCEPTED,  /* nothing */
    JET_MESSAGE_READ_FILE, /* path */
    JET_MESSAGE_FILE,      /* identity, text; or nothing if there is no such file */
    JET_MESSAGE_SUCCEEDED, /* log, output */
    JET_MESSAGE_FAILED,    /* log */
    JET_MESSAGE_VALIDATE,  /* SPIR-V */
    JET_MESSAGE_READ_PROGRAM,    /* nothing; the compiler does not know the digest */
    JET_MESSAGE_PROGRAM,         /* the program binary, as it is */
    JET_MESSAGE_EMIT_AT_LEISURE, /* as EMIT, and the process keeps a low priority from then on */
    JET_MESSAGE_COUNT,
};

/* Never raises SIGPIPE. */
bool jet_message_send(int socket, enum jet_message kind, const struct jet_bytes *contents);
/* Replaces `contents`. */
enum jet_message jet_message_receive(int socket, struct jet_bytes *contents);
