#include "rigging/check/head_bleed.h"

#include "rigging/bind_pose.h"
#include "rigging/blend.h"
#include "rigging/roles.h"
#include "support/quantile.h"

/* A vertex bleeds with this much more weight on the spine than the fade allows, and a skull when
 * this much of its area does. With no neck joint, the spine's last joint does a neck's work, and
 * artists let it reach further. scripts/benchmarks/rig-checks counts what these miss and mistake.
 */
static const double bleed_share = 0.1, bleed_area = 0.002;
static const double bleed_share_without_neck = 0.15, bleed_area_without_neck = 0.05;

static bool choose_joints(const struct rig *rig, const struct joint_role *roles,
                          struct head_choice choice, struct head *head, struct error *error)
{
    head->head = choice.head ? find_joint(rig, choice.head, error)
                             : find_role(rig, roles, ROLE_HEAD, SIDE_CENTRE);
    if (head->head < 0)
        return choice.head
                   ? false
                   : FAIL(error, "no joint has a usual name for a head; give it with --head");
    head->neck = choice.neck ? find_joint(rig, choice.neck, error)
                             : find_role(rig, roles, ROLE_NECK, SIDE_CENTRE);
    if (choice.neck && head->neck < 0)
        return false;
    head->skull = joints_below(rig, head->head);
    head->spine = g_new0(bool, rig->joint_count);
    for (char **label = choice.spine; label && *label; label++) {
        int joint = find_joint(rig, *label, error);
        if (joint < 0)
            return false;
        head->spine[joint] = true;
    }
    if (choice.spine)
        return true;
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        head->spine[joint] = roles[joint].role == ROLE_SPINE || roles[joint].role == ROLE_HIPS;
    for (int joint = head->neck < 0 ? head->head : head->neck;
         (joint = joint_parent_of(rig, joint)) >= 0;)
        head->spine[joint] = true;
    return true;
}

static double joint_height(const struct rig *rig, const struct head *head, size_t joint)
{
    struct affine bind = bind_transform(rig, joint);
    return vector_dot(bind.columns[3], head->up);
}

/* Up is from the spine as a whole towards the head. */
static bool measure_heights(const struct rig *rig, struct head *head, struct error *error)
{
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        head->spine[joint] &= !head->skull[joint] && (int)joint != head->neck;
        double direction[3];
        joint_direction(rig, joint, head->head, direction);
        vector_add_scaled(head->up, head->spine[joint], direction);
    }
    if (vector_normalise(head->up) == 0)
        return FAIL(error, "no joint of a spine stands below the head; give them with --spine");
    snap_to_axis(head->up);
    head->head_height = joint_height(rig, head, head->head);
    /* With no joint for it, the neck is the last quarter of the way from the chest. */
    double chest = -INFINITY;
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        if (head->spine[joint] && joint_height(rig, head, joint) < head->head_height)
            chest = fmax(chest, joint_height(rig, head, joint));
    head->neck_height =
        head->neck < 0 ? (3 * head->head_height + chest) / 4 : joint_height(rig, head, head->neck);
    return (isfinite(head->neck_height) && head->neck_height < head->head_height) ||
           FAIL(error, "the head does not stand above the neck; give both with --head and --neck");
}

/* Above the head joint, and not on an arm or a wing. */
static bool is_at_skull(const struct rig *rig, const struct head *head, size_t vertex)
{
    if (head->heights[vertex] < head->head_height)
        return false;
    double trunk = weight_share(rig, vertex, head->spine) + weight_share(rig, vertex, head->skull);
    return trunk > 0.5;
}

/* A loose part of the mesh. The sums are over its area at the skull. */
struct piece {
    double area, radius, distance, on_head;
    double top;
    bool low;      /* it reaches below the neck */
    bool attached; /* it has some weight on the neck or the head */
};

static void add_to_piece(const struct rig *rig, const struct head *head, const double *origin,
                         size_t vertex, struct piece *piece)
{
    double on_head = weight_share(rig, vertex, head->skull), offset[3];
    piece->low |= head->heights[vertex] < head->neck_height;
    piece->attached |= on_head > 0;
    for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++)
        piece->attached |= rig->influence_joints[i] == head->neck;
    if (!is_at_skull(rig, head, vertex))
        return;
    vector_load(rig->positions + 3 * vertex, offset);
    vector_add_scaled(offset, -1, origin);
    double area = head->areas[vertex], rise = vector_dot(offset, head->up);
    piece->area += area;
    piece->on_head += area * on_head;
    piece->top = fmax(piece->top, rise);
    piece->distance += area * vector_length(offset);
    vector_add_scaled(offset, -rise, head->up);
    piece->radius += area * vector_length(offset);
}

static bool may_be_head(const struct piece *piece)
{
    return piece->area > 0 && (piece->attached || !piece->low);
}

/* Of the large pieces that reach well up the skull, the innermost: a hood or a helmet lies around
 * it. NULL if there is none. */
static const struct piece *find_skin(const struct piece *pieces, size_t count)
{
    const struct piece *largest = NULL;
    for (const struct piece *piece = pieces; piece < pieces + count; piece++)
        if (may_be_head(piece) && (!largest || piece->area > largest->area))
            largest = piece;
    const struct piece *skin = largest;
    for (const struct piece *piece = pieces; largest && piece < pieces + count; piece++)
        if (may_be_head(piece) && piece->area > largest->area / 4 &&
            piece->top > largest->top / 2 &&
            piece->distance / piece->area < skin->distance / skin->area)
            skin = piece;
    return skin;
}

/* Long hair reaches below the neck and still goes with the head. A hood, a collar or a sword on the
 * back stays low, or follows the head much less than the skin does. */
