/* A joint may carry a part if it is no limb and has no bone below it. The rig's own weights say
 * which part, if they give the joint whole islands and nothing else. Otherwise it is the island
 * around the joint or, if the joint's name says that it carries one, those nearest to it. */
#include "rigging/weights/shape/rigid_parts.h"

#include "rigging/bind_pose.h"
#include "rigging/blend.h"

/* An island with more of the mesh's area than this is the body, or its clothes. */
static const double largest_part = 0.2;

/* The share of a joint's view that a part must fill. An eye is often only a cap. */
static const double enough_around = 0.2;

/* In diagonals, from a joint to a part that is not around it. */
static const float most_distance = 0.05f;

struct island {
    double area;
    vec3s centre;
    float radius;
    GArray *triangles; /* NULL unless it may be a part */
    int32_t carrier;
};

struct search {
    const struct rig *rig;
    const struct surface *surface;
    const struct bones *bones;
    struct island *islands;
    size_t count;
};

static void measure_islands(struct search *search)
{
    const struct surface *surface = search->surface;
    for (size_t v = 0; v < surface->vertex_count; v++)
        search->count = MAX(search->count, surface->islands[v] + 1);
    struct island *islands = search->islands = g_new0(struct island, search->count);
    double total = 0;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        struct island *island = &islands[surface->islands[v]];
        total += surface->areas[v];
        island->area += surface->areas[v];
        island->centre = glms_vec3_lerp(island->centre, surface->positions[v],
                                        (float)(surface->areas[v] / island->area));
        island->carrier = -1;
    }
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        struct island *island = &islands[surface->islands[surface->triangles[t][0]]];
        if (island->area > largest_part * total)
            continue;
        if (!island->triangles)
            island->triangles = g_array_new(false, false, sizeof t);
        g_array_append_val(island->triangles, t);
        for (int k = 0; k < 3; k++)
            island->radius = fmaxf(
                island->radius,
                glms_vec3_distance(island->centre, surface->positions[surface->triangles[t][k]]));
    }
}

static bool is_free(const struct island *island)
{
    return island->triangles && island->carrier < 0;
}

static bool claim_by_weights(const struct search *search, uint32_t joint)
{
    enum { ON_JOINT = 1, ELSEWHERE = 2 };
    g_autofree bool *only = g_new0(bool, search->rig->joint_count);
    g_autofree uint8_t *seen = g_new0(uint8_t, search->count);
    only[joint] = true;
    for (size_t v = 0; v < search->surface->vertex_count; v++) {
        double share = weight_share(search->rig, search->surface->originals[v], only);
        uint32_t i = search->surface->islands[v];
        seen[i] |= (share > 0.01 ? ON_JOINT : 0) | (share < 0.99 ? ELSEWHERE : 0);
        if (seen[i] & ON_JOINT && (seen[i] & ELSEWHERE || !is_free(&search->islands[i])))
            return false;
    }
    for (size_t i = 0; i < search->count; i++)
        if (seen[i] == ON_JOINT)
            search->islands[i].carrier = (int32_t)joint;
    return memchr(seen, ON_JOINT, search->count);
}

static bool surrounds(const struct search *search, const struct island *island, uint32_t joint)
{
    vec3s point = search->bones->positions[joint];
    if (glms_vec3_distance(point, island->centre) > 1.5f * island->radius)
        return false;
    double view = 0;
    for (guint t = 0; t < island->triangles->len; t++)
        view +=
            triangle_winding(search->surface, g_array_index(island->triangles, uint32_t, t), point);
    return fabs(view) > enough_around;
}

/* An eyelid's joint stands in the eyeball too, so a name leaves only the joints above as rivals. */
static bool surrounds_rival(const struct search *search, const struct island *island,
                            uint32_t joint, bool named)
{
    const struct bones *bones = search->bones;
    for (int32_t up = bones->parents[joint]; named && up >= 0; up = bones->parents[up])
        if (joint_is_bone(bones, (size_t)up) && surrounds(search, island, (uint32_t)up))
            return true;
    for (size_t b = 0; !named && b < bones->count; b++)
        if (bones->list[b].joint != joint && surrounds(search, island, bones->list[b].joint))
            return true;
    return false;
}

struct span {
    float nearest, furthest;
};

static struct span span_from(const struct search *search, const struct island *island,
                             uint32_t joint)
{
    struct span span = {INFINITY, 0};
    for (guint corner = 0; corner < 3 * island->triangles->len; corner++) {
        uint32_t t = g_array_index(island->triangles, uint32_t, corner / 3);
        vec3s position = search->surface->positions[search->surface->triangles[t][corner % 3]];
        float distance = glms_vec3_distance(search->bones->positions[joint], position);
        span = (struct span){fminf(span.nearest, distance), fmaxf(span.furthest, distance)};
    }
    return span;
}

/* A cartoon's iris slides on a large sphere, whose centre is deep in the head. Joints of the hair
 * are then nearer to it than its own. */
static bool is_iris(const struct search *search, const struct island *island, uint32_t joint)
{
    struct span span = span_from(search, island, joint);
    return span.nearest < most_distance && span.nearest > 0.94f * span.furthest;
}

