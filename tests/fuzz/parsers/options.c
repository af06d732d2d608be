/* Build options. A refusal has a reason, and what Clang gets means the same when it is quoted and read again.
 */
#include "formats/options.h"

#include "target.h"

#include <string.h>

static void quote_words(const struct jet_bytes *words, struct jet_bytes *text)
{
    for (size_t i = 0; i < words->size; i++) {
        char letter = words->data[i];
        jet_bytes_append(text, " \"", i == 0 || !words->data[i - 1] ? 2 : 0);
        jet_bytes_append(text, "\\", letter == '"' || letter == '\\');
        jet_bytes_append(text, letter ? &letter : "\"", 1);
    }
}

static void check_stage(const char *text, enum jet_option_stage stage)
{
    struct jet_options options, again = {0};
    struct jet_bytes log = {0}, quoted = {0};
    bool valid = jet_options_parse(text, stage, &options, &log);
    require(valid == (log.size == 0));
    if (valid) {
        const struct jet_bytes *words = &options.clang_arguments;
        quote_words(words, &quoted);
        require(jet_options_parse(jet_bytes_text(&quoted), stage, &again, &log));
        require(again.clang_arguments.size == words->size &&
                memcmp(jet_bytes_text(&again.clang_arguments), jet_bytes_text(words), words->size) == 0);
    }
    jet_bytes_free(&again.clang_arguments);
    jet_bytes_free(&options.clang_arguments);
    jet_bytes_free(&quoted);
    jet_bytes_free(&log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    check_stage(text, JET_STAGE_COMPILE);
    check_stage(text, JET_STAGE_LINK);
    free(text);
    return 0;
}
