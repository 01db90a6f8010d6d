/* Only the points whose weights changed are touched, and only the clusters that hold one. A mesh
 * gains a cluster for a joint that it did not use, and a skin if it had none. */
#include "datasets/formats/fbx/fbx_mend_steps.h"

struct entry {
    double point, weight;
};

struct cluster {
    const struct fbx_element *element;
    const struct fbx_object *model;
    GArray *entries;
    bool changed;
};

struct writer {
    struct fbx_mend *mend;
    const struct fbx_node **models; /* of each node of the scene, or NULL */
    int64_t next_id;
    int64_t deformers_added;
    size_t averaged, stranded; /* points */
    /* The rest is of one part. */
    const struct part *part;
    const struct fbx_instance *instance;
    struct affine placement;
    bool *changed;       /* of each point */
    GHashTable *entries; /* the new ones, by joint */
    GArray *clusters;
};

static const struct fbx_node *model_of(const struct writer *writer, size_t joint)
{
    const GArray *joints = writer->mend->import.scene.joints;
    return joint < joints->len ? writer->models[g_array_index(joints, struct joint, joint).node]
                               : NULL;
}

static void add_weight(struct writer *writer, uint16_t joint, struct entry entry)
{
    GArray *list = g_hash_table_lookup(writer->entries, GUINT_TO_POINTER(joint));
    if (!list) {
        list = g_array_new(false, false, sizeof entry);
        g_hash_table_insert(writer->entries, GUINT_TO_POINTER(joint), list);
    }
    if (list->len && g_array_index(list, struct entry, list->len - 1).point == entry.point)
        g_array_index(list, struct entry, list->len - 1).weight += entry.weight;
    else
        g_array_append_val(list, entry);
}

/* A point gets the mean weights of those of its vertices that changed. */
static void gather_point(struct writer *writer, size_t point)
{
    const struct rig *before = writer->mend->before, *after = writer->mend->after;
    size_t first = writer->part->first_vertex + writer->instance->first_vertices[point];
    size_t end = writer->part->first_vertex + writer->instance->first_vertices[point + 1];
    size_t count = 0;
    bool alike = true, stranded = false;
    for (size_t vertex = first; vertex < end; vertex++) {
        count += !same_weights(before, vertex, after, vertex);
        alike &= same_weights(after, first, after, vertex);
    }
    for (size_t vertex = first; vertex < end; vertex++) {
        if (same_weights(before, vertex, after, vertex))
            continue;
        uint32_t from = after->influence_offsets[vertex], to = after->influence_offsets[vertex + 1];
        for (uint32_t i = from; i < to; i++) {
            uint16_t joint = after->influence_joints[i];
            double weight = after->influence_weights[i] / (double)count;
            if (weight > 0 && model_of(writer, joint))
                add_weight(writer, joint, (struct entry){(double)point, weight});
            else /* A vertex that had no weight was given a joint, and goes back without. */
                stranded |= weight > 0 && to - from > 1;
        }
    }
    writer->changed[point] = count;
    writer->averaged += !alike;
    writer->stranded += stranded;
}

/* What a link names it by: its id or, in 6.1, its name. */
struct end {
    const struct fbx_element *element; /* of the source's objects */
    int64_t id;                        /* of new ones */
    const char *class;
};

static void put_end(struct fbx_editor *editor, const struct fbx_element *element, struct end end)
{
    g_autofree char *name = g_strdup_printf("skinlab %" G_GINT64_FORMAT, end.id);
    if (end.element && end.element->values)
        fbx_put_copy(editor, element, end.element, 0);
    else if (editor->tree->version >= 7000)
        fbx_put_integer(editor, element, 'L', end.id);
    else
        fbx_put_name(editor, element, end.class, name);
}

static void add_link(struct fbx_editor *editor, struct end source, struct end target)
{
    const struct fbx_element *link =
        fbx_append(editor, fbx_child(&editor->tree->root, "Connections"),
                   editor->tree->version >= 7000 ? "C" : "Connect");
    fbx_put_text(editor, link, "OO");
    put_end(editor, link, source);
    put_end(editor, link, target);
}

