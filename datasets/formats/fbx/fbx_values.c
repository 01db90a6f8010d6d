#include "datasets/formats/fbx/fbx_values.h"

#include "support/number.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum {
    ARRAY_HEADER = 13,   /* type code, count, encoding and stored size */
    DEFLATE_RATIO = 1032 /* the most that deflate can shrink anything by */
};

struct fbx_cursor fbx_values(const struct fbx_tree *tree, const struct fbx_element *element)
{
    return element ? (struct fbx_cursor){tree, element->values, element->values_end}
                   : (struct fbx_cursor){tree, tree->end, tree->end};
}

/* By type code. An array's is the lower case of its numbers'. */
static size_t number_size(char code)
{
    static const unsigned char sizes[256] = {
        ['B'] = 1, ['C'] = 1, ['Z'] = 1, ['Y'] = 2, ['I'] = 4, ['F'] = 4, ['L'] = 8, ['D'] = 8};
    return sizes[(unsigned char)code];
}

static inline double load_number(const struct fbx_tree *tree, char code, const char *bytes)
{
    union {
        uint64_t bits64;
        uint32_t bits32;
        double real64;
        float real32;
    } number;
    switch (code) {
    case 'D':
        number.bits64 = fbx_load(tree, bytes, 8);
        return number.real64;
    case 'F':
        number.bits32 = (uint32_t)fbx_load(tree, bytes, 4);
        return number.real32;
    case 'L':
        return (double)(int64_t)fbx_load(tree, bytes, 8);
    case 'I':
        return (int32_t)fbx_load(tree, bytes, 4);
    case 'Y':
        return (int16_t)fbx_load(tree, bytes, 2);
    default:
        return (unsigned char)*bytes;
    }
}

static struct fbx_value number_value(double real)
{
    bool whole = fabs(real) < 0x1p63 && real == (double)(int64_t)real;
    return (struct fbx_value){FBX_NUMBER, real, .integer = whole ? (int64_t)real : 0};
}

static struct fbx_value next_binary(struct fbx_cursor *cursor)
{
    const char *at = cursor->at;
    size_t left = (size_t)(cursor->end - at);
    struct fbx_value value = {0};
    if (!left)
        return value;
    size_t size = number_size(*at);
    if (size && size < left) {
        cursor->at += 1 + size;
        value = number_value(load_number(cursor->tree, *at, at + 1));
        if (*at == 'L')
            value.integer = (int64_t)fbx_load(cursor->tree, at + 1, 8);
        return value;
    }
    bool text = *at == 'S' || *at == 'R';
    bool array = g_ascii_islower(*at) && number_size(g_ascii_toupper(*at));
    size_t header = text ? 5 : ARRAY_HEADER;
    if ((!text && !array) || left < header)
        return value;
    size_t length = fbx_load(cursor->tree, at + header - 4, 4);
    if (length > left - header)
        return value;
    cursor->at += header + length;
    return (struct fbx_value){text ? FBX_TEXT : FBX_ARRAY, .bytes = text ? at + header : at,
                              .length = length};
}

static bool is_separator(char c)
{
    return c == ',' || (unsigned char)c <= ' ';
}

/* Past separators and comments. */
static const char *skip_blanks(const char *at, const char *end)
{
    for (bool comment = false; at < end; at++) {
        comment = *at == ';' || (comment && *at != '\n');
        if (!comment && !is_separator(*at))
            break;
    }
    return at;
}

static struct fbx_value next_text(struct fbx_cursor *cursor)
{
    const char *end = cursor->end, *at = cursor->at = skip_blanks(cursor->at, end);
    if (at == end)
        return (struct fbx_value){0};
    if (*at == '"') {
        const char *quote = memchr(at + 1, '"', (size_t)(end - at - 1));
        cursor->at = quote ? quote + 1 : end;
        return (struct fbx_value){FBX_TEXT, .bytes = at + 1,
                                  .length = (size_t)((quote ? quote : end) - at - 1)};
    }
    double real = 0;
    const char *parsed = number_parse_double(at, end, &real), *after = parsed ? parsed : at + 1;
    while (after < end && !is_separator(*after) && *after != ';' && *after != '"')
        after++;
    cursor->at = after;
    if (parsed == after) {
        struct fbx_value value = number_value(real);
        /* An object's id may have more digits than a double. */
        if (fabs(real) >= 0x1p53)
            number_parse_integer(at, after, &value.integer);
        return value;
    }
    /* Microsoft's printf writes 1.#INF and -1.#IND. */
    if (parsed && *parsed == '#')
        return number_value(NAN);
    if (after == at + 1 && g_ascii_isalpha(*at))
        return number_value(*at);
    return (struct fbx_value){FBX_TEXT, .bytes = at, .length = (size_t)(after - at)};
}

struct fbx_value fbx_next(struct fbx_cursor *cursor)
{
    return cursor->tree->binary ? next_binary(cursor) : next_text(cursor);
}

struct fbx_value fbx_value_at(const struct fbx_tree *tree, const struct fbx_element *element,
                              size_t index)
{
    struct fbx_cursor cursor = fbx_values(tree, element);
    while (index--)
        fbx_next(&cursor);
    return fbx_next(&cursor);
}

