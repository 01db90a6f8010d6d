#include "support/json_file.h"

#include "support/json_stream.h"
#include "support/output_file.h"

static bool parse_root(struct json_stream *stream, const char *key, void *context)
{
    (void)key;
    cJSON **root = context;
    *root = json_parse(stream);
    return *root;
}

cJSON *json_read_file(const char *path, struct error *error)
{
    cJSON *root = NULL;
    if (json_stream_file(path, parse_root, &root, error))
        return root;
    cJSON_Delete(root);
    return NULL;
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