/* A skin if `joint` is NULL, and else a cluster. */
static const struct fbx_element *add_deformer(struct writer *writer, const struct fbx_object *joint,
                                              struct end owner, struct end *end)
{
    struct fbx_editor *editor = &writer->mend->editor;
    const char *type = joint ? "Cluster" : "Skin";
    *end = (struct end){.id = writer->next_id++, .class = joint ? "SubDeformer" : "Deformer"};
    const struct fbx_element *element =
        fbx_append(editor, fbx_child(&editor->tree->root, "Objects"), "Deformer");
    put_end(editor, element, *end);
    if (editor->tree->version >= 7000)
        fbx_put_name(editor, element, end->class, joint ? joint->name : "");
    fbx_put_text(editor, element, type);
    fbx_put_integer(editor, fbx_append(editor, element, "Version"), 'I', joint ? 100 : 101);
    if (editor->tree->version < 7000)
        fbx_put_text(editor, fbx_append(editor, element, "Type"), type);
    add_link(editor, *end, owner);
    if (joint) {
        const struct fbx_element *user_data = fbx_append(editor, element, "UserData");
        fbx_put_text(editor, user_data, "");
        fbx_put_text(editor, user_data, "");
        add_link(editor, (struct end){.element = joint->element}, *end);
    }
    writer->deformers_added++;
    return element;
}

static void set_binding(const struct writer *writer, const struct fbx_element *cluster,
                        size_t joint)
{
    struct fbx_mend *mend = writer->mend;
    const struct fbx_node *shown = writer->instance->node;
    struct affine inverse_bind = affine_load(mend->after->inverse_binds + 16 * joint);
    struct affine geometric = fbx_between_scales(
        mend->rescales[shown - mend->import.nodes.list].removed, shown->geometric, NULL);
    geometric = affine_inverse(&geometric);
    struct affine to_joint = affine_multiply(&writer->placement, &geometric);
    to_joint = affine_multiply(&inverse_bind, &to_joint);
    struct affine to_world = affine_inverse(&inverse_bind);
    fbx_set_matrix(&mend->editor, cluster, "Transform", &to_joint);
    fbx_set_matrix(&mend->editor, cluster, "TransformLink", &to_world);
}

/* With the entries that stay, and the new ones of its own joint. */
static bool read_cluster(struct writer *writer, struct fbx_cluster from, struct error *error)
{
    struct fbx_tree *tree = writer->mend->editor.tree;
    const struct fbx_element *element = from.object->element;
    FBX_SCOPED_ARRAY(points);
    FBX_SCOPED_ARRAY(weights);
    if (!fbx_array_read(tree, fbx_child(element, "Indexes"), 1, &points, error) ||
        !fbx_array_read(tree, fbx_child(element, "Weights"), 1, &weights, error))
        return false;
    struct cluster cluster = {element, fbx_source(from.object, FBX_MODEL),
                              .entries = g_array_new(false, false, sizeof(struct entry))};
    for (size_t i = 0; i < points.count; i++)
        if (!writer->changed[(size_t)points.values[i]])
            g_array_append_vals(cluster.entries,
                                &(struct entry){points.values[i], weights.values[i]}, 1);
    const GArray *added = g_hash_table_lookup(writer->entries, GINT_TO_POINTER(from.joint));
    cluster.changed = added || cluster.entries->len != points.count;
    if (added)
        g_array_append_vals(cluster.entries, added->data, added->len);
    g_hash_table_remove(writer->entries, GINT_TO_POINTER(from.joint));
    g_array_append_val(writer->clusters, cluster);
    return true;
}

