/* A morph may change several parts, such as the primitives of one glTF mesh. The rig has one target
 * for them all. */
#include "datasets/formats/scene/scene.h"

#include <math.h>

bool scene_add_morph(struct scene *scene, char *name, float weight, uint32_t *number,
                     struct error *error)
{
    *number = scene->morphs->len;
    struct morph morph = {.name = name, .weight = weight};
    g_array_append_val(scene->morphs, morph);
    return isfinite(weight) || FAIL(error, "morph '%s': the weight is not finite", name);
}

struct piece {
    const struct morph_target *target;
    size_t first_vertex;
};

static int compare_pieces(const void *left, const void *right)
{
    const struct morph_target *a = ((const struct piece *)left)->target;
    const struct morph_target *b = ((const struct piece *)right)->target;
    if (a->morph != b->morph)
        return a->morph > b->morph ? 1 : -1;
    return (a->full_weight > b->full_weight) - (a->full_weight < b->full_weight);
}

static bool join(const struct piece *pieces, size_t count, struct rig *rig, struct error *error)
{
    size_t entries = 0;
    bool normals = false, tangents = false;
    for (size_t p = 0; p < count; p++) {
        entries += pieces[p].target->count;
        normals |= rig->normals && pieces[p].target->normals;
        tangents |= rig->tangents && pieces[p].target->tangents;
    }
    struct morph_target *joined =
        morphs_add_target(&rig->morphs, pieces->target->morph, entries, normals, tangents, error);
    if (!joined)
        return false;
    joined->full_weight = pieces->target->full_weight;
    for (size_t p = 0, next = 0; p < count; p++) {
        const struct morph_target *target = pieces[p].target;
        for (size_t i = 0; i < target->count; i++)
            morph_target_copy_entry(
                joined, next++, (uint32_t)pieces[p].first_vertex + target->vertices[i], target, i);
    }
    return morph_target_check(joined, rig->vertex_count, error) ||
           error_prefix(error, "morph '%s'", rig->morphs.list[joined->morph].name);
}

bool scene_join_morphs(struct scene *scene, struct rig *rig, struct error *error)
{
    rig->morphs.list = g_array_steal(scene->morphs, &rig->morphs.count);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct piece));
    for (guint i = 0; i < scene->parts->len; i++) {
        const struct part *part = &g_array_index(scene->parts, struct part, i);
        for (size_t t = 0; t < part->mesh.morphs.target_count; t++) {
            struct piece piece = {&part->mesh.morphs.targets[t], part->first_vertex};
            g_array_append_val(all, piece);
        }
    }
    g_array_sort(all, compare_pieces); /* which is stable, so vertices stay in order */
    const struct piece *pieces = (void *)all->data;
    for (size_t first = 0, end = 0; first < all->len; first = end) {
        while (end < all->len && compare_pieces(&pieces[first], &pieces[end]) == 0)
            end++;
        if (!join(pieces + first, end - first, rig, error))
            return false;
    }
    return true;
}
