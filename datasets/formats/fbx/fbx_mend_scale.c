/* The repair divides each node's global transform by a constant diagonal matrix C. Here that is put
 * in FBX's terms, so that every model keeps its kind of inheritance, its pivots and its curves:
 * each property is only multiplied, at rest and in every take.
 *
 * Lengths in a parent's space grow by the parent's C. The scale that reaches a model grows by the
 * parent's C too or, if the model does not inherit in the ordinary way, by what is left of that
 * once the parent's own scale is undone. Where that mirrors, the model's angles change sign. */
#include "datasets/formats/fbx/fbx_mend_steps.h"

/* The rigs hold floats, so factors are known no better than this. */
#define ROUNDING 2e-6

static const struct fbx_rescale unchanged = {{1, 1, 1}, .whole = {1, 1, 1}};

static double tidy(double factor)
{
    return fabs(fabs(factor) - 1) <= ROUNDING ? copysign(1, factor) : factor;
}

static bool is_one(const double factors[3])
{
    return factors[0] == 1 && factors[1] == 1 && factors[2] == 1;
}

struct affine fbx_between_scales(const double left[3], struct affine affine, const double right[3])
{
    for (int c = 0; c < 4; c++)
        for (int k = 0; k < 3; k++)
            affine.columns[c][k] *= (left ? left[k] : 1) / (right && c < 3 ? right[c] : 1);
    return affine;
}

static const struct fbx_rescale *rescale_of(const struct fbx_mend *mend,
                                            const struct fbx_node *node)
{
    return node ? &mend->rescales[node - mend->import.nodes.list] : &unchanged;
}

/* C of each of the scene's nodes, three numbers each. A joint's shows in its inverse bind. */
static double *find_removed(const struct fbx_mend *mend)
{
    const struct scene *scene = &mend->import.scene;
    double *removed = g_new0(double, 3 * scene->animation->node_count);
    for (size_t joint = 0; joint < scene->joints->len; joint++) {
        const float *before = mend->before->inverse_binds + 16 * joint;
        const float *after = mend->after->inverse_binds + 16 * joint;
        for (int k = 0; k < 3; k++) {
            int largest = k;
            for (int i = k; i < 12; i += 4)
                largest = fabsf(before[i]) > fabsf(before[largest]) ? i : largest;
            if (before[largest] != 0)
                removed[3 * g_array_index(scene->joints, struct joint, joint).node + k] =
                    (double)after[largest] / before[largest];
        }
    }
    for (size_t i = 0; i < 3 * scene->animation->node_count; i++) {
        const struct node *before = &mend->before->animation->nodes[i / 3];
        double ratio =
            (double)before->scale[i % 3] / mend->after->animation->nodes[i / 3].scale[i % 3];
        if (removed[i] == 0)
            removed[i] = (before->parent < 0 ? 1 : removed[3 * before->parent + i % 3]) *
                         (isnormal(ratio) ? ratio : 1);
    }
    return removed;
}

static void set_property(struct fbx_mend *mend, struct fbx_object *model, const char *name,
                         const double values[3])
{
    struct fbx_editor *editor = &mend->editor;
    const struct fbx_element *element = fbx_own_property(&mend->import.file, model, name);
    if (element) {
        fbx_change_numbers(editor, element, fbx_property_header(element), values, 3);
        return;
    }
    bool old = editor->tree->version < 7000, keyable = g_str_has_prefix(name, "Lcl");
    const struct fbx_element *list = fbx_property_list(model->element);
    if (!list)
        list = fbx_find_or_append(editor, model->element, old ? "Properties60" : "Properties70");
    old = fbx_is(list, "Properties60");
    element = fbx_append(editor, list, old ? "Property" : "P");
    fbx_put_text(editor, element, name);
    fbx_put_text(editor, element, keyable ? name : "Vector3D");
    if (!old)
        fbx_put_text(editor, element, keyable ? "" : "Vector");
    fbx_put_text(editor, element, keyable ? "A" : "");
    for (int k = 0; k < 3; k++)
        fbx_put_real(editor, element, 'D', values[k]);
}