/* A joint that had no cluster takes an empty one on its model, or a new one. */
static bool place_joint(struct writer *writer, size_t joint, GArray *entries, struct end skin,
                        GHashTable *empty, struct error *error)
{
    const struct fbx_object *model = model_of(writer, joint)->model;
    struct affine inverse_bind = affine_load(writer->mend->after->inverse_binds + 16 * joint);
    if (!isnormal(affine_determinant(&inverse_bind)) ||
        !isnormal(affine_determinant(&writer->instance->node->geometric)))
        return FAIL(error, "it cannot be bound where it or the mesh is scaled to nothing") ||
               fbx_blame_object(model, error);
    struct cluster cluster = {g_hash_table_lookup(empty, model), model, g_array_ref(entries), true};
    g_hash_table_remove(empty, model);
    if (!cluster.element)
        cluster.element = add_deformer(writer, model, skin, &(struct end){0});
    set_binding(writer, cluster.element, joint);
    g_array_append_val(writer->clusters, cluster);
    return true;
}

static int by_point(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->point > b->point) - (a->point < b->point);
}

static void write_entries(struct fbx_editor *editor, const struct cluster *cluster)
{
    size_t count = cluster->entries->len;
    g_array_sort(cluster->entries, by_point);
    g_autofree double *numbers = g_new(double, 2 * count + 1);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = g_array_index(cluster->entries, struct entry, i).point;
        numbers[count + i] = g_array_index(cluster->entries, struct entry, i).weight;
    }
    fbx_set_array(editor, cluster->element, "Indexes", 'I', numbers, count);
    fbx_set_array(editor, cluster->element, "Weights", 'D', numbers + count, count);
}

/* A rigid part's points went through its node into the bind space of the joint that it follows. */
static bool place_rigid_part(struct writer *writer, struct error *error)
{
    const struct fbx_import *import = &writer->mend->import;
    const struct joint *joint =
        &g_array_index(import->scene.joints, struct joint, writer->part->mesh.influence_joints[0]);
    struct affine skin = affine_load(joint->inverse_bind);
    if (writer->models[joint->node])
        skin = affine_multiply(&import->globals[joint->node], &skin);
    if (!isnormal(affine_determinant(&skin)))
        return FAIL(error, "it is scaled to nothing at rest, and cannot be given a skin");
    skin = affine_inverse(&skin);
    skin = affine_multiply(&skin, &import->globals[writer->part->node]);
    writer->placement = affine_multiply(&skin, &writer->placement);
    return true;
}

static bool find_skin(struct writer *writer, struct end *skin, struct error *error)
{
    const struct fbx_object *mesh = writer->instance->mesh;
    const struct fbx_object *own = fbx_source(mesh, FBX_SKIN);
    for (const struct fbx_link *link = mesh->targets; link && !writer->instance->skin;
         link = link->next_target)
        if (link->target->kind == FBX_MODEL && link->target != writer->instance->node->model)
            return FAIL(error, "several nodes show it, and would all get the new weights");
    if (own)
        *skin = (struct end){.element = own->element};
    else
        add_deformer(writer, NULL, (struct end){.element = mesh->element}, skin);
    return writer->part->skinned || place_rigid_part(writer, error);
}

static bool write_part(struct writer *writer, struct error *error)
{
    const GArray *old = writer->instance->clusters;
    struct end skin;
    if (!find_skin(writer, &skin, error))
        return false;
    g_autoptr(GHashTable) empty = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < old->len; i++) {
        if (!read_cluster(writer, g_array_index(old, struct fbx_cluster, i), error))
            return false;
        const struct cluster *cluster = &g_array_index(writer->clusters, struct cluster, i);
        if (!cluster->entries->len)
            g_hash_table_insert(empty, (void *)cluster->model, (void *)cluster->element);
    }
    for (size_t joint = 0; joint < writer->mend->import.scene.joints->len; joint++) {
        GArray *entries = g_hash_table_lookup(writer->entries, GUINT_TO_POINTER(joint));
        if (entries && !place_joint(writer, joint, entries, skin, empty, error))
            return false;
    }
    /* A cluster that was emptied and taken again comes twice, and the later stands. */
    for (guint i = 0; i < writer->clusters->len; i++)
        if (g_array_index(writer->clusters, struct cluster, i).changed)
            write_entries(&writer->mend->editor,
                          &g_array_index(writer->clusters, struct cluster, i));
    return true;
}

