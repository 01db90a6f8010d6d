#include "rigging/weights/shape/bones.h"

#include "rigging/bind_pose.h"

/* Joints closer than this, in diagonals, are in one place. */
static const float same_place = 1e-5f;

vec3s bone_closest(const struct bone *bone, vec3s point)
{
    vec3s best = segment_closest(bone->segments[0], point);
    for (size_t s = 1; s < bone->segment_count; s++) {
        vec3s other = segment_closest(bone->segments[s], point);
        if (glms_vec3_distance2(point, other) < glms_vec3_distance2(point, best))
            best = other;
    }
    return best;
}

size_t nearest_bone(const struct bones *bones, vec3s point)
{
    size_t best = 0;
    float least = INFINITY;
    for (size_t b = 0; b < bones->count; b++) {
        float distance = bone_distance(&bones->list[b], point);
        if (distance < least - same_place) {
            least = distance;
            best = b;
        }
    }
    return best;
}

static bool place_joints(struct bones *bones, const struct rig *rig, const struct surface *surface,
                         struct error *error)
{
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        struct affine bind = bind_transform(rig, joint);
        vec3s position = surface_point(surface, bind.columns[3]);
        if (!(glms_vec3_norm(position) < 1e6f))
            return FAIL(
                error, "joint %zu has no place near the mesh: is its inverse bind matrix singular?",
                joint);
        bones->positions[joint] = position;
        bones->parents[joint] = joint_parent_of(rig, joint);
    }
    return true;
}

static void add_segment(struct bone *bone, vec3s from, vec3s to)
{
    bone->segments = g_renew(struct segment, bone->segments, bone->segment_count + 1);
    bone->segments[bone->segment_count++] = (struct segment){from, to};
}

/* The way that the skeleton was heading when it reached the joint; zero for a root. */
static vec3s heading(const struct bones *bones, uint32_t joint)
{
    for (int32_t up = bones->parents[joint]; up >= 0; up = bones->parents[up]) {
        vec3s step = glms_vec3_sub(bones->positions[joint], bones->positions[up]);
        if (glms_vec3_norm(step) > same_place)
            return glms_vec3_normalize(step);
    }
    return glms_vec3_zero();
}

/* Files give no end for a leaf. It is aimed at the skin that lies ahead of the joint and nearer to
 * it than to any other bone. */
static vec3s leaf_tip(const struct bones *bones, const struct surface *surface, uint32_t joint)
{
    vec3s start = bones->positions[joint], ahead = heading(bones, joint);
    double sum[3] = {0}, total = 1e-12;
    size_t rival = 0; /* the bone that was last nearer is likely to be so again */
    for (size_t v = 0; v < surface->vertex_count; v++) {
        vec3s point = surface->positions[v], offset = glms_vec3_sub(point, start);
        float reach = glms_vec3_dot(offset, ahead), distance = glms_vec3_norm(offset), lead = 1;
        for (size_t tried = 0; reach > 0 && lead > 0 && tried < bones->count; tried++) {
            float ratio = bone_distance(&bones->list[rival], point) / distance;
            lead = MIN(lead, 1 - 20 * (1 - ratio));
            if (lead > 0)
                rival = (rival + 1) % bones->count;
        }
        if (reach <= 0 || lead <= 0)
            continue;
        double weight = surface->areas[v] * reach * lead;
        for (int k = 0; k < 3; k++)
            sum[k] += weight * offset.raw[k];
        total += weight;
    }
    /* Weighted by reach, the centre of a capped tube is about three quarters along it. */
    for (int k = 0; k < 3; k++)
        start.raw[k] += (float)(1.2 * sum[k] / total);
    return start;
}

