/* Each node gets a constant diagonal matrix C. Its global transform G becomes G / C in every pose
 * and its inverse bind B becomes C B, so that G B stays as it was. Its local transform L becomes P
 * L / C, where P is its parent's C. That is again a translation, a rotation and a scale if P is
 * uniform but for its signs, or if the node never turns. */
#include "rigging/bind_pose.h"
#include "rigging/check/scale.h"
#include "rigging/repair/repair.h"

#include <glib.h>
#include <string.h>

/* A node of the animation or, where the rig has none, a joint. */
struct link {
    int parent; /* an earlier link, or -1 */
    int joint;  /* or -1 */
    bool keyed, turns;
    bool above_joint;
    bool must_be_uniform; /* its C */
    bool left;            /* with scale that is not uniform */
    double local[3];      /* its signed scale at rest */
    double factor[3];     /* C */
};

static const struct link world = {.factor = {1, 1, 1}};

static struct affine diagonal_matrix(const double factor[3], bool inverse)
{
    struct affine matrix = {0};
    for (int k = 0; k < 3; k++)
        matrix.columns[k][k] = inverse ? 1 / factor[k] : factor[k];
    return matrix;
}

/* left x matrix / right */
static void scale_matrix(float *matrix, const double left[3], const double right[3])
{
    struct affine before = diagonal_matrix(left, false), after = diagonal_matrix(right, true);
    struct affine scaled = affine_load(matrix);
    scaled = affine_multiply(&before, &scaled);
    scaled = affine_multiply(&scaled, &after);
    affine_store(&scaled, matrix);
}

static bool is_turned(const float *quaternion)
{
    return quaternion[0] != 0 || quaternion[1] != 0 || quaternion[2] != 0;
}

static double product(const double factor[3])
{
    return factor[0] * factor[1] * factor[2];
}

static bool is_one(const double factor[3])
{
    return factor[0] == 1 && factor[1] == 1 && factor[2] == 1;
}

static struct link *link_nodes(const struct animation *animation)
{
    struct link *links = g_new0(struct link, animation->node_count);
    for (size_t i = 0; i < animation->node_count; i++) {
        const struct node *node = &animation->nodes[i];
        struct affine matrix = affine_load(node->matrix);
        links[i] =
            (struct link){.parent = node->parent, .joint = -1, .turns = is_turned(node->rotation)};
        for (int k = 0; k < 3; k++)
            links[i].local[k] = node->scale[k] * vector_length(matrix.columns[k]);
        links[i].local[0] *= copysign(1, affine_determinant(&matrix));
        for (int k = 0; k < 12; k++)
            links[i].turns |= k % 5 && node->matrix[k] != 0;
    }
    for (size_t joint = animation->joint_count; joint-- > 0;)
        links[animation->joint_nodes[joint]].joint = (int)joint;
    for (const struct clip *clip = animation->clips;
         clip < animation->clips + animation->clip_count; clip++) {
        for (size_t c = 0; c < clip->channel_count; c++) {
            const struct channel *channel = &clip->channels[c];
            links[channel->node].keyed = true;
            for (size_t i = 0;
                 channel->path == CHANNEL_ROTATION && i < channel_value_count(channel); i += 4)
                links[channel->node].turns |= is_turned(channel->values + i);
        }
    }
    return links;
}

/* With no clips to say otherwise, any joint may turn. */
static struct link *link_joints(const struct rig *rig, uint32_t *joint_links)
{
    struct link *links = g_new0(struct link, rig->joint_count);
    g_autofree uint32_t *order = joints_from_root(rig);
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        int parent = joint_parent_of(rig, order[i]);
        joint_links[order[i]] = i;
        links[i] = (struct link){.parent = parent < 0 ? -1 : (int)joint_links[parent],
                                 .joint = (int)order[i],
                                 .turns = true,
                                 .local = {1, 1, 1}};
    }
    return links;
}