static void cluster_clear(void *data)
{
    g_array_unref(((struct cluster *)data)->entries);
}

static bool mend_part(struct writer *writer, const struct part *part, struct error *error)
{
    const struct fbx_instance *instance =
        &g_array_index(writer->mend->import.instances, struct fbx_instance, part->origin);
    g_autofree bool *changed = writer->changed = g_new0(bool, instance->point_count);
    g_autoptr(GHashTable) entries =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) clusters = g_array_new(false, false, sizeof(struct cluster));
    g_array_set_clear_func(clusters, cluster_clear);
    writer->part = part;
    writer->instance = instance;
    writer->placement = instance->placement;
    writer->entries = entries;
    writer->clusters = clusters;
    bool any = false;
    for (size_t point = 0; point < instance->point_count; point++) {
        gather_point(writer, point);
        any |= changed[point];
    }
    return !any || write_part(writer, error) || error_prefix(error, "mesh '%s'", part->name);
}

static void add_to_count(struct fbx_editor *editor, const struct fbx_element *parent, int64_t more)
{
    int64_t count = fbx_field(editor->tree, parent, "Count").integer;
    fbx_put_integer(editor, fbx_find_or_append(editor, parent, "Count"), 'I',
                    CLAMP(count, 0, G_MAXINT / 2) + more);
}

/* Autodesk's reader looks only for the kinds of object that Definitions lists. */
static void count_deformers(struct fbx_editor *editor, int64_t added)
{
    const struct fbx_element *definitions = fbx_child(&editor->tree->root, "Definitions");
    if (!definitions || !added)
        return;
    const struct fbx_element *type = fbx_child(definitions, "ObjectType");
    while (type && !fbx_says(fbx_value_at(editor->tree, type, 0), "Deformer"))
        type = fbx_sibling(type, "ObjectType");
    if (!type)
        fbx_put_text(editor, type = fbx_append(editor, definitions, "ObjectType"), "Deformer");
    add_to_count(editor, type, added);
    add_to_count(editor, definitions, added);
}

/* Past the ids in use or, in 6.1, the numbers in the names that an earlier repair gave. */
static int64_t first_free_id(const struct fbx_file *file)
{
    int64_t id = 1;
    for (guint i = 0; i < file->objects->len; i++) {
        const struct fbx_object *object = file->objects->pdata[i];
        int64_t used = g_str_has_prefix(object->name, "skinlab ") && file->tree.version < 7000
                           ? g_ascii_strtoll(object->name + strlen("skinlab "), NULL, 10)
                           : object->id;
        id = used < G_MAXINT64 / 2 ? MAX(id, used + 1) : id;
    }
    return id;
}

bool fbx_mend_weights(struct fbx_mend *mend, struct error *error)
{
    const struct fbx_import *import = &mend->import;
    g_autofree const struct fbx_node **models =
        g_new0(const struct fbx_node *, import->scene.animation->node_count);
    for (size_t i = 0; i < import->nodes.count; i++)
        models[import->nodes.list[i].number] = &import->nodes.list[i];
    struct writer writer = {mend, models, .next_id = first_free_id(&import->file)};
    for (guint i = 0; i < import->scene.parts->len; i++)
        if (!mend_part(&writer, &g_array_index(import->scene.parts, struct part, i), error))
            return false;
    count_deformers(&mend->editor, writer.deformers_added);
    if (writer.averaged)
        mend->warn("FBX has one set of weights for a point; at %zu points whose vertices got "
                   "different ones, it has their mean",
                   writer.averaged);
    if (writer.stranded)
        mend->warn("the joint 'world' is no node of the file; its share of the weight of %zu "
                   "points is left out",
                   writer.stranded);
    return true;
}