static bool is_nearest(const struct search *search, const struct island *island, uint32_t joint)
{
    const struct bones *bones = search->bones;
    float distance = glms_vec3_distance(island->centre, bones->positions[joint]);
    for (size_t b = 0; b < bones->count; b++)
        if (glms_vec3_distance(island->centre, bones->positions[bones->list[b].joint]) <
            0.9f * distance)
            return false;
    return distance < most_distance + island->radius;
}

static bool claim_by_shape(const struct search *search, uint32_t joint, enum carried carried)
{
    bool claimed = false, named = carried != CARRIES_UNKNOWN;
    for (struct island *island = search->islands; island < search->islands + search->count;
         island++) {
        if (is_free(island) &&
            (surrounds(search, island, joint) || (named && is_nearest(search, island, joint)) ||
             (carried == CARRIES_EYE && is_iris(search, island, joint))) &&
            !surrounds_rival(search, island, joint, named)) {
            island->carrier = (int32_t)joint;
            claimed = true;
        }
    }
    return claimed;
}

/* Lashes, brows and glasses are near an eye too. Its layers are those that stay about as close to
 * the joint as the closest does. */
static void keep_eyeball(const struct search *search, uint32_t joint)
{
    struct island *end = search->islands + search->count;
    float reach = INFINITY;
    for (struct island *island = search->islands; island < end; island++)
        if (island->carrier == (int32_t)joint)
            reach = fminf(reach, span_from(search, island, joint).furthest);
    for (struct island *island = search->islands; island < end; island++)
        if (island->carrier == (int32_t)joint &&
            span_from(search, island, joint).furthest >
                (surrounds(search, island, joint) ? 1.5f : 1.1f) * reach)
            island->carrier = -1;
}

struct candidate {
    uint32_t joint;
    enum carried carried;
    bool ends_chain; /* as the tip of a tail does, whose tuft bends with the joints before it */
};

/* The bones that are no part of a limb, and have one above them but none below. */
static GArray *list_candidates(const struct rig *rig, const struct joint_role *roles,
                               const struct bones *bones)
{
    g_autofree uint32_t *branches = g_new0(uint32_t, bones->count);
    g_autofree int32_t *above = g_new(int32_t, bones->count);
    for (size_t b = 0; b < bones->count; b++) {
        int32_t parent = bones->parents[bones->list[b].joint];
        if ((above[b] = parent < 0 ? -1 : bones->owners[parent]) >= 0)
            branches[above[b]]++;
    }
    GArray *candidates = g_array_new(false, false, sizeof(struct candidate));
    for (size_t b = 0; b < bones->count; b++) {
        uint32_t joint = bones->list[b].joint;
        if (branches[b] || above[b] < 0 || roles[joint].role != ROLE_NONE)
            continue;
        enum role parent = roles[bones->list[above[b]].joint].role;
        struct candidate candidate = {.joint = joint,
                                      .carried = named_as_carrier(rig, joint),
                                      .ends_chain = branches[above[b]] == 1 &&
                                                    parent != ROLE_HEAD && parent != ROLE_HAND};
        g_array_append_val(candidates, candidate);
    }
    return candidates;
}

/* The rig's vertices past those of the surface are its unskinned meshes. */
static bool *joints_on_surface(const struct rig *rig, const struct surface *surface)
{
    struct rig skin = *rig;
    skin.vertex_count = surface->originals[surface->vertex_count - 1] + 1;
    return joints_in_use(&skin);
}

int32_t *find_rigid_parts(const struct rig *rig, const struct joint_role *roles,
                          const struct surface *surface, const struct bones *bones, bool *carriers)
{
    struct search search = {.rig = rig, .surface = surface, .bones = bones};
    measure_islands(&search);
    g_autoptr(GArray) candidates = list_candidates(rig, roles, bones);
    g_autofree bool *used = joints_in_use(rig), *on_skin = joints_on_surface(rig, surface);
    g_autofree bool *face = joints_of_face(rig);
    for (guint c = 0; c < candidates->len; c++) {
        uint32_t joint = g_array_index(candidates, struct candidate, c).joint;
        carriers[joint] = on_skin[joint] ? claim_by_weights(&search, joint) : used[joint];
    }
    for (guint c = 0; c < candidates->len; c++) {
        struct candidate next = g_array_index(candidates, struct candidate, c);
        if (carriers[next.joint] || next.carried == CARRIES_NOTHING ||
            (next.carried == CARRIES_UNKNOWN && next.ends_chain))
            continue;
        carriers[next.joint] = claim_by_shape(&search, next.joint, next.carried);
        if (next.carried != CARRIES_EYE)
            continue;
        keep_eyeball(&search, next.joint);
        /* With no eyeball at all, it still must not turn the face, unless the old weights do. */
        carriers[next.joint] |= face[next.joint] && !on_skin[next.joint];
    }
    int32_t *parts = g_new(int32_t, search.count);
    for (size_t i = 0; i < search.count; i++) {
        parts[i] = search.islands[i].carrier;
        g_clear_pointer(&search.islands[i].triangles, g_array_unref);
    }
    g_free(search.islands);
    return parts;
}