/* To `factors` x `values` + `shift`. A factor of 1 over a value leaves exactly 1. */
static void change_property(struct fbx_mend *mend, struct fbx_object *model, const char *name,
                            const double values[3], const double factors[3], const double shift[3])
{
    double changed[3];
    bool differs = false;
    for (int k = 0; k < 3; k++) {
        changed[k] = values[k] * factors[k] + (shift ? shift[k] : 0);
        changed[k] = fabs(fabs(changed[k]) - 1) < 1e-15 ? round(changed[k]) : changed[k];
        differs |= changed[k] != values[k];
    }
    if (differs)
        set_property(mend, model, name, changed);
}

static bool multiply_tracks(struct fbx_mend *mend, const struct fbx_node *node,
                            enum fbx_property property, const double factors[3],
                            struct error *error)
{
    const GArray *takes = mend->import.takes.list;
    for (guint i = 0; i < takes->len; i++) {
        const GArray *track = fbx_take_track(&g_array_index(takes, struct fbx_take, i),
                                             node->model->element, fbx_property_names[property]);
        for (guint j = 0; track && j < track->len; j++) {
            const struct fbx_strand *strand = &g_array_index(track, struct fbx_strand, j);
            bool is_ratio =
                property == FBX_SCALING && strand->blend == FBX_ADD && strand->multiplies_scales;
            if (!is_ratio && !fbx_multiply_strand(mend, strand, factors, error))
                return false;
        }
    }
    return true;
}

/* What multiplies Euler angles when a scale moves from one side of their rotation to the other. */
static void find_angle_signs(const double scale[3], double signs[3])
{
    for (int k = 0; k < 3; k++)
        signs[k] = copysign(1, scale[(k + 1) % 3] * scale[(k + 2) % 3]);
}

static bool is_even(const double factors[3])
{
    return fabs(tidy(factors[1] / factors[0])) == 1 && fabs(tidy(factors[2] / factors[0])) == 1;
}

/* A model's own mesh keeps its size, through the transform that its children do not inherit. */
static bool keep_geometry(struct fbx_mend *mend, const struct fbx_node *node, struct error *error)
{
    const double *removed = rescale_of(mend, node)->removed;
    struct fbx_object *model = node->model;
    if (is_one(removed) || !(fbx_source(model, FBX_MESH) || fbx_source(model, FBX_SURFACE)))
        return true;
    static const char *const names[] = {"GeometricTranslation", "GeometricRotation",
                                        "GeometricScaling"};
    double values[3][3] = {[2] = {1, 1, 1}}, signs[3];
    find_angle_signs(removed, signs);
    for (int i = 0; i < 3; i++) {
        fbx_numbers(&mend->import.file, model, names[i], 3, values[i]);
        change_property(mend, model, names[i], values[i], i == 1 ? signs : removed, NULL);
    }
    return is_even(removed) || vector_length(values[1]) == 0 ||
           FAIL(error, "its mesh is turned, and would need a shear to keep its shape");
}

static void mention_limits(const struct fbx_mend *mend, struct fbx_file *file,
                           struct fbx_object *model, const char *kind, const double factors[3])
{
    g_autofree char *flag = g_strconcat(kind, "Active", NULL);
    bool limited = false;
    for (int i = 0; i < 6 && !is_one(factors) && fbx_number(file, model, flag, 0) != 0; i++) {
        g_autofree char *side =
            g_strconcat(kind, i < 3 ? "Min" : "Max", (const char *[]){"X", "Y", "Z"}[i % 3], NULL);
        limited |= factors[i % 3] != 1 && fbx_number(file, model, side, 0) != 0;
    }
    g_autofree char *name = scene_name(model->name, NULL, 0);
    if (limited)
        mend->warn("the %s limits of '%s' still have their old values", kind, name);
}