const char *fbx_value_start(const struct fbx_cursor *cursor)
{
    return cursor->tree->binary ? cursor->at : skip_blanks(cursor->at, cursor->end);
}

const char *fbx_values_stop(const struct fbx_tree *tree, const struct fbx_element *element)
{
    struct fbx_cursor cursor = fbx_values(tree, element);
    const char *stop = cursor.at;
    while (fbx_next(&cursor).type != FBX_NONE)
        stop = cursor.at;
    return stop;
}

struct fbx_value fbx_field(const struct fbx_tree *tree, const struct fbx_element *parent,
                           const char *name)
{
    return fbx_value_at(tree, fbx_child(parent, name), 0);
}

bool fbx_says(struct fbx_value value, const char *text)
{
    return value.type == FBX_TEXT && value.length == strlen(text) &&
           memcmp(value.bytes, text, value.length) == 0;
}

static bool unpack(struct fbx_tree *tree, struct fbx_value packed, struct fbx_array *array,
                   struct error *error)
{
    char code = g_ascii_toupper(*packed.bytes);
    size_t size = number_size(code), count = fbx_load(tree, packed.bytes + 1, 4);
    uint64_t encoding = fbx_load(tree, packed.bytes + 5, 4);
    const char *bytes = packed.bytes + ARRAY_HEADER;
    if (encoding > 1)
        return FAIL(error, "the array's encoding is neither plain nor deflated");
    if (encoding ? count * size > DEFLATE_RATIO * packed.length : count * size != packed.length)
        return FAIL(error, "%zu bytes cannot hold an array of %zu numbers", packed.length, count);
    if (!fbx_spend(tree, count, error))
        return false;
    *array = (struct fbx_array){count, g_try_new(double, count + 1)};
    if (!array->values)
        return FAIL(error, "out of memory for %zu numbers", count);
    if (encoding && count) {
        uLongf inflated = count * size;
        if (uncompress((Bytef *)array->values, &inflated, (const Bytef *)bytes, packed.length) !=
                Z_OK ||
            inflated != count * size)
            return FAIL(error, "the array does not inflate to its %zu numbers", count);
        bytes = (const char *)array->values;
    }
    /* Backwards, since inflated numbers are widened where they lie. */
    for (size_t i = count; i--;)
        array->values[i] = load_number(tree, code, bytes + i * size);
    return true;
}

static bool read_list(struct fbx_tree *tree, struct fbx_cursor cursor, struct fbx_array *array,
                      struct error *error)
{
    size_t room = 0;
    for (struct fbx_value value; (value = fbx_next(&cursor)).type != FBX_NONE;) {
        if (value.type != FBX_NUMBER)
            return FAIL(error, "value %zu is not a number", array->count);
        if (array->count == room) {
            room = 2 * room + 16;
            array->values = g_renew(double, array->values, room);
        }
        array->values[array->count++] = value.real;
    }
    return fbx_spend(tree, array->count, error);
}

static bool read_array(struct fbx_tree *tree, const struct fbx_element *element,
                       struct fbx_array *array, struct error *error)
{
    struct fbx_value first = fbx_value_at(tree, element, 0);
    if (first.type == FBX_ARRAY)
        return unpack(tree, first, array, error);
    if (tree->binary || first.type != FBX_TEXT || !first.length || *first.bytes != '*')
        return read_list(tree, fbx_values(tree, element), array, error);
    /* `*3 { a: 1,2,3 }`. Whoever edits the numbers by hand forgets the count, so it is not used. */
    return read_list(tree, fbx_values(tree, element->children), array, error);
}

bool fbx_array_read_any(struct fbx_tree *tree, const struct fbx_element *element,
                        struct fbx_array *array, struct error *error)
{
    *array = (struct fbx_array){0};
    return !element || read_array(tree, element, array, error) || fbx_blame(tree, element, error);
}

bool fbx_array_read(struct fbx_tree *tree, const struct fbx_element *element, size_t width,
                    struct fbx_array *array, struct error *error)
{
    if (!fbx_array_read_any(tree, element, array, error))
        return false;
    for (size_t i = 0; i < array->count; i++)
        if (!isfinite(array->values[i]))
            return FAIL(error, "value %zu is not finite", i) || fbx_blame(tree, element, error);
    return array->count % width == 0 ||
           FAIL(error, "%zu numbers are no multiple of %zu", array->count, width) ||
           fbx_blame(tree, element, error);
}

bool fbx_indices_read(struct fbx_tree *tree, const struct fbx_element *element, size_t limit,
                      struct fbx_array *array, struct error *error)
{
    if (!fbx_array_read_any(tree, element, array, error))
        return false;
    for (size_t i = 0; i < array->count; i++) {
        double index = array->values[i];
        if (!(index >= 0 && index < (double)limit && index == floor(index)))
            return FAIL(error, "value %zu is %.10g, but there are %zu to choose from", i, index,
                        limit) ||
                   fbx_blame(tree, element, error);
    }
    return true;
}
