#include "rigging/check/head_bleed.h"

#include "rigging/bind_pose.h"
#include "rigging/blend.h"
#include "rigging/roles.h"

static const double bleed_share = 0.1;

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

bool head_find(const struct rig *rig, struct head_choice choice, struct head *head,
               struct error *error)
{
    *head = (struct head){0};
    g_autofree struct joint_role *roles = joint_roles(rig);
    bool ok = choose_joints(rig, roles, choice, head, error) && measure_heights(rig, head, error);
    if (!ok)
        head_free(head);
    return ok;
}

void head_free(struct head *head)
{
    g_free(head->spine);
    g_free(head->skull);
    *head = (struct head){0};
}

/* 0 at the neck joint and 1 at the head joint. Twins get the very same. */
double vertex_height(const struct rig *rig, const struct twins *twins, const struct head *head,
                     size_t vertex)
{
    double position[3];
    vector_load(rig->positions + 3 * (size_t)first_twin(twins, vertex), position);
    return (vector_dot(position, head->up) - head->neck_height) /
           (head->head_height - head->neck_height);
}

/* By vertex. A loose part that reaches below the neck and has no weight on the head, such as a tall
 * collar or a sword on the back, is meant to stay with the chest. Without triangles, any vertex may
 * belong to one. */
bool *find_head_candidates(const struct rig *rig, const struct twins *twins,
                           const struct head *head)
{
    g_autofree uint32_t *pieces = number_pieces(rig, twins);
    g_autofree bool *low = g_new0(bool, rig->vertex_count);
    g_autofree bool *attached = g_new0(bool, rig->vertex_count);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        low[pieces[vertex]] |= vertex_height(rig, twins, head, vertex) < 0;
        attached[pieces[vertex]] |= weight_share(rig, vertex, head->skull) > 0;
        for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++)
            attached[pieces[vertex]] |= rig->influence_joints[i] == head->neck;
    }
    bool *candidates = g_new0(bool, rig->vertex_count);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++)
        candidates[vertex] =
            attached[pieces[vertex]] || (rig->triangle_count && !low[pieces[vertex]]);
    return candidates;
}

struct head_bleed find_head_bleed(const struct rig *rig, const struct twins *twins,
                                  const struct head *head)
{
    g_autofree bool *candidates = find_head_candidates(rig, twins, head);
    /* With no neck joint between them, the chest's weight rightly fades out past the head joint. */
    double skull_height = head->neck < 0 ? 2 : 1;
    struct head_bleed bleed = {0};
    for (uint32_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        double share = weight_share(rig, vertex, head->spine);
        if (share <= bleed_share || !candidates[vertex] ||
            vertex_height(rig, twins, head, vertex) < skull_height)
            continue;
        bleed.vertices++;
        if (share > bleed.worst_share)
            bleed = (struct head_bleed){bleed.vertices, vertex, share};
    }
    return bleed;
}