static bool mend_model(struct fbx_mend *mend, const struct fbx_node *node, const double wanted[3],
                       struct error *error)
{
    struct fbx_rescale *own = &mend->rescales[node - mend->import.nodes.list];
    const struct fbx_rescale *parent = rescale_of(mend, node->parent);
    const double *source = rescale_of(mend, node->scale_source)->whole, *lengths = parent->removed;
    double reaching[3], scaling[3], signs[3], pivot[3], shift[3];
    for (int k = 0; k < 3; k++)
        reaching[k] = lengths[k] * (node->inheritance == FBX_ORDINARY ? 1 : parent->whole[k]);
    /* The repair leaves such a bone its global size, and so hands it the scale of its parent. */
    own->idle &= is_even(reaching) && is_even(source);
    for (int k = 0; k < 3; k++) {
        scaling[k] = own->idle ? 1 : tidy(reaching[k] / wanted[k] / source[k]);
        double result = tidy(scaling[k] * node->rest[FBX_SCALING][k]);
        if (fabs(scaling[k]) != 1 && fabs(result) == 1)
            scaling[k] = result / node->rest[FBX_SCALING][k];
        own->whole[k] = scaling[k] * source[k];
        own->removed[k] = tidy(reaching[k] / own->whole[k]);
        /* The scaling pivot is itself scaled, and the offset makes up for that. */
        pivot[k] = tidy(lengths[k] / scaling[k]);
        shift[k] = (lengths[k] - pivot[k]) * node->rest[FBX_SCALING_PIVOT][k];
    }
    find_angle_signs(reaching, signs);
    const double *factors[FBX_PROPERTY_COUNT] = {
        [FBX_TRANSLATION] = lengths,    [FBX_ROTATION] = signs,
        [FBX_SCALING] = scaling,        [FBX_PRE_ROTATION] = signs,
        [FBX_POST_ROTATION] = signs,    [FBX_ROTATION_OFFSET] = lengths,
        [FBX_ROTATION_PIVOT] = lengths, [FBX_SCALING_OFFSET] = lengths,
        [FBX_SCALING_PIVOT] = pivot};
    for (enum fbx_property property = 0; property < FBX_PROPERTY_COUNT; property++) {
        change_property(mend, node->model, fbx_property_names[property], node->rest[property],
                        factors[property], property == FBX_SCALING_OFFSET ? shift : NULL);
        if (is_one(factors[property]))
            continue;
        mend->rescaled = true;
        if (!multiply_tracks(mend, node, property, factors[property], error))
            return false;
    }
    mention_limits(mend, &mend->import.file, node->model, "Translation", lengths);
    mention_limits(mend, &mend->import.file, node->model, "Rotation", signs);
    mention_limits(mend, &mend->import.file, node->model, "Scaling", scaling);
    return keep_geometry(mend, node, error);
}

void fbx_set_matrix(struct fbx_editor *editor, const struct fbx_element *parent, const char *name,
                    const struct affine *affine)
{
    double numbers[16] = {[15] = 1};
    for (int c = 0; c < 4; c++)
        memcpy(numbers + 4 * c, affine->columns[c], sizeof affine->columns[c]);
    fbx_set_array(editor, parent, name, 'D', numbers, 16);
}

/* The matrix takes the space of `from` to that of `to`; NULL is the world. */
static bool mend_matrix(struct fbx_mend *mend, const struct fbx_element *parent, const char *name,
                        const struct fbx_node *from, const struct fbx_node *to, struct error *error)
{
    const double *left = rescale_of(mend, to)->removed, *right = rescale_of(mend, from)->removed;
    struct affine matrix = {.columns[0][0] = NAN};
    if (is_one(left) && is_one(right))
        return true;
    if (!fbx_read_matrix(mend->editor.tree, parent, name, &matrix, error))
        return false;
    matrix = fbx_between_scales(left, matrix, right);
    if (!isnan(matrix.columns[0][0]))
        fbx_set_matrix(&mend->editor, parent, name, &matrix);
    return true;
}

