#include "jit/remains.h"

#include "support/arith.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* One or two may just be on their way out. */
    PILE = 3,
};

enum state {
    GONE,
    ALIVE,
    ZOMBIE,
};

static pid_t watched[32];
static size_t next_place;
static bool piles_up;

/* The name is checked, as the host may have asked for the process, and a child of its own may have the id
 * now. */
static enum state state_of(pid_t process)
{
    static const char name[] = "(jetcl-compile) ";
    char text[64];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)process);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? GONE : ALIVE;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *found = strstr(text, name);
    return found && found[strlen(name)] == 'Z' ? ZOMBIE : ALIVE;
}

void jet_remains_watch(pid_t compiler)
{
    for (size_t i = 0; i < JET_COUNT(watched) && watched[next_place]; i++)
        next_place = (next_place + 1) % JET_COUNT(watched);
    watched[next_place] = compiler;
    next_place = (next_place + 1) % JET_COUNT(watched);
}

void jet_remains_collect(void)
{
    unsigned neglected = 0;
    for (pid_t *process = watched; process < watched + JET_COUNT(watched); process++) {
        enum state state = *process > 0 ? state_of(*process) : GONE;
        pid_t answer = state == ZOMBIE ? waitpid(*process, NULL, WNOHANG) : 0;
        if (state == GONE || answer > 0)
            *process = 0;
        neglected += answer < 0;
    }
    piles_up |= neglected >= PILE;
}

bool jet_remains_pile_up(void)
{
    return piles_up;
}
