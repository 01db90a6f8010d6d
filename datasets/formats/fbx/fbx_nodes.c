#include "datasets/formats/fbx/fbx_nodes.h"

/* A scale that is divided by is kept this far from zero. */
#define LEAST_SCALE 1e-6
#define UNIFORM_TOLERANCE 1e-5

const char *const fbx_property_names[FBX_PROPERTY_COUNT] = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};

static void property_at(const struct fbx_node *node, enum fbx_property property, double time,
                        double value[3])
{
    memcpy(value, node->rest[property], sizeof node->rest[property]);
    if (node->tracks[property])
        fbx_track_apply(node->tracks[property],
                        property == FBX_ROTATION  ? node->order
                        : property == FBX_SCALING ? FBX_SCALE_FACTORS
                                                  : FBX_PLAIN_NUMBERS,
                        time, value);
}

static struct fbx_rotation rotation_of(const struct fbx_node *node, enum fbx_property property,
                                       double time)
{
    if (property != FBX_ROTATION && !node->tracks[property])
        return property == FBX_PRE_ROTATION ? node->pre : node->post;
    double degrees[3];
    property_at(node, property, time, degrees);
    return fbx_rotation_from_euler(degrees, property == FBX_ROTATION ? node->order : FBX_ORDER_XYZ);
}

static struct fbx_rotation rotation_at(const struct fbx_node *node, double time)
{
    struct fbx_rotation own = rotation_of(node, FBX_ROTATION, time);
    if (!node->oriented)
        return own;
    return fbx_rotation_multiply(
        fbx_rotation_multiply(rotation_of(node, FBX_PRE_ROTATION, time), own),
        fbx_rotation_inverse(rotation_of(node, FBX_POST_ROTATION, time)));
}

static double away_from_zero(double scale)
{
    return fabs(scale) < LEAST_SCALE ? LEAST_SCALE : scale;
}

static void own_scale_at(const struct fbx_node *node, double time, double scale[3])
{
    property_at(node, FBX_SCALING, time, scale);
    for (int k = 0; k < 3 && node->has_special_child; k++)
        scale[k] = away_from_zero(scale[k]);
}

static void whole_scale_at(const struct fbx_node *node, double time, double scale[3])
{
    own_scale_at(node, time, scale);
    while ((node = node->scale_source)) {
        double factor[3];
        own_scale_at(node, time, factor);
        for (int k = 0; k < 3; k++)
            scale[k] *= factor[k];
    }
}

static bool has_pivots(const struct fbx_node *node)
{
    for (int property = FBX_ROTATION_OFFSET; property <= FBX_SCALING_PIVOT; property++)
        if (node->tracks[property] || vector_dot(node->rest[property], node->rest[property]) != 0)
            return true;
    return false;
}

static void translation_at(const struct fbx_node *node, double time, double translation[3])
{
    property_at(node, FBX_TRANSLATION, time, translation);
    if (!has_pivots(node))
        return;
    double at[FBX_PROPERTY_COUNT][3], origin[3];
    property_at(node, FBX_SCALING, time, at[FBX_SCALING]);
    for (enum fbx_property property = FBX_ROTATION_OFFSET; property <= FBX_SCALING_PIVOT;
         property++)
        property_at(node, property, time, at[property]);
    for (int k = 0; k < 3; k++) {
        origin[k] = (1 - at[FBX_SCALING][k]) * at[FBX_SCALING_PIVOT][k] +
                    at[FBX_SCALING_OFFSET][k] - at[FBX_ROTATION_PIVOT][k];
        translation[k] += at[FBX_ROTATION_OFFSET][k] + at[FBX_ROTATION_PIVOT][k];
    }
    struct affine turn = fbx_compose(translation, rotation_at(node, time), (double[]){1, 1, 1});
    affine_apply(&turn, origin, 1, translation);
}

void fbx_node_sample(void *part, double time, double value[4])
{
    const struct fbx_part_of *of = part;
    const struct fbx_node *node = of->node;
    if (of->path == CHANNEL_ROTATION) {
        memcpy(value, rotation_at(node, time).q, 4 * sizeof *value);
        return;
    }
    bool helped = fbx_has_helper(node);
    double above[3] = {1, 1, 1};
    if (of->path == CHANNEL_TRANSLATION) {
        translation_at(node, time, value);
        if (helped)
            whole_scale_at(node->parent, time, above);
        for (int k = 0; k < 3; k++)
            value[k] *= above[k];
        return;
    }
    if (helped && of->helper) {
        whole_scale_at(node->parent, time, above);
        value[0] = value[1] = value[2] = 1;
    } else {
        (helped ? whole_scale_at : own_scale_at)(node, time, value);
        if (!helped && node->parent && node->inheritance == FBX_SCALE_COMPENSATED)
            own_scale_at(node->parent, time, above);
    }
    for (int k = 0; k < 3; k++)
        value[k] /= above[k];
}

