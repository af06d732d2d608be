#include "compiler/ir/source_lines.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

struct lines {
    const char **starts; /* and the end of the text */
    size_t count;
};

static const struct lines *lines_of(struct jet_ir *ir, struct jet_map *files, LLVMMetadataRef file)
{
    struct lines *lines = jet_map_get(files, file);
    if (lines)
        return lines;
    lines = JET_NEW(ir, struct lines, 1);
    jet_map_put(ir, files, file, lines);
    unsigned size = 0;
    const char *text = LLVMDIFileGetSource(file, &size);
    /* Lines that have been renumbered cannot be found in the text. */
    if (size == 0 || memmem(text, size, "#line", strlen("#line")))
        return lines;

    size_t breaks = 0;
    for (unsigned i = 0; i < size; i++)
        breaks += text[i] == '\n';
    lines->starts = JET_NEW(ir, const char *, breaks + 2);
    for (unsigned i = 0; i < size; i++)
        if (i == 0 || text[i - 1] == '\n')
            lines->starts[lines->count++] = text + i;
    lines->starts[lines->count] = text + size;
    return lines;
}

struct jet_source_line jet_source_line_of(struct jet_ir *ir, struct jet_map *files, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
    if (!file || LLVMDILocationGetLine(location) == 0)
        return (struct jet_source_line){0};

    struct jet_source_line place = {.line = LLVMDILocationGetLine(location),
                                    .column = LLVMDILocationGetColumn(location)};
    place.file = LLVMDIFileGetFilename(file, &place.file_length);
    const struct lines *lines = lines_of(ir, files, file);
    if (place.line > lines->count)
        return place;
    place.text = lines->starts[place.line - 1];
    place.length = (size_t)(lines->starts[place.line] - place.text);
    while (place.length > 0 && strchr("\r\n", place.text[place.length - 1]))
        place.length--;
    return place;
}