static bool is_sheared(struct affine transform)
{
    for (int k = 0; k < 3; k++)
        vector_normalise(transform.columns[k]);
    for (int k = 0; k < 3; k++)
        if (fabs(vector_dot(transform.columns[k], transform.columns[(k + 1) % 3])) >
            SCALE_TOLERANCE)
            return true;
    return false;
}

static bool is_uneven(const double factor[3])
{
    struct affine matrix = diagonal_matrix(factor, false);
    return measure_scale(&matrix, 1).kind == SCALE_NON_UNIFORM;
}

/* A C that is not uniform is exact only above nodes that never turn, and helps only if they can be
 * rid of it too. A node that undoes its parent's scale, as for Maya's compensation, can. */
static void limit_links(const struct rig *rig, struct link *links, size_t count)
{
    for (struct link *link = links + count; link-- > links;) {
        bool stuck = link->must_be_uniform && link->above_joint && !is_uneven(link->local);
        if (link->joint >= 0) {
            struct affine bind = bind_transform(rig, link->joint);
            link->must_be_uniform |= is_sheared(bind);
            stuck = link->must_be_uniform && measure_scale(&bind, 1).kind == SCALE_NON_UNIFORM;
        }
        if (link->parent >= 0) {
            links[link->parent].must_be_uniform |= link->turns || stuck;
            links[link->parent].above_joint |= link->above_joint || link->joint >= 0;
        }
    }
}

/* The size of a joint's C, which starts as its parent's. `kept` stays in the bind pose. */
static void size_joint(const struct rig *rig, struct link *link, double kept)
{
    struct affine bind = bind_transform(rig, link->joint);
    struct joint_scale scale = joint_scale(rig, link->joint, kept);
    if (scale.global.kind == SCALE_COLLAPSED)
        return;
    bool uniform = scale.global.kind != SCALE_NON_UNIFORM;
    link->left = !uniform && link->must_be_uniform;
    for (int k = 0; k < 3; k++) {
        double size = fabs(link->factor[k]);
        if (uniform)
            size = (scale.global.least + scale.global.most) / 2;
        else if (!link->left)
            size = vector_length(bind.columns[k]) / kept;
        else if (scale.local.kind != SCALE_NON_UNIFORM)
            size *= scale.local.most;
        link->factor[k] = copysign(fabs(size - 1) <= SCALE_TOLERANCE ? 1 : size, link->factor[k]);
    }
    if (product(link->factor) * affine_determinant(&bind) < 0)
        link->factor[0] = -link->factor[0];
}

/* A node above a joint, such as an armature in centimetres, loses its own uniform scale. */
static void size_node(struct link *link)
{
    struct affine local = diagonal_matrix(link->local, false);
    struct scale scale = measure_scale(&local, 1);
    for (int k = 0; k < 3 && (scale.kind == SCALE_UNIFORM || scale.kind == SCALE_MIRRORED); k++)
        link->factor[k] *= scale.most;
}

/* Unless `nodes_agree` with the inverse binds on the unit scale, as they do not for a quantised
 * mesh, removing it would only move it into the nodes. */
static void choose_factors(const struct rig *rig, struct link *links, size_t count,
                           bool nodes_agree)
{
    double kept = nodes_agree ? 1 : unit_scale(rig);
    for (struct link *link = links; link < links + count; link++) {
        const struct link *parent = link->parent < 0 ? &world : &links[link->parent];
        /* Whatever else hangs from the skeleton keeps its global transform. */
        bool in_skeleton = link->joint >= 0 || link->above_joint;
        memcpy(link->factor, in_skeleton ? parent->factor : world.factor, sizeof link->factor);
        link->left = parent->left;
        link->must_be_uniform |= parent->left;
        if (link->joint < 0 && link->must_be_uniform && is_uneven(link->factor)) {
            double size = cbrt(fabs(product(link->factor) * product(link->local)));
            for (int k = 0; k < 3; k++)
                link->factor[k] = copysign(size > 0 ? size : 1, link->factor[k]);
        }
        if (link->joint < 0 && !(link->above_joint && nodes_agree))
            continue;
        for (int k = 0; k < 3 && product(link->local) < 0; k++)
            link->factor[k] *= copysign(1, link->local[k]);
        if (link->joint >= 0)
            size_joint(rig, link, kept);
        else
            size_node(link);
    }
}