static size_t add_tracks(const struct fbx_node *node, int first, int last, GPtrArray *tracks)
{
    size_t cost = 0;
    for (int property = first; property <= last; property++) {
        const GArray *track = node->tracks[property];
        if (track)
            g_ptr_array_add(tracks, (void *)track);
        cost += track ? track->len : 1;
    }
    return cost;
}

static size_t add_scale_tracks(const struct fbx_node *node, bool whole, GPtrArray *tracks)
{
    size_t cost = 0;
    for (; node; node = whole ? node->scale_source : NULL)
        cost += add_tracks(node, FBX_SCALING, FBX_SCALING, tracks);
    return cost;
}

size_t fbx_node_tracks(struct fbx_part_of part, GPtrArray *tracks)
{
    const struct fbx_node *node = part.node;
    bool helped = fbx_has_helper(node);
    if (part.path == CHANNEL_ROTATION)
        return add_tracks(node, FBX_ROTATION, FBX_ROTATION, tracks) +
               (node->oriented ? add_tracks(node, FBX_PRE_ROTATION, FBX_POST_ROTATION, tracks) : 0);
    if (part.path == CHANNEL_TRANSLATION)
        return add_tracks(node, 0, has_pivots(node) ? FBX_SCALING_PIVOT : 0, tracks) +
               add_scale_tracks(helped ? node->parent : NULL, true, tracks);
    if (helped)
        return add_scale_tracks(part.helper ? node->parent : node, true, tracks);
    bool compensated = node->inheritance == FBX_SCALE_COMPENSATED;
    return add_scale_tracks(node, false, tracks) +
           add_scale_tracks(compensated ? node->parent : NULL, false, tracks);
}

bool fbx_nodes_choose(struct fbx_nodes *nodes, struct fbx_tree *tree, const struct fbx_take *take,
                      struct error *error)
{
    for (struct fbx_node *node = nodes->list; node < nodes->list + nodes->count; node++)
        for (int property = 0; property < FBX_PROPERTY_COUNT; property++)
            node->tracks[property] =
                take ? fbx_take_track(take, node->model->element, fbx_property_names[property])
                     : NULL;
    return fbx_spend(tree, FBX_PROPERTY_COUNT * nodes->count, error);
}

static struct affine read_geometric(struct fbx_file *file, struct fbx_object *model)
{
    double translation[3] = {0}, degrees[3] = {0}, scale[3] = {1, 1, 1};
    fbx_numbers(file, model, "GeometricTranslation", 3, translation);
    fbx_numbers(file, model, "GeometricRotation", 3, degrees);
    fbx_numbers(file, model, "GeometricScaling", 3, scale);
    return fbx_compose(translation, fbx_rotation_from_euler(degrees, FBX_ORDER_XYZ), scale);
}

static struct fbx_node read_node(struct fbx_file *file, struct fbx_object *model,
                                 struct fbx_node *parent)
{
    struct fbx_node node = {model, parent, .inheritance = FBX_ORDINARY,
                            .rest[FBX_SCALING] = {1, 1, 1},
                            .geometric = read_geometric(file, model)};
    for (int property = 0; property < FBX_PROPERTY_COUNT; property++)
        fbx_numbers(file, model, fbx_property_names[property], 3, node.rest[property]);
    struct fbx_value type =
        fbx_value_at(&file->tree, model->element, file->tree.version < 7000 ? 1 : 2);
    node.bone = fbx_says(type, "LimbNode") || fbx_says(type, "Limb") || fbx_says(type, "Root");
    node.in_skeleton = node.bone || (parent && parent->in_skeleton);
    node.oriented = fbx_number(file, model, "RotationActive", 1) != 0 &&
                    fbx_number(file, model, "RotationSpaceForLimitOnly", 0) == 0;
    double order = fbx_number(file, model, "RotationOrder", FBX_ORDER_XYZ);
    node.order =
        node.oriented && order >= 0 && order < FBX_ORDER_COUNT ? (int)order : FBX_ORDER_XYZ;
    node.pre = fbx_rotation_from_euler(node.rest[FBX_PRE_ROTATION], FBX_ORDER_XYZ);
    node.post = fbx_rotation_from_euler(node.rest[FBX_POST_ROTATION], FBX_ORDER_XYZ);
    double inheritance = fbx_number(file, model, "InheritType", FBX_ORDINARY);
    if (parent &&
        (inheritance == FBX_SCALE_AFTER_ROTATION || inheritance == FBX_SCALE_COMPENSATED)) {
        node.inheritance = (enum fbx_inheritance)inheritance;
        node.scale_source = inheritance == FBX_SCALE_COMPENSATED ? parent->scale_source : parent;
        parent->has_special_child = true;
    }
    return node;
}

