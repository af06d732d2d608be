/* Starting one jetcl-compile process, in a way that the host cannot notice. */
#pragma once

#include "support/bytes.h"

#include <sys/types.h>

struct jet_process {
    bool started;
    int socket;
    int messages; /* a file in memory: the process's standard output and error */
    ino_t socket_inode;
    pid_t id; /* 0 under an emulator, which does not share memory with the go-between */
};

/* Looks for the program that belongs to this libjetcl.so. The library does so itself when it is loaded. */
void jet_process_find_program(const char *library);
/* The program's path, and what tells one build of it from another. Both are empty if it is missing. */
const char *jet_process_program(void);
const char *jet_process_program_identity(void);

/* On failure the log says why. */
bool jet_process_start(struct jet_process *process, struct jet_bytes *log);
/* False if it was never started, or if the host has closed our descriptors, as daemons do. */
bool jet_process_is_connected(const struct jet_process *process);
/* Lets it go on, if someone has stopped it. */
void jet_process_wake(const struct jet_process *process);
/* Returns when it has begun a message or has gone, and wakes it meanwhile. */
void jet_process_await(const struct jet_process *process);
void jet_process_append_messages(const struct jet_process *process, struct jet_bytes *log);
/* Closes our end, at which the process leaves. */
void jet_process_disconnect(struct jet_process *process);
