#include "support/json_stream.h"

#include "support/json_values.h"
#include "support/text_file.h"

#include <string.h>

#define BLANKS " \t\r\n"

/* Between calls the cursor is on a character that is not blank, or at the end of the file. */
struct json_stream {
    struct text text;
    struct error *error;
    int depth;
};

static bool advance(struct json_stream *stream, const char *to)
{
    struct text *text = &stream->text;
    for (text->cursor = to;;) {
        text->cursor += strspn(text->cursor, BLANKS);
        if (*text->cursor || text->ended)
            return true;
        if (!text_read_more(text, stream->error))
            return false;
    }
}

static const char *guess_cause(const char *place)
{
    place += *place == '-' || *place == '+';
    if (*place && strchr("NnIi", *place) && strncmp(place, "No", 2) != 0)
        return "; a number must be finite, and a key must be in double quotes";
    if (*place == '/' || *place == '#')
        return "; JSON has no comments";
    if (*place == '\'' || !strncmp(place, "\xe2\x80", 2))
        return "; JSON takes only straight double quotes";
    if (*place == ']' || *place == '}')
        return "; look for a comma before it, or a bracket that does not match";
    return "";
}

static bool fail_syntax(const struct json_stream *stream, const char *place)
{
    const struct text *text = &stream->text;
    if (!*place)
        return TEXT_FAIL(text, place, stream->error, "the JSON ends too soon: the file is %s",
                         text->offset + strspn(text->bytes, BLANKS) == text->size ? "empty"
                                                                                  : "cut off");
    return TEXT_FAIL(text, place, stream->error, "not valid JSON at '%s'%s",
                     text_excerpt(place, "\r\n").text, guess_cause(place));
}

static bool fail_nesting(const struct json_stream *stream)
{
    return TEXT_FAIL(&stream->text, stream->text.cursor, stream->error,
                     "the JSON is nested deeper than the limit of %d", LIMIT_JSON_NESTING);
}

/* Just past the value at `at`, going by brackets and quotes alone. NULL where the window ends first
 * or, with `too_deep`, where more than `room` brackets are open. */
static const char *find_value_end(const char *at, int room, bool *too_deep)
{
    if (*at != '[' && *at != '{' && *at != '"') {
        at += strcspn(at, BLANKS ",]}");
        return *at ? at : NULL;
    }
    int depth = 0;
    do {
        at += strcspn(at, "[]{}\"");
        if (*at == '"')
            for (at++; *at && *at != '"'; at++)
                at += at[0] == '\\' && at[1];
        else
            depth += *at == '[' || *at == '{' ? 1 : -1;
        *too_deep = depth > room;
        if (!*at++ || *too_deep)
            return NULL;
    } while (depth > 0);
    return at;
}

/* cJSON reports a bad key one byte late, and a missing end on the last byte. */
static const char *find_fault(const char *begin, const char *reported, bool complete)
{
    if (!complete && !strpbrk(reported + 1, ",]}"))
        return reported + strlen(reported);
    if (reported > begin && !strchr(BLANKS ",:[]{\"", reported[-1]) &&
        (reported[-1] < '0' || reported[-1] > '9'))
        return reported - 1;
    return reported;
}

/* Leaves the cursor on the value, for messages. */
static cJSON *parse_value(struct json_stream *stream, const char **rest)
{
    struct text *text = &stream->text;
    bool too_deep = false;
    const char *end;
    while (!(end = find_value_end(text->cursor, LIMIT_JSON_NESTING - stream->depth, &too_deep))) {
        if (too_deep) {
            fail_nesting(stream);
            return NULL;
        }
        if (text->ended)
            break;
        if (!text_read_more(text, stream->error))
            return NULL;
    }
    /* With the byte after the value, so that cJSON can point at a fault in its last byte. */
    size_t length = end ? (size_t)(end - text->cursor) + (*end != 0) : strlen(text->cursor);
    *rest = text->cursor;
    cJSON *value = length ? cJSON_ParseWithLengthOpts(text->cursor, length, rest, false) : NULL;
    if (!value)
        fail_syntax(stream, length ? find_fault(text->cursor, *rest, end) : text->cursor);
    return value;
}

char json_peek(const struct json_stream *stream)
{
    return *stream->text.cursor;
}

cJSON *json_parse(struct json_stream *stream)
{
    const char *rest;
    cJSON *value = parse_value(stream, &rest);
    if (value && advance(stream, rest))
        return value;
    cJSON_Delete(value);
    return NULL;
}