static struct fbx_object *parent_of(const struct fbx_object *model)
{
    for (const struct fbx_link *link = model->targets; link; link = link->next_target)
        if (link->target->kind == FBX_MODEL && !link->property)
            return link->target;
    return NULL;
}

static bool list_nodes(struct fbx_nodes *nodes, struct fbx_file *file, struct error *error)
{
    enum { ON_THE_WAY = -2 };
    g_autoptr(GPtrArray) way = g_ptr_array_new();
    for (guint i = 0; i < file->objects->len; i++) {
        struct fbx_object *model = file->objects->pdata[i];
        if (model->kind != FBX_MODEL)
            continue;
        for (; model && model->number == -1; model = parent_of(model)) {
            model->number = ON_THE_WAY;
            g_ptr_array_add(way, model);
        }
        if (model && model->number == ON_THE_WAY)
            return FAIL(error, "it is its own ancestor") || fbx_blame_object(model, error);
        while (way->len) {
            struct fbx_node *parent = model ? &nodes->list[model->number] : NULL;
            model = g_ptr_array_steal_index(way, way->len - 1);
            model->number = (int32_t)nodes->count;
            nodes->list[nodes->count++] = read_node(file, model, parent);
        }
    }
    return true;
}

static bool is_uneven_at(const struct fbx_node *node, double time)
{
    double scale[3];
    own_scale_at(node, time, scale);
    return fabs(scale[1] - scale[0]) + fabs(scale[2] - scale[0]) >
           UNIFORM_TOLERANCE * fabs(scale[0]);
}

/* Curves that agree at their keys and at two times between each pair agree throughout. */
static bool find_uneven(struct fbx_node *node, struct fbx_tree *tree, const struct fbx_take *take,
                        struct error *error)
{
    const GArray *track = node->tracks[FBX_SCALING];
    struct fbx_corners corners = fbx_corners_start(take);
    g_autoptr(GArray) owned = corners.times;
    if (!fbx_corners_add(&corners, tree, track, error) ||
        !fbx_spend(tree, (size_t)owned->len * track->len, error))
        return false;
    const double *times = (const double *)owned->data;
    for (guint i = 0; i < owned->len && !node->uneven; i++)
        for (int third = 0; third < (i ? 3 : 1); third++)
            node->uneven |= is_uneven_at(node, times[i] - (times[i] - times[i - !!i]) * third / 3);
    return true;
}

bool fbx_nodes_read(struct fbx_nodes *nodes, struct fbx_file *file, const struct fbx_takes *takes,
                    struct error *error)
{
    size_t models = 0;
    for (guint i = 0; i < file->objects->len; i++)
        models += ((struct fbx_object *)file->objects->pdata[i])->kind == FBX_MODEL;
    *nodes = (struct fbx_nodes){0};
    if (!fbx_spend(&file->tree, models * sizeof *nodes->list, error))
        return false;
    nodes->list = g_new(struct fbx_node, models + 1);
    if (!list_nodes(nodes, file, error))
        return false;
    struct fbx_node *end = nodes->list + nodes->count;
    for (guint i = 0; i < takes->list->len; i++) {
        const struct fbx_take *take = &g_array_index(takes->list, struct fbx_take, i);
        if (!fbx_nodes_choose(nodes, &file->tree, take, error))
            return false;
        for (struct fbx_node *node = nodes->list; node < end; node++)
            if (node->has_special_child && node->tracks[FBX_SCALING] &&
                !find_uneven(node, &file->tree, take, error))
                return false;
    }
    if (!fbx_nodes_choose(nodes, &file->tree, NULL, error))
        return false;
    uint32_t number = 0;
    for (struct fbx_node *node = nodes->list; node < end; node++) {
        node->uneven |= is_uneven_at(node, 0) || (node->scale_source && node->scale_source->uneven);
        number += fbx_has_helper(node);
        node->number = number++;
    }
    return true;
}
