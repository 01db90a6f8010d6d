/* Blend shapes. In version 7 a mesh links to channels, and each channel to a shape or, with
 * in-betweens, to several. In 6.1 the shapes lie inside the mesh, and each has a property of its
 * name for a weight. */
#include "datasets/formats/fbx/fbx_steps.h"

static bool add_morph(struct fbx_import *import, const struct fbx_element *key, const char *name,
                      struct fbx_morph morph, struct error *error)
{
    uint32_t number;
    if (!scene_add_morph(&import->scene, scene_name(name, "morph", import->morphs->len),
                         (float)(morph.percent / 100), &number, error))
        return false;
    g_array_append_val(import->morphs, morph);
    g_hash_table_insert(import->morph_numbers, (void *)key, GUINT_TO_POINTER(number));
    return true;
}

bool fbx_add_morphs(struct fbx_import *import, struct error *error)
{
    struct fbx_file *file = &import->file;
    for (guint i = 0; i < file->objects->len; i++) {
        struct fbx_object *object = file->objects->pdata[i];
        const struct fbx_element *element = object->element;
        if (object->kind == FBX_SHAPE_CHANNEL) {
            /* Blender writes the weight only as a field. */
            double field = fbx_field(&file->tree, element, "DeformPercent").real;
            struct fbx_morph morph = {element, "DeformPercent",
                                      fbx_number(file, object, "DeformPercent", field)};
            if (!add_morph(import, element, object->name, morph, error))
                return false;
        }
        for (const struct fbx_element *shape =
                 object->kind == FBX_MESH ? fbx_child(element, "Shape") : NULL;
             shape; shape = fbx_sibling(shape, "Shape")) {
            const char *name = fbx_string(file, fbx_value_at(&file->tree, shape, 0));
            struct fbx_morph morph = {element, name, fbx_number(file, object, name, 0)};
            if (!add_morph(import, shape, name, morph, error))
                return false;
        }
    }
    return true;
}

struct entry {
    uint32_t point, index;
};

static int by_point(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->point > b->point) - (a->point < b->point);
}

struct shape {
    const struct fbx_element *element;
    uint32_t morph;
    double full_weight;
    const struct fbx_array *mask; /* a percentage for each entry, if the counts agree */
};

static void add_delta(const struct affine *placement, const double *delta, double share, float *sum)
{
    double placed[3];
    affine_apply(placement, delta, 0, placed);
    for (int k = 0; k < 3; k++)
        sum[k] += (float)(share * placed[k]);
}

static bool read_shape(struct fbx_tree *tree, const struct fbx_instance *instance,
                       struct shape shape, struct rig *mesh, struct error *error)
{
    FBX_SCOPED_ARRAY(points);
    FBX_SCOPED_ARRAY(deltas);
    FBX_SCOPED_ARRAY(normals);
    if (!fbx_indices_read(tree, fbx_child(shape.element, "Indexes"), instance->point_count, &points,
                          error) ||
        !fbx_array_read(tree, fbx_child(shape.element, "Vertices"), 3, &deltas, error) ||
        !fbx_array_read(tree, fbx_child(shape.element, "Normals"), 3, &normals, error))
        return false;
    if (deltas.count != 3 * points.count)
        return FAIL(error, "%zu Indexes, but %zu Vertices", points.count, deltas.count / 3) ||
               fbx_blame(tree, shape.element, error);
    const uint32_t *firsts = instance->first_vertices;
    g_autofree struct entry *entries = g_new(struct entry, points.count + 1);
    size_t most = 0;
    for (uint32_t i = 0; i < points.count; i++) {
        entries[i] = (struct entry){(uint32_t)points.values[i], i};
        most += firsts[entries[i].point + 1] - firsts[entries[i].point];
    }
    qsort(entries, points.count, sizeof *entries, by_point);
    bool turns = false;
    for (size_t i = 0; mesh->normals && normals.count == deltas.count && i < normals.count; i++)
        turns |= normals.values[i] != 0;
    struct morph_target *target =
        fbx_spend(tree, 4 * most + 64, error)
            ? morphs_add_target(&mesh->morphs, shape.morph, most, turns, false, error)
            : NULL;
    if (!target)
        return false;
    target->full_weight = (float)shape.full_weight;
    target->count = 0;
    struct affine for_normals = fbx_normal_placement(&instance->placement);
    for (size_t i = 0; i < points.count; i++) {
        size_t point = entries[i].point, index = entries[i].index;
        double share =
            shape.mask && shape.mask->count == points.count ? shape.mask->values[index] / 100 : 1;
        /* A point that is listed twice moves by both. */
        if (i && point == entries[i - 1].point)
            target->count -= firsts[point + 1] - firsts[point];
        for (uint32_t vertex = firsts[point]; vertex < firsts[point + 1]; vertex++) {
            size_t slot = target->count++;
            target->vertices[slot] = vertex;
            add_delta(&instance->placement, deltas.values + 3 * index, share,
                      target->positions + 3 * slot);
            if (turns)
                add_delta(&for_normals, normals.values + 3 * index, share,
                          target->normals + 3 * slot);
        }
    }
    return true;
}

static uint32_t morph_number(const struct fbx_import *import, const struct fbx_element *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(import->morph_numbers, key));
}

/* FullWeights has the percentage at which each shape is reached. Blender, which has no in-betweens,
 * puts there the weights of a vertex group that masks the one shape. */
static bool read_channel(struct fbx_import *import, const struct fbx_instance *instance,
                         const struct fbx_object *channel, struct rig *mesh, struct error *error)
{
    struct fbx_tree *tree = &import->file.tree;
    FBX_SCOPED_ARRAY(full);
    if (!fbx_visit(&import->file, channel, error) ||
        !fbx_array_read(tree, fbx_child(channel->element, "FullWeights"), 1, &full, error))
        return false;
    size_t count = 0, index = 0;
    FBX_EACH_SOURCE (link, channel, FBX_SHAPE)
        count++;
    bool masks = count == 1 && full.count > 1;
    FBX_EACH_SOURCE (link, channel, FBX_SHAPE) {
        struct shape shape = {link->source->element, morph_number(import, channel->element),
                              !masks && index < full.count ? full.values[index] / 100 : 1,
                              masks ? &full : NULL};
        index++;
        if (shape.full_weight == 0)
            scene_warn(&import->scene, "a blend shape that is reached at 0%% is left out");
        else if (!fbx_visit(&import->file, link->source, error) ||
                 !read_shape(tree, instance, shape, mesh, error))
            return false;
    }
    return true;
}

bool fbx_read_shapes(struct fbx_import *import, const struct fbx_instance *instance,
                     struct rig *mesh, struct error *error)
{
    for (const struct fbx_element *element = fbx_child(instance->mesh->element, "Shape"); element;
         element = fbx_sibling(element, "Shape"))
        if (!read_shape(&import->file.tree, instance,
                        (struct shape){element, morph_number(import, element), 1, NULL}, mesh,
                        error))
            return false;
    FBX_EACH_SOURCE (deformer, instance->mesh, FBX_BLEND_SHAPE) {
        if (!fbx_visit(&import->file, deformer->source, error))
            return false;
        FBX_EACH_SOURCE (link, deformer->source, FBX_SHAPE_CHANNEL)
            if (!read_channel(import, instance, link->source, mesh, error))
                return fbx_blame_object(link->source, error);
    }
    return true;
}
