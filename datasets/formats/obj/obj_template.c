#include "datasets/formats/obj/obj_template.h"

#include "datasets/vector.h"
#include "support/array.h"

#include <stdlib.h>
#include <string.h>

/* A part of other pairs ends once it has this many influences, and takes about 60 MiB bound. */
enum { PART_INFLUENCES = 1 << 21 };

static int compare_pairs(const void *first, const void *second)
{
    const struct obj_pair *a = first, *b = second;
    if (a->vertex != b->vertex)
        return a->vertex < b->vertex ? -1 : 1;
    return (a->normal > b->normal) - (a->normal < b->normal);
}

struct pair_reader {
    struct obj_template *template;
    size_t capacity;
};

static bool add_pair(const struct obj_corner *corner, size_t face_corner, void *context)
{
    (void)face_corner;
    struct pair_reader *reader = context;
    struct obj_template *template = reader->template;
    struct obj_pair pair = {corner->index[OBJ_POSITION], corner->index[OBJ_NORMAL]};
    if (pair.normal == OBJ_NONE)
        return true;
    uint32_t *first = &template->first_normals[pair.vertex];
    if (*first == OBJ_NONE)
        *first = pair.normal;
    if (*first == pair.normal)
        return true;
    bool grown = true;
    template->other_pairs = array_reserve(template->other_pairs, &reader->capacity,
                                          template->other_count + 1, sizeof pair, &grown);
    if (grown)
        template->other_pairs[template->other_count++] = pair;
    return grown;
}

static void sort_other_pairs(struct obj_template *template)
{
    struct obj_pair *pairs = template->other_pairs;
    qsort(pairs, template->other_count, sizeof *pairs, compare_pairs);
    size_t kept = 1;
    for (size_t i = 1; i < template->other_count; i++)
        if (compare_pairs(&pairs[i], &pairs[kept - 1]) != 0)
            pairs[kept++] = pairs[i];
    template->other_count = kept;
}

/* With as many normals as vertices, one that no face uses goes with the vertex of its number. */
static bool pair_unused_normals(struct obj_template *template)
{
    size_t count = template->obj.counts[OBJ_POSITION];
    bool *used = calloc(count, sizeof *used);
    if (!used)
        return false;
    for (size_t entry = 0; entry < obj_entry_count(template); entry++)
        if (obj_entry_pair(template, entry).normal != OBJ_NONE)
            used[obj_entry_pair(template, entry).normal] = true;
    for (uint32_t v = 0; v < count; v++)
        if (!used[v] && template->first_normals[v] == OBJ_NONE)
            template->first_normals[v] = v;
    free(used);
    return true;
}

bool obj_template_read(struct obj_template *template, const char *path, struct error *error)
{
    *template = (struct obj_template){0};
    if (!obj_open(&template->obj, path, false, error))
        return false;
    size_t vertices = template->obj.counts[OBJ_POSITION],
           normals = template->obj.counts[OBJ_NORMAL];
    if (normals) {
        template->first_normals = malloc(vertices * sizeof(uint32_t));
        if (!template->first_normals)
            return FAIL(error, "%s: out of memory", path);
        memset(template->first_normals, 0xff, vertices * sizeof(uint32_t));
    }
    if (!obj_each_corner(&template->obj, add_pair, &(struct pair_reader){template, 0}, error))
        return false;
    if (template->other_count)
        sort_other_pairs(template);
    return normals != vertices || pair_unused_normals(template) ||
           FAIL(error, "%s: out of memory", path);
}

static bool spread_normals(struct obj_template *template)
{
    template->normals = calloc(obj_entry_count(template), sizeof(float[3]));
    for (size_t entry = 0; template->normals && entry < obj_entry_count(template); entry++) {
        size_t normal = obj_entry_pair(template, entry).normal;
        if (normal != OBJ_NONE)
            vector_copy_unit(template->obj.values[OBJ_NORMAL] + 3 * normal,
                             template->normals + 3 * entry);
    }
    return template->normals;
}

/* Gives `part` arrays of its own for as many of `pairs` as a part holds. Only their normals are
 * wanted, so the positions are zero. */
static bool gather_part(const struct rig *rig, const struct obj_pair *pairs, size_t most,
                        struct rig *part)
{
    const uint32_t *offsets = rig->influence_offsets;
    size_t count = 0, total = 0;
    for (; count < most && total < PART_INFLUENCES; count++)
        total += offsets[pairs[count].vertex + 1] - offsets[pairs[count].vertex];
    bool allocated = true;
    part->vertex_count = count;
    part->positions = array_allocate(count, sizeof(float[3]), &allocated);
    part->influence_offsets = array_allocate(count + 1, sizeof(uint32_t), &allocated);
    part->influence_joints = array_allocate(total, sizeof(uint16_t), &allocated);
    part->influence_weights = array_allocate(total, sizeof(float), &allocated);
    part->dual_shares = rig->dual_shares ? array_allocate(count, sizeof(float), &allocated) : NULL;
    for (size_t i = 0; allocated && i < count; i++) {
        if (rig->dual_shares)
            part->dual_shares[i] = rig->dual_shares[pairs[i].vertex];
        uint32_t from = offsets[pairs[i].vertex], size = offsets[pairs[i].vertex + 1] - from;
        uint32_t to = part->influence_offsets[i];
        memcpy(part->influence_joints + to, rig->influence_joints + from, size * sizeof(uint16_t));
        memcpy(part->influence_weights + to, rig->influence_weights + from, size * sizeof(float));
        part->influence_offsets[i + 1] = to + size;
    }
    return allocated;
}

bool obj_template_pose(struct obj_template *template, const struct rig *rig, obj_poser *pose,
                       void *context, struct error *error)
{
    const char *name = template->obj.text.name;
    if (template->first_normals && !spread_normals(template))
        return FAIL(error, "%s: out of memory", name);
    struct rig part = *rig;
    part.positions = template->obj.values[OBJ_POSITION];
    part.normals = template->normals;
    part.tangents = NULL;
    bool posed = pose(&part, context, error);
    for (size_t done = 0; posed && done < template->other_count; done += part.vertex_count) {
        part.normals += 3 * part.vertex_count;
        posed = gather_part(rig, template->other_pairs + done, template->other_count - done, &part)
                    ? pose(&part, context, error)
                    : FAIL(error, "%s: out of memory", name);
        free(part.positions);
        free(part.dual_shares);
        free(part.influence_offsets);
        free(part.influence_joints);
        free(part.influence_weights);
    }
    return posed;
}

bool obj_find_entry(const struct obj_template *template, struct obj_pair pair, size_t *entry)
{
    *entry = pair.vertex;
    if (template->first_normals[pair.vertex] == pair.normal)
        return true;
    const struct obj_pair *found = template->other_count
                                       ? bsearch(&pair, template->other_pairs,
                                                 template->other_count, sizeof pair, compare_pairs)
                                       : NULL;
    if (found)
        *entry = template->obj.counts[OBJ_POSITION] + (size_t)(found - template->other_pairs);
    return found;
}

void obj_template_free(struct obj_template *template)
{
    obj_free(&template->obj);
    free(template->first_normals);
    free(template->other_pairs);
    free(template->normals);
    *template = (struct obj_template){0};
}