/* Makes the list: the joints that are `used`, with segments to all joints but those `cut` off. */
static void connect_bones(struct bones *bones, const struct surface *surface, const bool *used,
                          const bool *cut)
{
    for (size_t i = 0; i < bones->joint_count; i++) {
        uint32_t joint = bones->order[i];
        int32_t parent = bones->parents[joint];
        bones->owners[joint] = parent < 0 ? -1 : bones->owners[parent];
        if (used[joint]) {
            bones->owners[joint] = (int32_t)bones->count;
            bones->list[bones->count++] = (struct bone){.joint = joint};
        }
    }
    for (size_t joint = 0; joint < bones->joint_count; joint++) {
        int32_t parent = bones->parents[joint];
        if (parent >= 0 && bones->owners[parent] >= 0 && !(cut && cut[joint]) &&
            glms_vec3_distance(bones->positions[parent], bones->positions[joint]) > same_place)
            add_segment(&bones->list[bones->owners[parent]], bones->positions[parent],
                        bones->positions[joint]);
    }
    g_autofree bool *leaves = g_new(bool, bones->count);
    for (size_t b = 0; b < bones->count; b++) {
        vec3s position = bones->positions[bones->list[b].joint];
        if ((leaves[b] = bones->list[b].segment_count == 0))
            add_segment(&bones->list[b], position, position);
    }
    /* All tips are found before any is set, so the order of the joints does not matter. */
    g_autofree vec3s *tips = g_new(vec3s, bones->count);
    for (size_t b = 0; b < bones->count; b++)
        tips[b] = leaves[b] ? leaf_tip(bones, surface, bones->list[b].joint)
                            : bones->list[b].segments->to;
    for (size_t b = 0; b < bones->count; b++)
        bones->list[b].segments->to = tips[b];
}

/* Whether the joint, and the way to each of its children, is clear of the body. */
static bool stands_outside(const struct bones *bones, const struct surface *surface, uint32_t joint)
{
    vec3s position = bones->positions[joint];
    bool outside = surface_winding(surface, position) < 0.1, jointed = bones->parents[joint] >= 0;
    for (size_t child = 0; outside && child < bones->joint_count; child++) {
        if (bones->parents[child] == (int32_t)joint) {
            jointed = true;
            outside =
                surface_winding(surface, glms_vec3_center(position, bones->positions[child])) < 0.1;
        }
    }
    return outside && jointed;
}

/* A root on the floor would otherwise be a bone between the legs, and take their inner sides. That
 * holds only if the body does have a joint inside it, as a sheet does not. */
static bool *find_outsiders(const struct bones *bones, const struct surface *surface,
                            const bool *used)
{
    g_autofree bool *outsiders = g_new0(bool, bones->joint_count);
    bool any_outside = false, any_inside = false;
    for (size_t i = 0; i < bones->joint_count; i++) {
        uint32_t joint = bones->order[i];
        if (bones->parents[joint] < 0 || outsiders[bones->parents[joint]])
            any_outside |= outsiders[joint] = stands_outside(bones, surface, joint);
    }
    for (size_t joint = 0; any_outside && !any_inside && joint < bones->joint_count; joint++)
        any_inside =
            (!used || used[joint]) && surface_winding(surface, bones->positions[joint]) > 0.6;
    return any_inside ? g_steal_pointer(&outsiders) : NULL;
}

bool bones_create(struct bones *bones, const struct rig *rig, const struct surface *surface,
                  const bool *used, bool skip_outside, struct error *error)
{
    size_t joints = rig->joint_count;
    *bones = (struct bones){.list = g_new0(struct bone, joints),
                            .joint_count = joints,
                            .positions = g_new(vec3s, joints),
                            .parents = g_new(int32_t, joints),
                            .order = joints_from_root(rig),
                            .owners = g_new(int32_t, joints)};
    if (joints == 0)
        return FAIL(error, "the mesh has no joints: give it a skeleton with `skinlab rig fit`");
    if (!place_joints(bones, rig, surface, error))
        return false;
    g_autofree bool *outsiders = skip_outside ? find_outsiders(bones, surface, used) : NULL;
    g_autofree bool *chosen = g_new(bool, joints);
    for (size_t joint = 0; joint < joints; joint++)
        chosen[joint] = (!used || used[joint]) && !(outsiders && outsiders[joint]);
    connect_bones(bones, surface, chosen, NULL);
    return true;
}

void bones_remove(struct bones *bones, const struct surface *surface, const bool *removed)
{
    g_autofree bool *kept = g_new0(bool, bones->joint_count);
    g_autofree bool *cut = g_new0(bool, bones->joint_count);
    for (size_t i = 0; i < bones->joint_count; i++) {
        uint32_t joint = bones->order[i];
        kept[joint] = joint_is_bone(bones, joint) && !removed[joint];
        cut[joint] = removed[joint] || (bones->parents[joint] >= 0 && cut[bones->parents[joint]]);
    }
    while (bones->count)
        g_free(bones->list[--bones->count].segments);
    connect_bones(bones, surface, kept, cut);
}

void bones_free(struct bones *bones)
{
    for (size_t b = 0; b < bones->count; b++)
        g_free(bones->list[b].segments);
    g_free(bones->list);
    g_free(bones->positions);
    g_free(bones->parents);
    g_free(bones->order);
    g_free(bones->owners);
    *bones = (struct bones){0};
}