/* One value of a node's translation, rotation or scale. It is linear, so it suits tangents too. */
static void convert(float *value, enum channel_path path, const double parent[3],
                    const double own[3])
{
    double handedness = copysign(1, product(parent));
    for (int k = 0; k < 3; k++)
        value[k] =
            (float)(value[k] * (path == CHANNEL_TRANSLATION ? parent[k]
                                : path == CHANNEL_SCALE     ? parent[k] / own[k]
                                                            : handedness * copysign(1, parent[k])));
}

static const double *parent_factor(const struct link *links, size_t link)
{
    return links[link].parent < 0 ? world.factor : links[links[link].parent].factor;
}

static void convert_animation(struct animation *animation, const struct link *links)
{
    for (size_t i = 0; i < animation->node_count; i++) {
        struct node *node = &animation->nodes[i], plain = node_identity(node->parent);
        const double *parent = parent_factor(links, i), *own = links[i].factor;
        if (is_one(parent) && is_one(own))
            continue;
        bool has_matrix = false, has_parts = links[i].keyed || is_turned(node->rotation);
        for (int k = 0; k < 16; k++)
            has_matrix |= node->matrix[k] != plain.matrix[k];
        for (int k = 0; k < 3; k++)
            has_parts |= node->translation[k] != 0 || node->scale[k] != 1;
        if (has_matrix)
            scale_matrix(node->matrix, parent, has_parts ? parent : own);
        if (has_matrix && !has_parts)
            continue;
        convert(node->translation, CHANNEL_TRANSLATION, parent, own);
        convert(node->rotation, CHANNEL_ROTATION, parent, own);
        convert(node->scale, CHANNEL_SCALE, parent, own);
    }
    for (struct clip *clip = animation->clips; clip < animation->clips + animation->clip_count;
         clip++) {
        for (size_t c = 0; c < clip->channel_count; c++) {
            struct channel *channel = &clip->channels[c];
            for (size_t i = 0; i < channel_value_count(channel); i += channel_width(channel))
                convert(channel->values + i, channel->path, parent_factor(links, channel->node),
                        links[channel->node].factor);
        }
    }
}

static bool has_scale(const struct rig *rig)
{
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        if (joint_scale(rig, joint, 1).kind != SCALE_NONE)
            return true;
    return false;
}

bool remove_scale(struct rig *rig, struct error *error)
{
    struct rig view;
    G_GNUC_UNUSED g_autofree float *inverse_binds = without_mesh_scale(rig, &view);
    if (!has_scale(&view))
        return true;
    struct animation *animation = rig->animation;
    double placed = 1;
    if (animation) {
        g_autofree float *rest = g_new(float, 16 * rig->joint_count);
        if (!animation_sample(animation, NULL, 0, rest, error))
            return false;
        struct affine placement = rest_placement(&view, rest);
        placed = measure_scale(&placement, 1).most;
    }
    g_autofree uint32_t *own_links = g_new0(uint32_t, rig->joint_count);
    g_autofree struct link *links = animation ? link_nodes(animation) : link_joints(rig, own_links);
    const uint32_t *joint_links = animation ? animation->joint_nodes : own_links;
    size_t count = animation ? animation->node_count : rig->joint_count;
    limit_links(&view, links, count);
    choose_factors(&view, links, count, fabs(placed - 1) <= SCALE_TOLERANCE);

    if (animation)
        convert_animation(animation, links);
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        const double *factor = links[joint_links[joint]].factor;
        if (is_one(factor))
            continue;
        scale_matrix(rig->inverse_binds + 16 * joint, factor, world.factor);
        scale_matrix(rig->pose + 16 * joint, world.factor, factor);
    }
    return true;
}
