#include "support/json_stream.h"

#include "support/array.h"
#include "support/number.h"
#include "support/text_file.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#define BLANKS " \t\r\n\v\f"

/* The text's cursor stays before the value that is being built, for the line in a message. */
struct stream {
    struct text text;
    yajl_handle parser;
    const char *chunk; /* what yajl is parsing */
    const char *seen;  /* the end of its last token */
    bool done;

    json_chooser *choose;
    void *context;
    struct error *error;
    struct json_part part;
    int part_depth, depth;
    char *key;
    size_t key_capacity;
    cJSON *tree, *open[LIMIT_JSON_NESTING];
};

static const char *guess_cause(const char *place)
{
    place += *place == '-' || *place == '+';
    if (*place && strchr("NnIi", *place) && strncmp(place, "No", 2) != 0)
        return "; a number must be finite, and a key must be in double quotes";
    if (*place && strchr(".0123456789", *place))
        return "; look for a missing comma, and write a number as 0.5, 1.0 or 1e-3";
    if (*place == '/' || *place == '#')
        return "; JSON has no comments";
    if (*place == '\'' || !strncmp(place, "\xe2\x80", 2))
        return "; JSON takes only straight double quotes";
    if (*place == ']' || *place == '}')
        return "; look for a comma before it, or a bracket that does not match";
    return "";
}

/* At the first token after `seen` that is not a separator which yajl accepted. */
static bool fail_syntax(const struct stream *stream, bool at_end)
{
    const struct text *text = &stream->text;
    const char *place = stream->seen + strspn(stream->seen, BLANKS);
    if (stream->done)
        return TEXT_FAIL(text, place, stream->error,
                         "'%s' follows the end of the JSON; a file holds one value",
                         text_excerpt(place, "\r\n").text);
    if (at_end)
        return TEXT_FAIL(text, text->bytes + text->size, stream->error,
                         "the JSON ends too soon: the file is %s",
                         *place || stream->depth ? "cut off" : "empty");
    if ((*place == ',' || *place == ':') &&
        place + 1 < stream->chunk + yajl_get_bytes_consumed(stream->parser))
        place += 1 + strspn(place + 1, BLANKS);
    return TEXT_FAIL(text, place, stream->error, "not valid JSON at '%s'%s",
                     text_excerpt(place, "\r\n").text, guess_cause(place));
}

static bool fail_value(const struct stream *stream, const char *cause)
{
    const char *place = stream->text.cursor + strspn(stream->text.cursor, BLANKS ",:");
    return TEXT_FAIL(&stream->text, place, stream->error, "%s", cause);
}

static bool pass_token(struct stream *stream)
{
    if (*stream->chunk) /* not the blank with which yajl ends the file */
        stream->seen = stream->chunk + yajl_get_bytes_consumed(stream->parser);
    else
        stream->seen = stream->chunk;
    if (!stream->tree)
        stream->text.cursor = stream->seen;
    return true;
}

static bool choose_part(struct stream *stream, int type)
{
    struct error cause;
    stream->part = (struct json_part){.key = stream->depth ? stream->key : NULL, .type = type};
    if (!stream->choose(&stream->part, stream->context, &cause))
        return fail_value(stream, cause.message);
    if (stream->part.each && type != cJSON_Array)
        return fail_value(stream, "expected a JSON list");
    if (type == cJSON_Object && !stream->part.take)
        stream->part_depth = 1;
    return true;
}

static bool end_value(struct stream *stream)
{
    struct error cause;
    stream->done = stream->depth == 0;
    if (stream->part.take && stream->tree &&
        stream->depth == stream->part_depth + stream->part.each) {
        if (!stream->part.take(stream->tree, stream->context, &cause))
            return fail_value(stream, cause.message);
        cJSON_Delete(stream->tree);
        stream->tree = NULL;
    }
    return pass_token(stream);
}

