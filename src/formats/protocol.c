#include "formats/protocol.h"

#include <errno.h>
#include <stdint.h>
#include <sys/socket.h>

struct header {
    uint64_t kind;
    uint64_t size;
};

static bool transfer(int socket, char *data, size_t size, bool sending)
{
    while (size > 0) {
        ssize_t done = sending ? send(socket, data, size, MSG_NOSIGNAL) : recv(socket, data, size, 0);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        data += done;
        size -= (size_t)done;
    }
    return true;
}

bool jet_message_send(int socket, enum jet_message kind, const struct jet_bytes *contents)
{
    struct header header = {kind, contents->size};
    return !contents->out_of_memory && transfer(socket, (char *)&header, sizeof header, true) &&
           transfer(socket, contents->data, contents->size, true);
}

enum jet_message jet_message_receive(int socket, struct jet_bytes *contents)
{
    jet_bytes_free(contents);
    struct header header = {0};
    if (!transfer(socket, (char *)&header, sizeof header, false) || header.kind >= JET_MESSAGE_COUNT)
        return JET_MESSAGE_NONE;
    char *data = jet_bytes_extend(contents, header.size);
    return data && transfer(socket, data, header.size, false) ? (enum jet_message)header.kind
                                                              : JET_MESSAGE_NONE;
}
