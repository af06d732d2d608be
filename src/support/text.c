#include "support/text.h"

#include <stdint.h>

/* The length of the character that `text` starts with, or 0 if that is not UTF-8. mbrtoc32 would follow the
 * application's locale. */
static size_t decode(const char *text, uint32_t *character)
{
    static const uint32_t least_for_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;

    size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    *character &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = *character >= 0xd800 && *character < 0xe000;
    return *character < least_for_length[length] || *character > 0x10ffff || is_surrogate ? 0 : length;
}

static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

static size_t plain_length(const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~' && text[length] != '"' && text[length] != '\\')
        length++;
    return length;
}

static void append_json_character(struct jet_bytes *bytes, const char *text, size_t length,
                                  uint32_t character)
{
    if (length == 0 || is_control(character))
        jet_bytes_printf(bytes, "\\u%04x", length > 0 ? character : 0xfffd);
    else
        jet_bytes_printf(bytes, "%s%.*s", length == 1 ? "\\" : "", (int)length, text);
}

void jet_append_json_string(struct jet_bytes *bytes, const char *text)
{
    jet_bytes_append(bytes, "\"", 1);
    while (*text) {
        size_t length = plain_length(text);
        if (length > 0) {
            jet_bytes_append(bytes, text, length);
        } else {
            uint32_t character;
            length = decode(text, &character);
            append_json_character(bytes, text, length, character);
        }
        text += length > 0 ? length : 1;
    }
    jet_bytes_append(bytes, "\"", 1);
}

void jet_append_readable(struct jet_bytes *bytes, const char *text)
{
    while (*text) {
        uint32_t character;
        size_t length = decode(text, &character);
        if (length == 0 || is_control(character)) {
            jet_bytes_printf(bytes, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        jet_bytes_append(bytes, text, length);
        text += length;
    }
}