static bool is_carried(const struct piece *piece, const struct piece *skin)
{
    return piece == skin || !piece->low ||
           (may_be_head(piece) && piece->top > skin->top / 2 &&
            piece->on_head / piece->area >= 0.5 * skin->on_head / skin->area);
}

static void measure_vertices(const struct rig *rig, const struct twins *twins, struct head *head)
{
    head->heights = g_new(double, rig->vertex_count);
    head->areas = g_new(double, rig->vertex_count);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        double position[3];
        vector_load(rig->positions + 3 * (size_t)first_twin(twins, vertex), position);
        head->heights[vertex] = vector_dot(position, head->up);
        head->areas[vertex] = !rig->triangle_count;
    }
    for (const uint32_t *corners = rig->triangles;
         corners < rig->triangles + 3 * rig->triangle_count; corners += 3) {
        double sides[2][3], normal[3];
        for (int k = 0; k < 6; k++)
            sides[k / 3][k % 3] = (double)rig->positions[3 * (size_t)corners[1 + k / 3] + k % 3] -
                                  rig->positions[3 * (size_t)corners[0] + k % 3];
        vector_cross(sides[0], sides[1], normal);
        for (int k = 0; k < 3; k++)
            head->areas[corners[k]] += vector_length(normal);
    }
}

static void find_carried(const struct rig *rig, const struct twins *twins, struct head *head)
{
    g_autofree uint32_t *numbers = number_pieces(rig, twins);
    g_autofree struct piece *pieces = g_new0(struct piece, rig->vertex_count + 1);
    struct affine bind = bind_transform(rig, head->head);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        /* Without triangles there are two pieces: what the head moves at all, and the rest. */
        if (!rig->triangle_count)
            numbers[vertex] = weight_share(rig, vertex, head->skull) > 0;
        add_to_piece(rig, head, bind.columns[3], vertex, &pieces[numbers[vertex]]);
    }
    const struct piece *skin = find_skin(pieces, rig->vertex_count + 1);
    head->carried = g_new0(bool, rig->vertex_count);
    if (!skin)
        return;
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++)
        head->carried[vertex] = is_carried(&pieces[numbers[vertex]], skin);
    /* A blend is about as wide as the body is thick. On a human it ends within the neck; on a beast
     * with a short neck, or none, it runs on into the head, up to halfway. */
    double halfway = head->head_height + skin->top / 2;
    head->fade_to = head->neck < 0 ? halfway
                                   : CLAMP(head->neck_height + skin->radius / skin->area,
                                           head->head_height, halfway);
}

bool head_find(const struct rig *rig, const struct twins *twins, struct head_choice choice,
               struct head *head, struct error *error)
{
    *head = (struct head){0};
    g_autofree struct joint_role *roles = joint_roles(rig);
    if (!choose_joints(rig, roles, choice, head, error) || !measure_heights(rig, head, error)) {
        head_free(head);
        return false;
    }
    measure_vertices(rig, twins, head);
    find_carried(rig, twins, head);
    return true;
}

void head_free(struct head *head)
{
    g_free(head->spine);
    g_free(head->skull);
    g_free(head->heights);
    g_free(head->areas);
    g_free(head->carried);
    *head = (struct head){0};
}

static void offset_from(const struct rig *rig, const struct affine *joint, size_t vertex,
                        double offset[3])
{
    vector_load(rig->positions + 3 * vertex, offset);
    vector_add_scaled(offset, -1, joint->columns[3]);
}

/* A beast's skull lies ahead of its joint, and what is as high behind it is the nape. Gives that
 * direction, or zero for a skull that stands within 45 degrees of upright. */
static void find_snout(const struct rig *rig, const struct head *head, const struct affine *joint,
                       double snout[3])
{
    double centre[3] = {0}, offset[3];
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        if (!head->carried[vertex] || !is_at_skull(rig, head, vertex))
            continue;
        offset_from(rig, joint, vertex, offset);
        vector_add_scaled(centre, head->areas[vertex] * weight_share(rig, vertex, head->skull),
                          offset);
    }
    vector_normalise(centre);
    for (int k = 0; k < 3; k++)
        snout[k] = vector_dot(centre, head->up) < G_SQRT2 / 2 ? centre[k] : 0;
}

struct head_bleed find_head_bleed(const struct rig *rig, const struct head *head)
{
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(double));
    struct head_bleed bleed = {0};
    struct affine joint = bind_transform(rig, head->head);
    double area = 0, bleeding = 0, snout[3], offset[3];
    find_snout(rig, head, &joint, snout);
    for (uint32_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        offset_from(rig, &joint, vertex, offset);
        if (!head->carried[vertex] || !is_at_skull(rig, head, vertex) ||
            vector_dot(offset, snout) < 0)
            continue;
        double share = weight_share(rig, vertex, head->spine);
        double allowed = 1 - ramp(head->neck_height, head->fade_to, head->heights[vertex]);
        area += head->areas[vertex];
        if (allowed == 0)
            g_array_append_val(shares, share);
        if (share <= allowed + (head->neck < 0 ? bleed_share_without_neck : bleed_share))
            continue;
        bleeding += head->areas[vertex];
        bleed.vertices++;
        if (share > bleed.worst_share)
            bleed = (struct head_bleed){bleed.vertices, vertex, share, 0};
    }
    bleed.usual_share = shares->len ? quantile((double *)shares->data, shares->len, 0.5) : 0;
    return bleeding > area * (head->neck < 0 ? bleed_area_without_neck : bleed_area)
               ? bleed
               : (struct head_bleed){0};
}
