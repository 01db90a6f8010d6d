#include "support/json_values.h"

#include "support/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Inverting a matrix in floats leaves about 1e-7 in its last row. */
#define LAST_ROW_TOLERANCE 1e-5f

int json_find_word(const char *const *words, const char *word)
{
    for (int i = 0; word && words[i]; i++)
        if (words[i][0] == word[0] && strcmp(words[i], word) == 0)
            return i;
    return -1;
}

struct word_list json_list_words(const char *const *words)
{
    struct word_list list = {0};
    for (size_t i = 0; words[i]; i++) {
        size_t used = strlen(list.text);
        const char *separator = words[i + 1] ? ", " : " or ";
        snprintf(list.text + used, sizeof list.text - used, "%s\"%s\"", i ? separator : "",
                 words[i]);
    }
    return list;
}

/* cJSON_Compare alone takes exponential time on nested objects. */
static bool same_flat_value(const cJSON *a, const cJSON *b)
{
    for (const cJSON *child = a->child; child; child = child->next)
        if (child->child || child->string)
            return false;
    return cJSON_Compare(a, b, true);
}

bool json_member(const cJSON *object, const char *const *keys, int types, const cJSON **member,
                 struct error *error)
{
    const cJSON *found = NULL;
    for (const cJSON *child = object->child; child; child = child->next) {
        if (!(child->type & types) || json_find_word(keys, child->string) < 0)
            continue;
        if (found && !same_flat_value(found, child))
            return FAIL(error, "\"%s\" and \"%s\" give the same thing, and differ; keep one",
                        found->string, child->string);
        found = child;
    }
    *member = found;
    return true;
}

/* Exporters spell one key as bone_id, boneId or BoneID. */
static bool has_key_like(const cJSON *member, const char *const *keys)
{
    for (; member->string && *keys; keys++) {
        const char *key = *keys, *at = member->string;
        for (; *at && (*at == '_' || tolower((unsigned char)*at) == *key); at++)
            key += *at != '_';
        if (!*at && !*key)
            return true;
    }
    return false;
}

static bool is_digits(const char *text)
{
    return text && *text && !text[strspn(text, "0123456789")];
}

const cJSON *json_name_like(const cJSON *entry, const char *const *keys)
{
    for (const cJSON *child = entry->child; child; child = child->next)
        if (cJSON_IsString(child) && !is_digits(child->valuestring) && has_key_like(child, keys))
            return child;
    return NULL;
}

bool json_check_place(const cJSON *entry, const char *const *keys, size_t place, size_t *base,
                      struct error *error)
{
    for (const cJSON *child = entry->child; child; child = child->next) {
        const char *text = cJSON_GetStringValue(child);
        bool digits = is_digits(text);
        if (!(digits || cJSON_IsNumber(child)) || !has_key_like(child, keys))
            continue;
        double number = digits ? strtod(text, NULL) : child->valuedouble;
        if (place == 0 && number == 1)
            *base = 1;
        if (number != (double)(place + *base))
            return FAIL(error,
                        "its \"%s\" is %.15g where %zu is due: entries are read in order, so sort "
                        "them by \"%s\" and leave none out",
                        child->string, number, place + *base, child->string);
    }
    return true;
}

static bool fail_type(const cJSON *value, const char *what, const char *wanted, struct error *error)
{
    if (!value)
        return FAIL(error, "%s is missing", what);
    const char *found = cJSON_IsString(value)   ? "text in quotes"
                        : cJSON_IsArray(value)  ? "a list"
                        : cJSON_IsObject(value) ? "an object"
                        : cJSON_IsNumber(value) ? "a number"
                        : cJSON_IsNull(value)   ? "null"
                                                : "true or false";
    return FAIL(error, "%s must be %s, not %s", what, wanted, found);
}

bool json_float(const cJSON *value, const char *what, float *number, struct error *error)
{
    if (!value || !cJSON_IsNumber(value))
        return fail_type(value, what, "a number", error);
    *number = (float)value->valuedouble;
    return isfinite(*number) ||
           FAIL(error, "%s is %g, which is not a finite float", what, value->valuedouble);
}

bool json_floats(const cJSON *list, const char *what, float *numbers, size_t count,
                 struct error *error)
{
    if (!list || !cJSON_IsArray(list))
        return fail_type(list, what, "a list of numbers", error);
    size_t size = (size_t)cJSON_GetArraySize(list);
    if (size != count)
        return FAIL(error, "%s must be a flat list of %zu numbers, but has %zu entries", what,
                    count, size);
    const cJSON *entry = list->child;
    for (size_t i = 0; i < count; i++, entry = entry->next)
        if (!json_float(entry, "it", &numbers[i], error))
            return error_prefix(error, "entry %zu of %s", i, what);
    return true;
}

bool json_integer(const cJSON *value, const char *what, int64_t least, int64_t most,
                  int64_t *number, struct error *error)
{
    if (!value || !cJSON_IsNumber(value))
        return fail_type(value, what, "a number", error);
    double exact = value->valuedouble;
    if (!(exact >= (double)least && exact <= (double)most) || exact != (double)(int64_t)exact)
        return FAIL(error, "%s %.15g is out of range: it must be a whole number from %lld to %lld",
                    what, exact, (long long)least, (long long)most);
    *number = (int64_t)exact;
    return true;
}

bool json_matrix(const cJSON *list, float matrix[16], struct error *error)
{
    if (!json_floats(list, "the matrix", matrix, 16, error))
        return false;
    for (int c = 0; c < 4; c++)
        if (fabsf(matrix[4 * c + 3] - (c == 3 ? 1.f : 0.f)) > LAST_ROW_TOLERANCE)
            return FAIL(error,
                        "the matrix's last row is %g %g %g %g, not 0 0 0 1; it may be row-major, "
                        "and must be column-major",
                        matrix[3], matrix[7], matrix[11], matrix[15]);
    matrix[3] = matrix[7] = matrix[11] = 0;
    matrix[15] = 1;
    return true;
}

void json_print_floats(FILE *stream, const float *numbers, size_t count)
{
    fputc('[', stream);
    for (size_t i = 0; i < count; i++) {
        char text[2 + NUMBER_MAX_LENGTH] = ", ";
        const char *begin = i ? text : text + 2, *end = number_format_float(text + 2, numbers[i]);
        fwrite(begin, 1, (size_t)(end - begin), stream);
    }
    fputc(']', stream);
}

void json_print_float_member(FILE *stream, const char *key, float number)
{
    char text[NUMBER_MAX_LENGTH + 1];
    *number_format_float(text, number) = 0;
    fprintf(stream, ", \"%s\": %s", key, text);
}

void json_print_list_member(FILE *stream, const char *key, const float *numbers, size_t count)
{
    fprintf(stream, ", \"%s\": ", key);
    json_print_floats(stream, numbers, count);
}

bool json_print_string(FILE *stream, const char *string, struct error *error)
{
    cJSON *value = cJSON_CreateStringReference(string);
    char *quoted = cJSON_PrintUnformatted(value);
    cJSON_Delete(value);
    if (!quoted)
        return FAIL(error, "out of memory for a name");
    fputs(quoted, stream);
    cJSON_free(quoted);
    return true;
}
