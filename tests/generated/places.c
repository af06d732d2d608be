/* Reads and writes of variables and memory. A work-item writes only what it owns. */
#include "generator.h"

void add_variable(struct variable variable)
{
    if (gen.scope.variable_count < MAX_VARIABLES)
        gen.scope.variables[gen.scope.variable_count++] = variable;
}

const struct variable *random_variable(variable_filter accepts)
{
    const struct variable *found[MAX_VARIABLES];
    unsigned count = 0;
    for (unsigned i = 0; i < gen.scope.variable_count; i++)
        if (accepts(&gen.scope.variables[i]))
            found[count++] = &gen.scope.variables[i];
    /* The newest is the one that the enclosing statement is about. */
    bool takes_newest = chance(15);
    unsigned index = choose(jet_max(count, 1));
    return count ? found[takes_newest ? count - 1 : index] : NULL;
}

bool is_shared(const struct variable *variable)
{
    return gen.scope.shared && (variable->buffer == gen.scope.shared || variable->may_be_shared);
}

bool is_readable(const struct variable *variable)
{
    if (gen.uniform)
        return variable->uniform || variable->role == INPUT;
    return !(is_shared(variable) && gen.scope.shared_atomic);
}

bool is_writable(const struct variable *variable)
{
    if (variable->uniform && gen.uses_barriers && (!gen.scope.converged || gen.scope.is_partial))
        return false;
    return variable->role != INPUT && !variable->read_only && !is_shared(variable);
}

const char *element_count(const struct variable *variable)
{
    return variable->role == INPUT ? text("%s_size", variable->name) : text("(items * %u)", variable->length);
}

const char *owned_element(const struct variable *variable, const char *owner, const char *index)
{
    const char *owners = variable->role == TILE ? "items" : "total";
    if (variable->order == DESCENDING)
        owner = text("(%s - 1 - %s)", owners, owner);
    else if (variable->order == ROTATED)
        owner = text("(%s + small) %% %s", owner, owners);

    if (variable->length + variable->gap == 1)
        return text("%s[%s]", variable->name, owner);
    if (variable->planar)
        return text("%s[%s * %s + %s]", variable->name, index, owners, owner);
    return text("%s[%s * %u + %s]", variable->name, owner, variable->length + variable->gap, index);
}

const char *element(const struct variable *variable, unsigned span, unsigned depth)
{
    if (variable->length == 0 && variable->role == PRIVATE)
        return text(variable->is_pointee ? "%s[0]" : "%s", variable->name);
    if (variable->role == INPUT && (span > 1 || !chance(25)))
        return text("%s[%s]", variable->name, input_index(variable, span, depth));
    if (variable->role == INPUT || (variable->role == TILE && is_shared(variable) && span == 1))
        return text("%s[%s]", variable->name, index_forced_below(element_count(variable), depth));

    const char *index = index_below(variable->length - span + 1, depth);
    if (variable->role == PRIVATE)
        return text("%s[%s]", variable->name, index);
    if (variable->role == TILE)
        return owned_element(variable, "lid", index);
    return owned_element(variable,
                         is_shared(variable) ? "(slot - lx + (lx + 1) % get_local_size(0))" : "slot", index);
}

struct place place_in(const struct variable *variable, unsigned depth)
{
    const char *whole = by_way_of_other_buffer(variable, element(variable, 1, depth));
    if (variable->type.scalar != RECORD)
        return (struct place){whole, variable->type};
    const struct field *field = &PICK(record_fields);
    const char *index = field->length ? text("[%s]", index_below(field->length, depth)) : "";
    return (struct place){text("%s.%s%s", whole, field->name, index), field->type};
}

/* How many elements to take at once; mostly 1. */
static unsigned random_span(const struct variable *variable)
{
    unsigned span = chance(30) ? ONE_OF(2, 2, 3, 4, 4, 8) : 1;
    bool has_room = variable->role == INPUT || (span <= variable->length && !variable->planar);
    return has_room && variable->type.count == 1 && variable->type.scalar < BOOL && !variable->in_union ? span
                                                                                                        : 1;
}

