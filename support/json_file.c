#include "support/json_file.h"

#include "support/json_values.h"
#include "support/output_file.h"

/* Moves the members, so that a large file is not held twice. */
static bool take_root(const cJSON *value, void *context, struct error *error)
{
    cJSON **root = context;
    *root = cJSON_Duplicate(value, false);
    if (!*root)
        return FAIL(error, "out of memory");
    (*root)->child = value->child;
    ((cJSON *)value)->child = NULL;
    return true;
}

static bool choose_root(struct json_part *part, void *context, struct error *error)
{
    (void)context, (void)error;
    part->take = take_root;
    return true;
}

cJSON *json_read_file(const char *path, struct error *error)
{
    cJSON *root = NULL;
    if (json_stream_file(path, choose_root, &root, error))
        return root;
    cJSON_Delete(root);
    return NULL;
}

struct list_reader {
    const char *const *keys;
    json_taker *take;
    void *context;
    const char *found; /* the key that held the list, or "" for the root */
};

static bool take_entry(const cJSON *entry, void *context, struct error *error)
{
    const struct list_reader *reader = context;
    return reader->take(entry, reader->context, error);
}

static bool choose_list(struct json_part *part, void *context, struct error *error)
{
    struct list_reader *reader = context;
    int spelling = json_find_word(reader->keys, part->key);
    if (part->type != cJSON_Array || (part->key && spelling < 0))
        return true;
    if (reader->found)
        return FAIL(error, "both \"%s\" and \"%s\" hold a list; keep one", reader->found,
                    part->key);
    reader->found = part->key ? reader->keys[spelling] : "";
    part->take = take_entry;
    part->each = true;
    return true;
}

bool json_take_list(const char *path, const char *const *keys, json_taker *take, void *context,
                    struct error *error)
{
    struct list_reader reader = {.keys = keys, .take = take, .context = context};
    return json_stream_file(path, choose_list, &reader, error) &&
           (reader.found ||
            FAIL(error, "%s: no list at the root or under %s", path, json_list_words(keys).text));
}

bool json_write_file(const char *path, const cJSON *json, struct error *error)
{
    char *text = cJSON_Print(json);
    if (!text)
        return FAIL(error, "%s: out of memory", path);
    struct output_file file;
    bool written = output_open(&file, path, error);
    if (written) {
        fputs(text, file.stream);
        fputc('\n', file.stream);
        written = output_commit(&file, error);
    }
    cJSON_free(text);
    return written;
}