bool json_take(struct json_stream *stream, json_taker *take, void *context)
{
    const char *rest;
    cJSON *value = parse_value(stream, &rest);
    if (!value)
        return false;
    struct error cause;
    bool taken = take(value, context, &cause);
    cJSON_Delete(value);
    if (!taken)
        return TEXT_FAIL(&stream->text, stream->text.cursor, stream->error, "%s", cause.message);
    return advance(stream, rest);
}

static bool expect(struct json_stream *stream, char wanted)
{
    const char *cursor = stream->text.cursor;
    return *cursor == wanted ? advance(stream, cursor + 1) : fail_syntax(stream, cursor);
}

static bool visit_member(struct json_stream *stream, json_visitor *visit, void *context)
{
    if (json_peek(stream) != '"')
        return fail_syntax(stream, stream->text.cursor);
    cJSON *key = json_parse(stream);
    bool visited = key && expect(stream, ':') && visit(stream, key->valuestring, context);
    cJSON_Delete(key);
    return visited;
}

static bool walk(struct json_stream *stream, const char brackets[2], json_visitor *visit,
                 void *context)
{
    bool object = brackets[0] == '{';
    if (json_peek(stream) != brackets[0]) {
        if (!json_peek(stream))
            return fail_syntax(stream, stream->text.cursor);
        return TEXT_FAIL(&stream->text, stream->text.cursor, stream->error,
                         "expected a JSON %s, not '%s'%s", object ? "object" : "list",
                         text_excerpt(stream->text.cursor, "\r\n").text,
                         guess_cause(stream->text.cursor));
    }
    if (++stream->depth > LIMIT_JSON_NESTING)
        return fail_nesting(stream);
    bool walked = expect(stream, brackets[0]);
    for (bool first = true; walked && json_peek(stream) != brackets[1]; first = false)
        walked = (first || expect(stream, ',')) &&
                 (object ? visit_member(stream, visit, context) : visit(stream, NULL, context));
    stream->depth--;
    return walked && expect(stream, brackets[1]);
}

static bool skip_value(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    if (json_peek(stream) == '[' || json_peek(stream) == '{')
        return walk(stream, json_peek(stream) == '[' ? "[]" : "{}", skip_value, context);
    cJSON *value = json_parse(stream);
    bool parsed = value;
    cJSON_Delete(value);
    return parsed;
}

bool json_skip(struct json_stream *stream)
{
    return skip_value(stream, NULL, NULL);
}

bool json_each_member(struct json_stream *stream, json_visitor *visit, void *context)
{
    return walk(stream, "{}", visit, context);
}

struct list_reader {
    json_taker *take;
    void *context;
    const char *const *keys;
    const char *found; /* the key that held the list */
};

static bool take_entry(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    const struct list_reader *reader = context;
    return json_take(stream, reader->take, reader->context);
}

bool json_take_each(struct json_stream *stream, json_taker *take, void *context)
{
    return walk(stream, "[]", take_entry, &(struct list_reader){.take = take, .context = context});
}

bool json_stream_file(const char *path, json_visitor *visit, void *context, struct error *error)
{
    struct json_stream stream = {.error = error};
    bool read = text_open(&stream.text, path, error) && advance(&stream, stream.text.cursor) &&
                visit(&stream, NULL, context);
    if (read && json_peek(&stream))
        read = TEXT_FAIL(&stream.text, stream.text.cursor, error,
                         "'%s' follows the end of the JSON; a file holds one value",
                         text_excerpt(stream.text.cursor, "\r\n").text);
    text_free(&stream.text);
    return read;
}

static bool take_keyed_list(struct json_stream *stream, const char *key, void *context)
{
    struct list_reader *reader = context;
    int spelling = json_find_word(reader->keys, key);
    if (spelling < 0 || json_peek(stream) != '[')
        return json_skip(stream);
    if (reader->found)
        return TEXT_FAIL(&stream->text, stream->text.cursor, stream->error,
                         "both \"%s\" and \"%s\" hold a list; keep one", reader->found, key);
    reader->found = reader->keys[spelling];
    return walk(stream, "[]", take_entry, reader);
}

static bool take_root_list(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    struct list_reader *reader = context;
    if (json_peek(stream) != '{')
        return walk(stream, "[]", take_entry, reader);
    if (!json_each_member(stream, take_keyed_list, reader))
        return false;
    return reader->found || FAIL(stream->error, "%s: no list at the root or under %s",
                                 stream->text.name, json_list_words(reader->keys).text);
}

bool json_take_list(const char *path, const char *const *keys, json_taker *take, void *context,
                    struct error *error)
{
    struct list_reader reader = {.take = take, .context = context, .keys = keys};
    return json_stream_file(path, take_root_list, &reader, error);
}