/* Sometimes narrows a place to one of its bytes or components. */
static struct place part_of(const struct variable *variable, struct place place, unsigned depth)
{
    struct place word = misaligned_word(variable, depth);
    if (word.text && chance(60))
        return word;
    if (is_integer(place.type) && place.type.count != 3 && variable->length > 0 && chance(12))
        return (struct place){text("((%s uchar *)&%s)[%s]", variable->space, place.text,
                                   index_below(type_size(place.type), depth)),
                              SCALAR(UCHAR)};
    if (place.type.count == 1 || !chance(35))
        return place;
    if (chance(25))
        return (struct place){text("%s[%s]", place.text, index_below(place.type.count, depth)),
                              SCALAR(place.type.scalar)};
    if (place.type.count != 3 && chance(40))
        return (struct place){text("%s.%s", place.text, ONE_TEXT_OF("lo", "hi", "even", "odd")),
                              {place.type.scalar, place.type.count / 2}};
    return (struct place){text("%s.s%x", place.text, choose(place.type.count)), SCALAR(place.type.scalar)};
}

static struct place neighbours(const struct variable *input, unsigned span, unsigned depth)
{
    const char *index = input_index(input, span, depth);
    const char *sum = text("%s[%s]", input->name, index);
    for (unsigned i = 1; i < span; i++)
        if (i == span - 1 || chance(80))
            sum = text("%s %s %s[%s + %u]", sum, is_integer(input->type) ? "^" : "-", input->name, index, i);
    return (struct place){text("(%s)(%s)", type_name(input->type), sum), input->type};
}

struct place random_read(unsigned depth)
{
    const struct variable *variable = random_variable(is_readable);
    unsigned span = random_span(variable);
    if (span == 1)
        return part_of(variable, place_in(variable, depth), depth);
    if (variable->role == INPUT && chance(50))
        return neighbours(variable, span, depth);
    return (struct place){text("vload%u(0, &%s)", span, element(variable, span, depth)),
                          {variable->type.scalar, span}};
}

const char *assign(struct place place, unsigned depth)
{
    const char *value = storable(place.type, depth);
    if (place.type.scalar == BOOL || !chance(55))
        return text("%s = %s;\n", place.text, value);
    if (is_floating(place.type))
        return text("%s = %s * 0.5h + %s * 0.25h;\n", place.text, place.text, value);
    bool wraps = place.type.scalar & 1 || uses(SIGNED_OVERFLOW);
    return text("%s %s= %s;\n", place.text, wraps ? ONE_TEXT_OF("+", "+", "-", "^") : "^", value);
}

const char *assignment(unsigned depth)
{
    const struct variable *variable = random_variable(is_writable);
    unsigned span = random_span(variable);
    const char *result;
    gen.uniform = variable->uniform;
    if (span > 1) {
        const char *first = element(variable, span, 1);
        result = text("vstore%u(%s, 0, &%s);\n", span,
                      storable((struct type){variable->type.scalar, span}, depth), first);
    } else {
        struct place place = part_of(variable, place_in(variable, 1), 1);
        gen.uniform |= chance(12);
        result = assign(place, depth);
    }
    gen.uniform = false;
    return result;
}

static bool is_private_value(const struct variable *variable)
{
    return variable->role == PRIVATE && !variable->uniform && variable->type.scalar != BOOL &&
           is_writable(variable);
}

const char *keep(const char *value, struct type type)
{
    struct place to = place_in(random_variable(is_private_value), 0);
    return text("%s = %s;\n", to.text, converted(value, type, to.type));
}

static bool is_owned_row(const struct variable *variable)
{
    return variable->role == OUTPUT && variable->length > 1 && variable->type.scalar != RECORD &&
           is_writable(variable);
}

/* Stores to neighbouring elements, between loads from the same array or its twin. */
const char *row_update(unsigned depth)
{
    const struct variable *row = random_variable(is_owned_row);
    if (!row)
        return NULL;
    const struct variable *source = row[1].buffer == row->buffer ? row + 1 : row;
    bool is_in_order = chance(70);
    const char *all = "";
    for (unsigned i = 0; i < jet_min(row->length, 4); i++) {
        const char *to = owned_element(row, "slot", text("%u", is_in_order ? i : choose(row->length)));
        const char *from = owned_element(source, "slot", text("%u", choose(row->length)));
        all = text("%s%s", all,
                   chance(30) ? text("%s = %s;\n", to, from)
                              : assign((struct place){to, row->type}, jet_min(depth, 1)));
    }
    return all;
}

static bool is_readable_record(const struct variable *variable)
{
    return variable->type.scalar == RECORD && is_readable(variable);
}

static bool is_writable_record(const struct variable *variable)
{
    return variable->type.scalar == RECORD && is_writable(variable);
}

const char *record_copy(unsigned depth)
{
    const struct variable *to = random_variable(is_writable_record);
    const struct variable *from = random_variable(is_readable_record);
    if (!to)
        return NULL;
    const char *target = element(to, 1, jet_min(depth, 1));
    return text("%s = %s;\n", target, element(from, 1, 1));
}