static const struct fbx_node *node_of(const struct fbx_mend *mend, const struct fbx_object *model)
{
    return model && model->kind == FBX_MODEL ? &mend->import.nodes.list[model->number] : NULL;
}

static bool mend_clusters(struct fbx_mend *mend, const struct fbx_object *skin,
                          const struct fbx_node *shown, struct error *error)
{
    FBX_EACH_SOURCE (link, skin, FBX_CLUSTER) {
        const struct fbx_element *cluster = link->source->element;
        const struct fbx_node *joint = node_of(mend, fbx_source(link->source, FBX_MODEL));
        /* Blender notes where its armature was, which is the node above the bones. */
        const struct fbx_node *armature = joint;
        while (armature && armature->bone)
            armature = armature->parent;
        if (joint &&
            (!mend_matrix(mend, cluster, "TransformLink", joint, NULL, error) ||
             !mend_matrix(mend, cluster, "Transform", shown, joint, error) ||
             !mend_matrix(mend, cluster, "TransformAssociateModel", armature, NULL, error)))
            return fbx_blame_object(link->source, error);
    }
    return true;
}

static bool mend_pose(struct fbx_mend *mend, const struct fbx_object *pose, struct error *error)
{
    struct fbx_file *file = &mend->import.file;
    for (const struct fbx_element *entry = fbx_child(pose->element, "PoseNode"); entry;
         entry = fbx_sibling(entry, "PoseNode")) {
        const struct fbx_node *node =
            node_of(mend, fbx_find(file, fbx_field(&file->tree, entry, "Node")));
        bool local = fbx_field(&file->tree, entry, "Local").integer == 1;
        if (node && !mend_matrix(mend, entry, "Matrix", node, local ? node->parent : NULL, error))
            return fbx_blame_object(pose, error);
    }
    return true;
}

static const struct fbx_node *first_showing(const struct fbx_mend *mend,
                                            const struct fbx_object *geometry)
{
    const struct fbx_link *link = geometry->targets;
    while (link && link->target->kind != FBX_MODEL)
        link = link->next_target;
    return link ? node_of(mend, link->target) : NULL;
}

static void find_idle_bones(struct fbx_mend *mend)
{
    const struct scene *scene = &mend->import.scene;
    g_autofree bool *needed = g_new0(bool, scene->animation->node_count);
    for (guint i = 0; i < scene->joints->len; i++)
        for (int32_t node = (int32_t)g_array_index(scene->joints, struct joint, i).node;
             node >= 0 && !needed[node]; node = scene->animation->nodes[node].parent)
            needed[node] = true;
    for (size_t i = 0; i < mend->import.nodes.count; i++) {
        const struct fbx_node *node = &mend->import.nodes.list[i];
        mend->rescales[i].idle = node->bone && !needed[node->number];
    }
}

bool fbx_mend_scale(struct fbx_mend *mend, struct error *error)
{
    const struct fbx_nodes *nodes = &mend->import.nodes;
    g_autofree double *removed = find_removed(mend);
    mend->rescales = g_new0(struct fbx_rescale, nodes->count);
    find_idle_bones(mend);
    for (const struct fbx_node *node = nodes->list; node < nodes->list + nodes->count; node++)
        if (!mend_model(mend, node, removed + 3 * (size_t)node->number, error))
            return fbx_blame_object(node->model, error);
    bool constrained = false;
    for (guint i = 0; mend->rescaled && i < mend->import.file.objects->len; i++) {
        const struct fbx_object *object = mend->import.file.objects->pdata[i];
        constrained |= object->kind == FBX_CONSTRAINT;
        if (object->kind == FBX_POSE && !mend_pose(mend, object, error))
            return false;
        FBX_EACH_SOURCE (link, object, FBX_SKIN)
            if (!mend_clusters(mend, link->source, first_showing(mend, object), error))
                return false;
    }
    if (constrained)
        mend->warn("the file's constraints are kept as they were, and may expect the old scale");
    return true;
}
