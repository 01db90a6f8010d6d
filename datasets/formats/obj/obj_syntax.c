#include "datasets/formats/obj/obj_syntax.h"

#include "support/number.h"

#include <math.h>
#include <string.h>

#define TOKEN_ENDS " \t\r\n"

static const char *const keywords[] = {"v", "vt", "vn"};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

enum { SEPARATES = 1, ENDS_TOKEN = 2 };

/* Within a statement, a line ending and the backslash before it only continue it. */
static const unsigned char character_classes[256] = {
    [' '] = SEPARATES,  ['\t'] = SEPARATES, ['\\'] = SEPARATES, ['\r'] = SEPARATES,
    ['\n'] = SEPARATES, ['#'] = ENDS_TOKEN, [0] = ENDS_TOKEN,
};

static int class_at(const char *at)
{
    if (*at == '\\' && !strchr("\r\n#", at[1 + strspn(at + 1, " \t")]))
        return 0;
    return character_classes[(unsigned char)*at];
}

static bool ends_token(const char *at)
{
    return class_at(at) != 0;
}

/* Older Windows programs print infinity and NaN as 1.#INF00 and -1.#IND00: those are no comments.
 */
static bool ends_number(const char *at)
{
    return ends_token(at) && !(at[0] == '#' && at[-1] == '.');
}

/* A comment that ends in a backslash, as a Windows path may, does not take the next line. */
static bool is_continued(const char *line, const char *end)
{
    while (end > line && is_blank(end[-1]))
        end--;
    return end > line && end[-1] == '\\' && !memchr(line, '#', (size_t)(end - line));
}

/* False if the window may end within the statement. */
static bool delimit(const struct text *text, struct obj_statement *statement)
{
    const char *line, *end, *next = text->cursor;
    do {
        line = next;
        end = line + strcspn(line, "\r\n");
        next = end + (end[0] != 0) + (end[0] == '\r' && end[1] == '\n');
    } while (*next && is_continued(line, end));
    statement->begin = text->cursor;
    statement->end = end;
    statement->next = next;
    return *next || text->ended;
}

static void classify(struct obj_statement *statement)
{
    const char *at = statement->begin;
    while (is_blank(*at))
        at++;
    statement->kind = OBJ_OTHER;
    if (at[0] == 'v' && (at[1] == 't' || at[1] == 'n') && ends_token(at + 2))
        statement->kind = *++at == 't' ? OBJ_UV : OBJ_NORMAL;
    else if ((at[0] == 'v' || at[0] == 'f') && ends_token(at + 1))
        statement->kind = *at == 'v' ? OBJ_POSITION : OBJ_FACE;
    else if ((at[0] == 'l' || at[0] == 'p') && ends_token(at + 1))
        statement->kind = OBJ_LINE_OR_POINT;
    statement->arguments = at + (statement->kind != OBJ_OTHER);
    obj_next_argument(statement, &statement->arguments);
}

bool obj_each_statement(struct text *text, obj_visitor *visit, void *context, struct error *error)
{
    struct obj_statement statement = {.text = text};
    if (!text_rewind(text, error))
        return false;
    while (*text->cursor || !text->ended) {
        if (!delimit(text, &statement)) {
            if (!text_read_more(text, error))
                return false;
            continue;
        }
        classify(&statement);
        if (!visit(&statement, context, error))
            return false;
        if (statement.kind <= OBJ_NORMAL)
            statement.before[statement.kind]++;
        text->cursor = statement.next;
    }
    return true;
}

bool obj_next_argument(const struct obj_statement *statement, const char **at)
{
    const char *next = *at;
    while (next < statement->end && class_at(next) == SEPARATES)
        next++;
    *at = next;
    return next < statement->end && *next != '#';
}

const char *obj_skip_arguments(const struct obj_statement *statement, int count)
{
    const char *at = statement->arguments;
    while (count-- > 0 && obj_next_argument(statement, &at))
        while (!ends_token(at))
            at++;
    return at;
}

bool obj_parse_floats(const struct obj_statement *statement, int least, int most, float *numbers,
                      struct error *error)
{
    int count = 0;
    for (const char *at = statement->arguments; count < most && obj_next_argument(statement, &at);
         count++) {
        const char *rest = number_parse_float(at, statement->end, &numbers[count]);
        if (!rest || !ends_number(rest) || !isfinite(numbers[count]))
            return TEXT_FAIL(statement->text, at, error, "'%s' is not a finite number%s",
                             text_excerpt(at, TOKEN_ENDS).text,
                             rest && *rest == ',' ? ": write a decimal point, and no comma" : "");
        at = rest;
    }
    return count >= least || TEXT_FAIL(statement->text, statement->begin, error,
                                       "a '%s' line needs %d numbers, not %d",
                                       keywords[statement->kind], least, count);
}

static bool fail_corner(const struct obj_statement *statement, const char *corner,
                        struct error *error)
{
    return TEXT_FAIL(statement->text, corner, error,
                     "'%s' is not a corner: write v, v/vt, v//vn or v/vt/vn in whole numbers",
                     text_excerpt(corner, TOKEN_ENDS).text);
}

bool obj_parse_corner(const struct obj_statement *statement, const size_t totals[OBJ_ATTRIBUTES],
                      const char **at, struct obj_corner *corner, struct error *error)
{
    const char *next = *at;
    *corner = (struct obj_corner){.index = {OBJ_NONE, OBJ_NONE, OBJ_NONE}};
    for (int kind = 0; kind < OBJ_ATTRIBUTES && (kind == 0 || *next == '/'); kind++) {
        next += kind > 0;
        if (kind > 0 && (*next == '/' || ends_token(next)))
            continue;
        int64_t written;
        corner->last = next;
        next = number_parse_integer(next, statement->end, &written);
        if (!next)
            return fail_corner(statement, *at, error);
        size_t range = written < 0 ? statement->before[kind] : totals[kind];
        int64_t index = written < 0 ? (int64_t)range + written : written - 1;
        if (index < 0 || (uint64_t)index >= totals[kind])
            return TEXT_FAIL(statement->text, *at, error,
                             "index %lld is out of range: there are %zu '%s' lines%s",
                             (long long)written, range, keywords[kind],
                             written < 0 ? " before it" : ", counted from 1");
        corner->index[kind] = (uint32_t)index;
    }
    if (!ends_token(next))
        return fail_corner(statement, *at, error);
    *at = next;
    return true;
}