/* Takes the value, which is still empty if it is a list or an object. */
static bool add_value(struct stream *stream, cJSON *value)
{
    if (!value)
        return fail_value(stream, "out of memory");
    int type = value->type;
    cJSON *parent = stream->tree ? stream->open[stream->depth - 1] : NULL;
    bool fine = stream->depth != stream->part_depth || choose_part(stream, type), kept = false;
    if (parent) {
        kept = cJSON_IsObject(parent) ? cJSON_AddItemToObject(parent, stream->key, value)
                                      : cJSON_AddItemToArray(parent, value);
        fine = kept || fail_value(stream, "out of memory");
    } else if (stream->part.take && stream->depth == stream->part_depth + stream->part.each) {
        stream->tree = value;
        kept = true;
    }
    if (!kept)
        cJSON_Delete(value);
    if (!fine || !(type & (cJSON_Array | cJSON_Object)))
        return fine && end_value(stream);
    if (stream->depth == LIMIT_JSON_NESTING)
        return TEXT_FAIL(&stream->text, stream->seen, stream->error,
                         "the JSON is nested deeper than the limit of %d", LIMIT_JSON_NESTING);
    stream->open[stream->depth++] = kept ? value : NULL;
    return pass_token(stream);
}

static int on_null(void *stream)
{
    return add_value(stream, cJSON_CreateNull());
}

static int on_boolean(void *stream, int value)
{
    return add_value(stream, cJSON_CreateBool(value));
}

static int on_number(void *stream, const char *digits, size_t length)
{
    double value;
    number_parse_double(digits, digits + length, &value);
    return add_value(stream, cJSON_CreateNumber(value));
}

static int on_string(void *stream, const unsigned char *bytes, size_t length)
{
    char *text = calloc(length + 1, 1);
    cJSON *value = text ? cJSON_CreateString(memcpy(text, bytes, length)) : NULL;
    free(text);
    return add_value(stream, value);
}

static int on_key(void *context, const unsigned char *bytes, size_t length)
{
    struct stream *stream = context;
    bool grown = true;
    stream->key = array_reserve(stream->key, &stream->key_capacity, length + 1, 1, &grown);
    if (!grown)
        return fail_value(stream, "out of memory");
    memcpy(stream->key, bytes, length);
    stream->key[length] = 0;
    return pass_token(stream);
}

static int on_object(void *stream)
{
    return add_value(stream, cJSON_CreateObject());
}

static int on_list(void *stream)
{
    return add_value(stream, cJSON_CreateArray());
}

static int on_close(void *context)
{
    struct stream *stream = context;
    stream->depth--;
    return end_value(stream);
}

static bool parse(struct stream *stream)
{
    struct text *text = &stream->text;
    yajl_status status;
    for (stream->chunk = stream->seen = text->cursor;;) {
        const char *end = text->bytes + text->size;
        status = yajl_parse(stream->parser, (const unsigned char *)stream->chunk,
                            (size_t)(end - stream->chunk));
        if (status != yajl_status_ok)
            return status == yajl_status_error && fail_syntax(stream, false);
        stream->chunk = end;
        if (text->ended)
            break;
        ptrdiff_t seen = stream->seen - text->cursor, parsed = end - text->cursor;
        if (!text_read_more(text, stream->error))
            return false;
        stream->seen = text->cursor + seen;
        stream->chunk = text->cursor + parsed;
    }
    if (yajl_complete_parse(stream->parser) == yajl_status_client_canceled)
        return false;
    return (stream->done && !stream->seen[strspn(stream->seen, BLANKS)]) ||
           fail_syntax(stream, true);
}

bool json_stream_file(const char *path, json_chooser *choose, void *context, struct error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_map_key = on_key,
        .yajl_start_map = on_object,
        .yajl_end_map = on_close,
        .yajl_start_array = on_list,
        .yajl_end_array = on_close,
    };
    struct stream stream = {.choose = choose, .context = context, .error = error};
    stream.parser = yajl_alloc(&callbacks, NULL, &stream);
    /* Exporters write names in any encoding. */
    yajl_config(stream.parser, yajl_dont_validate_strings, 1);
    bool read = text_open(&stream.text, path, error) && parse(&stream);
    yajl_free(stream.parser);
    cJSON_Delete(stream.tree);
    free(stream.key);
    text_free(&stream.text);
    return read;
}
