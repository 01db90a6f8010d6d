#include "harness/results/fields.h"

#include <math.h>

#include "support/json_values.h"
#include "support/text.h"

#define KEY(member, kind)                                                                          \
    .key = #member, .type = (kind), .offset = offsetof(struct case_keys, member)
#define MEMBER(member, kind)                                                                       \
    .key = #member, .type = (kind), .offset = offsetof(struct result_case, member)

const struct field key_fields[] = {
    {KEY(name, FIELD_TEXT), .required = true},
    {KEY(group, FIELD_TEXT), .fallback = ""},
    {KEY(kernel, FIELD_TEXT), .required = true},
    {KEY(method, FIELD_TEXT), .fallback = "linear"},
    {KEY(dataset, FIELD_TEXT), .required = true},
    {KEY(vertices, FIELD_COUNT), .required = true},
    {KEY(job, FIELD_JOB)},
    {KEY(threads_requested, FIELD_COUNT), .required = true},
    {KEY(workers, FIELD_COUNT), .required = true},
    {0},
};

const struct field repetition_fields[] = {
    {MEMBER(max_error, FIELD_FIGURE)},
    {MEMBER(bind_ns, FIELD_FIGURE)},
    {MEMBER(bytes_per_vertex, FIELD_FIGURE)},
    {0},
};

const struct field median_fields[] = {
    {MEMBER(limit_fraction, FIELD_FIGURE)},
    {MEMBER(floor_ns_per_vertex, FIELD_FIGURE)},
    {MEMBER(choice, FIELD_TEXT), .fallback = ""},
    {MEMBER(stream, FIELD_COUNT)},
    {MEMBER(separate_pass, FIELD_COUNT)},
    {"position_error", offsetof(struct result_case, errors[0]), .type = FIELD_FIGURE},
    {"normal_error", offsetof(struct result_case, errors[1]), .type = FIELD_FIGURE},
    {"tangent_error", offsetof(struct result_case, errors[2]), .type = FIELD_FIGURE},
    {MEMBER(drift, FIELD_FIGURE)},
    {MEMBER(bytes_read, FIELD_FIGURE)},
    {MEMBER(bytes_written, FIELD_FIGURE)},
    {MEMBER(flops, FIELD_FIGURE)},
    {MEMBER(working_set, FIELD_FIGURE)},
    {MEMBER(cycles, FIELD_FIGURE)},
    {MEMBER(instructions, FIELD_FIGURE)},
    {MEMBER(cache_misses, FIELD_FIGURE)},
    {MEMBER(branch_misses, FIELD_FIGURE)},
    {0},
};

const struct field skipped_fields[] = {
    {MEMBER(status, FIELD_STATUS), .required = true},
    {MEMBER(reason, FIELD_TEXT), .fallback = ""},
    {0},
};

void figure_write(cJSON *object, const char *key, double value)
{
    if (!isfinite(value))
        return;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.6g", value);
    cJSON_AddNumberToObject(object, key, g_ascii_strtod(text, NULL));
}

static void write_job(const struct job *job, cJSON *object)
{
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        cJSON_AddItemToObject(object, axes[axis].key,
                              axes[axis].is_switch ? cJSON_CreateBool((int)job_get(job, axis))
                              : axes[axis].values  ? cJSON_CreateString(job_text(job, axis))
                                                   : cJSON_CreateNumber(job_get(job, axis)));
}

void fields_write(const struct field *fields, const void *record, cJSON *object)
{
    for (const struct field *field = fields; field->key; field++) {
        const void *member = (const char *)record + field->offset;
        if (field->type == FIELD_TEXT)
            cJSON_AddStringToObject(object, field->key, *(const char *const *)member);
        else if (field->type == FIELD_COUNT)
            cJSON_AddNumberToObject(object, field->key, (double)*(const size_t *)member);
        else if (field->type == FIELD_STATUS)
            cJSON_AddStringToObject(object, field->key, status_names[*(const enum status *)member]);
        else if (field->type == FIELD_JOB)
            write_job(member, object);
        else
            figure_write(object, field->key, *(const double *)member);
    }
}

static bool read_word(const cJSON *item, const char *const *words, unsigned *index,
                      struct error *error)
{
    int found = json_find_word(words, cJSON_GetStringValue(item));
    *index = (unsigned)found;
    return found >= 0 ||
           FAIL(error, "\"%s\" must be %s", item->string, json_list_words(words).text);
}

/* A file from before an axis existed has that axis at its default. */
static bool read_job(struct job *job, const cJSON *object, struct error *error)
{
    for (size_t i = 0; i < AXIS_COUNT; i++) {
        const struct axis *axis = &axes[i];
        const cJSON *item = member_of(object, axis->key);
        unsigned word = 0;
        int64_t count = axis->fallback;
        if (axis->is_switch && cJSON_IsBool(item))
            word = (unsigned)cJSON_IsTrue(item);
        else if (item && !cJSON_IsNull(item) &&
                 !(axis->values ? read_word(item, axis->values, &word, error)
                                : json_integer(item, phrase("\"%s\"", axis->key), axis->fallback,
                                               axis->most, &count, error)))
            return false;
        job_set(job, i, axis->values ? word : (unsigned)count);
    }
    return true;
}

static bool read_field(const struct field *field, void *member, const cJSON *item,
                       struct error *error)
{
    if (field->type == FIELD_TEXT) {
        if (!cJSON_IsString(item) || !g_utf8_validate(item->valuestring, -1, NULL))
            return FAIL(error, "\"%s\" must be text in UTF-8", field->key);
        *(const char **)member = g_intern_string(item->valuestring);
        return true;
    }
    if (field->type == FIELD_STATUS)
        return read_word(item, status_names, member, error);
    double number = cJSON_GetNumberValue(item);
    if (!isfinite(number) || number < 0)
        return FAIL(error, "\"%s\" must be a number, 0 or more", field->key);
    if (field->type == FIELD_FIGURE)
        *(double *)member = number;
    else if (number == floor(number) && number <= 0x1p53)
        *(size_t *)member = (size_t)number;
    else
        return FAIL(error, "\"%s\" must be a whole number", field->key);
    return true;
}

bool fields_read(const struct field *fields, void *record, const cJSON *object, struct error *error)
{
    for (const struct field *field = fields; field->key; field++) {
        void *member = (char *)record + field->offset;
        const cJSON *item = member_of(object, field->key);
        if (field->type == FIELD_JOB) {
            if (!read_job(member, object, error))
                return false;
        } else if (item && !cJSON_IsNull(item)) {
            if (!read_field(field, member, item, error))
                return false;
        } else if (field->required) {
            return FAIL(error, "\"%s\" is missing", field->key);
        } else if (field->type == FIELD_TEXT) {
            *(const char **)member = g_intern_static_string(field->fallback);
        }
    }
    return true;
}

void case_keys_to_json(const struct case_keys *keys, cJSON *object)
{
    fields_write(key_fields, keys, object);
}
