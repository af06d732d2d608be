/* A 2D image to sample and one in which each work-item owns a texel. Every conversion of theirs is exact. */
#include "generator.h"

static struct type random_texel_type(void)
{
    enum scalar channel = ONE_OF(UCHAR, UCHAR, CHAR, USHORT, SHORT, UINT, INT, FLOAT, FLOAT);
    return (struct type){channel == FLOAT && uses(RELAXED_MATH) ? UINT : channel, ONE_OF(4, 4, 1, 2)};
}

void add_images(void)
{
    struct argument *picture =
        add_argument("read_only image2d_t ", "picture", ARGUMENT_INPUT, random_texel_type());
    struct argument *canvas =
        add_argument("write_only image2d_t ", "canvas", ARGUMENT_OUTPUT, random_texel_type());
    EACH_LAUNCH (l) {
        picture->image_width[l] = between(1, 70);
        picture->values[l] = picture->image_width[l] * between(1, 12);
        canvas->image_width[l] = find_argument("width")->values[l];
        canvas->values[l] = find_argument("total")->values[l];
    }
}

static struct type color_type(const struct argument *image)
{
    return (struct type){is_floating(image->type) ? FLOAT : image->type.scalar & 1 ? UINT : INT, 4};
}

static const char *suffix_for(struct type color)
{
    return color.scalar == FLOAT ? "f" : color.scalar == UINT ? "ui" : "i";
}

enum coordinates {
    INSIDE,
    INTEGERS,
    FLOATS,
    NORMALIZED
};

/* A floating-point one is well inside its texel, so that rounding does not matter. */
static const char *coordinate(enum coordinates kind, const char *extent, unsigned depth)
{
    const char *size = text("get_image_%s(picture)", extent);
    if (kind == INSIDE)
        return text("(int)(%s)", index_forced_below(size, depth));
    const char *index = chance(50) ? text("(int)%s", random_atom()->text)
                                   : text("(int)(char)(%s)", linear_sum("int", depth).text);
    index = text("%s - %d", index, between(0, 3));
    if (kind == INTEGERS)
        return index;
    const char *centre = text("((float)(%s) + 0.5f)", index);
    return kind == FLOATS ? centre : text("%s / %s", centre, size);
}

const char *image_read(struct type type, unsigned depth)
{
    if (!uses(IMAGES))
        return NULL;
    struct type color = color_type(find_argument("picture"));
    /* Integers may be read only at coordinates that are not normalized. */
    enum coordinates kind = choose(color.scalar == FLOAT ? NORMALIZED + 1 : NORMALIZED);
    const char *x = coordinate(kind, "width", depth), *y = coordinate(kind, "height", depth);
    const char *sampler = "";
    if (kind != INSIDE || chance(50)) {
        const char *addressing = kind == INSIDE                     ? "NONE"
                                 : kind == NORMALIZED && chance(70) ? ONE_TEXT_OF("REPEAT", "MIRRORED_REPEAT")
                                                                    : ONE_TEXT_OF("CLAMP_TO_EDGE", "CLAMP");
        sampler = new_name("sampler");
        add_definition(
            sampler,
            text("constant sampler_t %s = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s | CLK_FILTER_NEAREST;\n",
                 sampler, kind == NORMALIZED ? "TRUE" : "FALSE", addressing));
        sampler = text("%s, ", sampler);
    }
    return converted(text("read_image%s(picture, %s(%s2)(%s, %s))", suffix_for(color), sampler,
                          kind >= FLOATS ? "float" : "int", x, y),
                     color, type);
}

const char *image_write(unsigned depth)
{
    if (!uses(IMAGES))
        return NULL;
    struct type color = color_type(find_argument("canvas"));
    const char *at =
        gen.test->dimensions < 3 && chance(70) ? "(int)x, (int)y" : "(int)slot % width, (int)slot / width";
    return text("write_image%s(canvas, (int2)(%s), %s);\n", suffix_for(color), at,
                storable(color, jet_min(depth + 1, 2)));
}
