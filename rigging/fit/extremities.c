#include "rigging/fit/extremities.h"

#include "rigging/bind_pose.h"

enum { SAMPLES = 200, ITERATIONS = 15 };

/* A part whose skin is on average this near to the mesh's, in diagonals, is in its place. */
static const float in_place = 4e-4f;

/* Points of a part's skin, as offsets from its top joint, spread evenly by area. */
struct cloud {
    size_t count;
    vec3s points[SAMPLES];
};

static struct cloud sample(const struct surface *surface, const bool *chosen, vec3s origin)
{
    double total = 0, passed = 0;
    for (size_t v = 0; v < surface->vertex_count; v++)
        total += chosen[v] * surface->areas[v];
    struct cloud cloud = {0};
    for (size_t v = 0; v < surface->vertex_count && total > 0; v++) {
        passed += chosen[v] * surface->areas[v];
        while (cloud.count < SAMPLES && passed > total * ((double)cloud.count + 0.5) / SAMPLES)
            cloud.points[cloud.count++] = glms_vec3_sub(surface->positions[v], origin);
    }
    return cloud;
}

/* The skin that is nearer to the part's bones than to the rest, with joints at `positions`. */
static struct cloud skin_of(const struct surface *surface, const struct bones *skeleton,
                            const vec3s *positions, const bool *part, int top)
{
    g_autofree bool *chosen = g_new(bool, surface->vertex_count);
    for (size_t v = 0; v < surface->vertex_count; v++) {
        vec3s point = surface->positions[v];
        float own = INFINITY, other = INFINITY;
        for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
            int32_t parent = skeleton->parents[joint];
            if (parent < 0)
                continue;
            struct segment segment = {positions[parent], positions[joint]};
            float distance = glms_vec3_distance2(point, segment_closest(segment, point));
            float *least = part[parent] ? &own : &other;
            *least = MIN(*least, distance);
        }
        chosen[v] = own < 1.0001f * other;
    }
    return sample(surface, chosen, positions[top]);
}

static size_t nearest_point(const struct cloud *cloud, vec3s point, float *cost)
{
    size_t best = 0;
    float least = INFINITY;
    for (size_t i = 0; i < cloud->count; i++) {
        float distance = glms_vec3_distance2(cloud->points[i], point);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    *cost += least;
    return best;
}

/* Iterative closest points, paired both ways so that the part neither shrinks nor grows. Returns
 * the sum of squared distances that is left. */
static float align(const struct cloud *from, const struct cloud *to, struct similarity *turn)
{
    float cost = 0;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        struct cloud moved = {.count = from->count};
        vec3s sources[2 * SAMPLES], targets[2 * SAMPLES];
        size_t pairs = 0;
        cost = 0;
        for (size_t i = 0; i < from->count; i++, pairs++) {
            moved.points[i] = similarity_apply(turn, sources[pairs] = from->points[i]);
            targets[pairs] = to->points[nearest_point(to, moved.points[i], &cost)];
        }
        for (size_t i = 0; i < to->count; i++, pairs++)
            sources[pairs] =
                from->points[nearest_point(&moved, targets[pairs] = to->points[i], &cost)];
        *turn = fit_offsets(sources, targets, pairs, turn);
    }
    return cost;
}

static vec3s middle_of(const struct cloud *cloud)
{
    vec3s middle = {0};
    for (size_t i = 0; i < cloud->count; i++)
        middle = add_scaled(middle, cloud->points[i], 1 / (float)cloud->count);
    return middle;
}

/* A palm may face any way, so this starts from several rolls about the part's own axis. */
static struct similarity best_alignment(const struct cloud *from, const struct cloud *to,
                                        struct similarity aimed)
{
    struct similarity best = aimed;
    float least = INFINITY;
    for (int eighths = -2; eighths <= 2; eighths++) {
        struct similarity turn = aimed;
        versors roll = glms_quatv((float)eighths * GLM_PI_4f, middle_of(to));
        turn.rotation = glms_mat3_mul(glms_quat_mat3(roll), aimed.rotation);
        float cost = align(from, to, &turn);
        if (cost < least) {
            least = cost;
            best = turn;
        }
    }
    return best;
}

static bool lies_on_skin(const struct scene *skin, const struct cloud *cloud,
                         const struct placement *top)
{
    float sum = 0;
    for (size_t i = 0; i < cloud->count; i++)
        sum += scene_closest(skin, glms_vec3_add(top->position,
                                                 similarity_apply(&top->turn, cloud->points[i])))
                   .distance;
    return sum < in_place * (float)cloud->count;
}

static void fit_part(const struct fitting *fitting, struct placement *placements, int top,
                     bool may_roll)
{
    const struct bones *skeleton = &fitting->template->bones;
    g_autofree bool *part = joints_below(fitting->template->rig, top);
    g_autofree vec3s *positions = g_new(vec3s, skeleton->joint_count);
    for (size_t joint = 0; joint < skeleton->joint_count; joint++)
        positions[joint] = placements[joint].position;
    struct cloud from =
        skin_of(&fitting->template->surface, skeleton, skeleton->positions, part, top);
    struct cloud to = skin_of(fitting->mesh, skeleton, positions, part, top);
    if (from.count == 0 || to.count == 0 || lies_on_skin(fitting->skin, &from, &placements[top]))
        return;

    vec3s from_middle = middle_of(&from), to_middle = middle_of(&to);
    struct similarity turn = fit_offsets(&from_middle, &to_middle, 1, &placements[top].turn);
    if (may_roll)
        turn = best_alignment(&from, &to, turn);
    /* A shoe is larger than the foot in it. */
    if (fitting->template->roles[top].role == ROLE_FOOT && turn.scale > fitting->whole.scale)
        turn.scale = (turn.scale + fitting->whole.scale) / 2;
    for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
        if (!part[joint])
            continue;
        vec3s offset = glms_vec3_sub(skeleton->positions[joint], skeleton->positions[top]);
        placements[joint].position = glms_vec3_add(positions[top], similarity_apply(&turn, offset));
        placements[joint].turn = turn;
    }
}

static bool anchored_below(const struct rig *rig, const struct goal *goals, int top)
{
    g_autofree bool *part = joints_below(rig, top);
    for (size_t joint = 0; joint < rig->joint_count; joint++)
        if ((int)joint != top && part[joint] && goals[joint].anchored)
            return true;
    return false;
}

void fit_extremities(const struct fitting *fitting, struct placement *placements)
{
    static const enum role parts[] = {ROLE_FOOT,   ROLE_HAND, ROLE_THUMB, ROLE_INDEX,
                                      ROLE_MIDDLE, ROLE_RING, ROLE_LITTLE};
    const struct figure *template = fitting->template;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        for (enum role_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
            int top = find_role(template->rig, template->roles, parts[i], side);
            if (top >= 0 && !anchored_below(template->rig, fitting->goals, top))
                fit_part(fitting, placements, top, parts[i] == ROLE_FOOT || parts[i] == ROLE_HAND);
        }
    }
}
