#include "datasets/formats/json/morphs_json.h"

#include "datasets/input_limits.h"
#include "support/array.h"
#include "support/json_values.h"

/* An entry is parsed whole, so a larger target is written as several that continue one another. */
enum { MOST_ENTRY_VERTICES = 65536 };

static const char *const attributes[] = {"positions", "normals", "tangents"};

static float **deltas_of(struct morph_target *target, int attribute)
{
    return (float **[]){&target->positions, &target->normals, &target->tangents}[attribute];
}

static bool optional_float(const cJSON *object, const char *key, float *number, struct error *error)
{
    return !json_get(object, key) || json_float(json_get(object, key), key, number, error);
}

bool morph_json_read(const cJSON *entry, struct morphs *morphs, struct error *error)
{
    const char *name = cJSON_GetStringValue(json_get(entry, "name"));
    size_t count = morphs->count;
    struct morph morph = {0};
    if (!(name || FAIL(error, "it needs a \"name\"")) ||
        !optional_float(entry, "weight", &morph.weight, error) ||
        !optional_float(entry, "applied", &morph.applied, error))
        return error_prefix(error, "morph %zu", count);
    bool grown = true;
    if ((count & (count + 1)) == 0)
        morphs->list = array_resize(morphs->list, 2 * count + 1, sizeof morph, &grown);
    morph.name = grown ? string_copy(name) : NULL;
    if (!morph.name)
        return FAIL(error, "out of memory");
    morphs->list[morphs->count++] = morph;
    return true;
}

static bool append_deltas(const cJSON *entry, struct morph_target *target, struct error *error)
{
    const cJSON *vertices = json_get(entry, "vertices");
    if (!cJSON_IsArray(vertices))
        return FAIL(error, "it needs a list of \"vertices\"");
    size_t first = target->count, added = (size_t)cJSON_GetArraySize(vertices);
    if (first + added > LIMIT_VERTICES)
        return FAIL(error, "more vertices than the limit of %u", LIMIT_VERTICES);
    bool grown = true;
    for (int i = 0; i < 3; i++) {
        float **deltas = deltas_of(target, i);
        if (!*deltas && json_get(entry, attributes[i]))
            return FAIL(error, "it has %s, and the entry that it continues has none",
                        attributes[i]);
        if (!*deltas)
            continue;
        *deltas = array_resize(*deltas, first + added, sizeof(float[3]), &grown);
        if (grown && !json_floats(json_get(entry, attributes[i]), attributes[i],
                                  *deltas + 3 * first, 3 * added, error))
            return false;
    }
    target->vertices = array_resize(target->vertices, first + added, sizeof(uint32_t), &grown);
    if (!grown)
        return FAIL(error, "out of memory");
    for (const cJSON *item = vertices->child; item; item = item->next) {
        int64_t vertex;
        if (!json_integer(item, "a vertex", 0, LIMIT_VERTICES, &vertex, error))
            return false;
        target->vertices[target->count++] = (uint32_t)vertex;
    }
    return true;
}

bool morph_target_json_read(const cJSON *entry, struct morphs *morphs, struct error *error)
{
    int64_t morph;
    float full_weight = 1;
    if (!json_integer(json_get(entry, "morph"), "a target's morph", 0, INT32_MAX, &morph, error) ||
        !optional_float(entry, "full_weight", &full_weight, error))
        return false;
    struct morph_target *target =
        morphs->target_count ? &morphs->targets[morphs->target_count - 1] : NULL;
    if (target &&
        (target->morph == morph ? target->full_weight > full_weight : target->morph > morph))
        return FAIL(error, "list the targets by morph, and then by full weight");
    if (!target || target->morph != morph || target->full_weight != full_weight)
        target = morphs_add_target(morphs, (uint32_t)morph, 0, json_get(entry, "normals"),
                                   json_get(entry, "tangents"), error);
    if (!target)
        return false;
    target->full_weight = full_weight;
    return append_deltas(entry, target, error) ||
           error_prefix(error, "a target of morph %u", target->morph);
}

bool morphs_json_check(const struct morphs *morphs, size_t vertex_count, struct error *error)
{
    for (size_t t = 0; t < morphs->target_count; t++) {
        const struct morph_target *target = &morphs->targets[t];
        if (target->morph >= morphs->count)
            return FAIL(error, "a target belongs to morph %u, but there are %zu morphs",
                        target->morph, morphs->count);
        if (!morph_target_check(target, vertex_count, error))
            return error_prefix(error, "a target of morph %u", target->morph);
    }
    return true;
}

static void print_entry(FILE *stream, struct morph_target *target, size_t first)
{
    size_t count = target->count - first;
    count = count < MOST_ENTRY_VERTICES ? count : MOST_ENTRY_VERTICES;
    fprintf(stream, "\n{\"morph\": %u", target->morph);
    json_print_float_member(stream, "full_weight", target->full_weight);
    fputs(", \"vertices\": [", stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s%u", i ? ", " : "", target->vertices[first + i]);
    fputc(']', stream);
    for (int i = 0; i < 3; i++)
        if (*deltas_of(target, i))
            json_print_list_member(stream, attributes[i], *deltas_of(target, i) + 3 * first,
                                   3 * count);
    fputc('}', stream);
}

bool morphs_json_print(FILE *stream, const struct morphs *morphs, struct error *error)
{
    fputs(",\n\"morphs\": [", stream);
    for (size_t i = 0; i < morphs->count; i++) {
        fprintf(stream, "%s\n{\"name\": ", i ? "," : "");
        if (!json_print_string(stream, morphs->list[i].name, error))
            return false;
        json_print_float_member(stream, "weight", morphs->list[i].weight);
        json_print_float_member(stream, "applied", morphs->list[i].applied);
        fputc('}', stream);
    }
    fputs("\n],\n\"morph_targets\": [", stream);
    for (size_t t = 0; t < morphs->target_count; t++) {
        for (size_t first = 0; !first || first < morphs->targets[t].count;
             first += MOST_ENTRY_VERTICES) {
            fputs(t || first ? "," : "", stream);
            print_entry(stream, &morphs->targets[t], first);
        }
    }
    fputs("\n]", stream);
    return true;
}
