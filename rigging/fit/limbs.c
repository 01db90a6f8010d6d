/* Limits are shares of the body's height.
 * scripts/benchmarks/rig-fit measures what these rules achieve. */
#include "rigging/fit/limbs.h"

#include "rigging/fit/inside.h"

/* Two tessellations of one body differ by about this much. */
static const float no_difference = 1e-3f;

/* Unit vectors in the template. */
struct body {
    const struct fitting *fitting;
    vec3s left, up, forward;
    float height; /* from the ankles to the head joint */
};

/* A point of the template, and where it is thought to be in the mesh. */
struct probe {
    vec3s model, point;
    struct similarity turn;
};

static int joint_of(const struct body *body, enum role role, enum role_side side)
{
    return find_role(body->fitting->template->rig, body->fitting->template->roles, role, side);
}

static vec3s turned(const struct probe *probe, vec3s direction)
{
    return glms_mat3_mulv(probe->turn.rotation, direction);
}

/* How much further the skin is that way in the mesh than in the template; NAN if either is open. */
static float surplus(const struct body *body, const struct probe *probe, vec3s direction)
{
    const struct fitting *fitting = body->fitting;
    return way_out(fitting->skin, probe->point, turned(probe, direction)) -
           fitting->whole.scale * way_out(fitting->template_skin, probe->model, direction);
}

/* A move past the limit means that the ray went into another limb, a skirt or a pack. */
static void shift(const struct body *body, struct probe *probe, vec3s direction, float distance,
                  float limit)
{
    if (fabsf(distance) > no_difference &&
        fabsf(distance) < limit * body->height * body->fitting->whole.scale)
        probe->point = add_scaled(probe->point, turned(probe, direction), distance);
}

/* Puts the point as far through the body, along that line, as it is in the template. */
static void centre(const struct body *body, struct probe *probe, vec3s direction, float limit)
{
    const struct fitting *fitting = body->fitting;
    vec3s way = turned(probe, direction);
    float model_ahead = way_out(fitting->template_skin, probe->model, direction);
    float model_behind = way_out(fitting->template_skin, probe->model, glms_vec3_negate(direction));
    float ahead = way_out(fitting->skin, probe->point, way);
    float behind = way_out(fitting->skin, probe->point, glms_vec3_negate(way));
    shift(body, probe, direction,
          ahead - (ahead + behind) * model_ahead / (model_ahead + model_behind), limit);
}

/* Halfway between the left and the right joint of a role. */
static vec3s between_pair(const struct body *body, enum role role, const vec3s *positions)
{
    return glms_vec3_center(positions[joint_of(body, role, SIDE_LEFT)],
                            positions[joint_of(body, role, SIDE_RIGHT)]);
}

/* Riggers put the hips anywhere from the height of the hip joints to well above, so their marker
 * only sets limits. Within those, the crotch and the proportions of the whole body decide. */
static struct probe find_pelvis(const struct body *body)
{
    const struct fitting *fitting = body->fitting;
    const vec3s *model = fitting->template->bones.positions;
    const struct goal *goals = fitting->goals;
    int hips = joint_of(body, ROLE_HIPS, SIDE_CENTRE),
        head = joint_of(body, ROLE_HEAD, SIDE_CENTRE);
    struct probe pelvis = {.model = between_pair(body, ROLE_THIGH, model), .turn = fitting->whole};
    pelvis.turn.translation = glms_vec3_zero();
    pelvis.point =
        glms_vec3_add(goals[hips].position,
                      similarity_apply(&pelvis.turn, glms_vec3_sub(pelvis.model, model[hips])));

    vec3s up = turned(&pelvis, body->up);
    vec3s ankles = glms_vec3_center(goals[joint_of(body, ROLE_FOOT, SIDE_LEFT)].position,
                                    goals[joint_of(body, ROLE_FOOT, SIDE_RIGHT)].position);
    float share = glms_vec3_dot(glms_vec3_sub(model[head], pelvis.model), body->up) / body->height;
    float by_proportion = glms_vec3_dot(
        glms_vec3_sub(glms_vec3_lerp(goals[head].position, ankles, share), pelvis.point), up);

    /* From above, since the marker's guess may be under the crotch. */
    float rise = 0.05f * body->height;
    struct probe above = {add_scaled(pelvis.model, body->up, rise),
                          add_scaled(pelvis.point, up, rise * pelvis.turn.scale), pelvis.turn};
    centre(body, &above, body->forward, 0.08f);
    float by_crotch = -surplus(body, &above, glms_vec3_negate(body->up));
    pelvis.point = add_scaled(above.point, up, -rise * pelvis.turn.scale);
    float height = body->height * pelvis.turn.scale;
    float to_marker = glms_vec3_dot(glms_vec3_sub(goals[hips].position, pelvis.point), up);
    float low = fminf(to_marker - 0.07f * height, 0), high = fmaxf(to_marker + 0.02f * height, 0);
    if (!(fabsf(by_crotch) < 0.1f * height)) /* a skirt, or no floor at all */
        by_crotch = by_proportion;
    /* Trousers lower the crotch, but only a little: more than that means short legs. */
    float found = CLAMP(by_proportion, by_crotch, by_crotch + 0.025f * height);
    shift(body, &pelvis, body->up, CLAMP(found, low, high), 1);
    return pelvis;
}

/* Scaled and leant so that the pelvis and the head are in their places. */
static struct similarity place_trunk(const struct body *body, const struct probe *pelvis)
{
    const struct fitting *fitting = body->fitting;
    int head = joint_of(body, ROLE_HEAD, SIDE_CENTRE);
    vec3s from = glms_vec3_sub(fitting->template->bones.positions[head], pelvis->model);
    vec3s to = glms_vec3_sub(fitting->goals[head].position, pelvis->point);
    struct similarity trunk = fit_offsets(&from, &to, 1, &fitting->whole);
    trunk.translation = glms_vec3_sub(pelvis->point, similarity_apply(&trunk, pelvis->model));
    return trunk;
}

static struct probe on_trunk(const struct similarity *trunk, vec3s model)
{
    return (struct probe){model, similarity_apply(trunk, model), *trunk};
}

/* How much wider than the template's the trunk is there, as a ratio; 1 if that does not show. */
static float breadth(const struct body *body, const struct probe *middle)
{
    const struct fitting *fitting = body->fitting;
    float own = 0, model = 0;
    for (int side = -1; side <= 1; side += 2) {
        vec3s outwards = glms_vec3_scale(body->left, (float)side);
        own += way_out(fitting->skin, middle->point, turned(middle, outwards));
        model += middle->turn.scale * way_out(fitting->template_skin, middle->model, outwards);
    }
    return own > 0.5f * model && own < 1.6f * model ? own / model : 1;
}

static void anchor(const struct body *body, int joint, vec3s point)
{
    if (!body->fitting->goals[joint].anchored)
        body->fitting->goals[joint] = (struct goal){.anchored = true, .position = point};
}

/* The shoulders stand over the sides of the chest, and just under the skin. */
static void anchor_roots(const struct body *body)
{
    const vec3s *model = body->fitting->template->bones.positions;
    struct probe pelvis = find_pelvis(body);
    struct similarity trunk = place_trunk(body, &pelvis);
    struct probe chest = on_trunk(&trunk, add_scaled(between_pair(body, ROLE_UPPER_ARM, model),
                                                     body->up, -0.11f * body->height));
    centre(body, &chest, body->forward, 0.08f);
    /* Halved, since clothes and muscle make a chest wider than its bones. */
    float widening = (breadth(body, &chest) - 1) / 2;
    for (enum role_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        int joint = joint_of(body, ROLE_THIGH, side);
        anchor(body, joint, similarity_apply(&trunk, model[joint]));

        joint = joint_of(body, ROLE_UPPER_ARM, side);
        struct probe arm = on_trunk(&trunk, model[joint]);
        float out = trunk.scale * glms_vec3_dot(glms_vec3_sub(arm.model, chest.model), body->left);
        shift(body, &arm, body->left, out * widening, 0.1f);
        push_inside(body->fitting->skin, body->fitting->mesh, 0.005f, &arm.point);
        centre(body, &arm, body->forward, 0.05f);
        shift(body, &arm, body->up, surplus(body, &arm, body->up), 0.15f);
        centre(body, &arm, body->forward, 0.05f);
        anchor(body, joint, arm.point);
    }
}

static void anchor_bend(const struct body *body, const struct placement *placements, int joint)
{
    if (joint < 0 || body->fitting->goals[joint].anchored)
        return;
    struct probe bend = {body->fitting->template->bones.positions[joint],
                         placements[joint].position, placements[joint].turn};
    vec3s sideways = glms_vec3_normalize(glms_vec3_cross(placements[joint].axis, body->forward));
    push_inside(body->fitting->skin, body->fitting->mesh, 0.005f, &bend.point);
    for (int pass = 0; pass < 2; pass++) {
        centre(body, &bend, body->forward, 0.04f);
        centre(body, &bend, sideways, 0.04f);
    }
    anchor(body, joint, bend.point);
}

static bool is_humanoid(const struct body *body)
{
    static const enum role pairs[] = {ROLE_UPPER_ARM, ROLE_THIGH, ROLE_FOOT};
    bool whole =
        joint_of(body, ROLE_HIPS, SIDE_CENTRE) >= 0 && joint_of(body, ROLE_HEAD, SIDE_CENTRE) >= 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        whole &=
            joint_of(body, pairs[i], SIDE_LEFT) >= 0 && joint_of(body, pairs[i], SIDE_RIGHT) >= 0;
    return whole;
}

void anchor_limbs(const struct fitting *fitting)
{
    const struct figure *template = fitting->template;
    struct body body = {.fitting = fitting};
    struct body_axes axes;
    if (!is_humanoid(&body) || !find_body_axes(template->rig, template->roles, &axes))
        return;
    vector_store(axes.left, body.left.raw);
    vector_store(axes.up, body.up.raw);
    vector_store(axes.forward, body.forward.raw);
    const vec3s *model = template->bones.positions;
    vec3s head = model[joint_of(&body, ROLE_HEAD, SIDE_CENTRE)];
    vec3s trunk = glms_vec3_sub(head, between_pair(&body, ROLE_THIGH, model));
    if (glms_vec3_dot(trunk, body.up) < 0.8f * glms_vec3_norm(trunk))
        return; /* it goes on all fours */
    body.height =
        glms_vec3_dot(glms_vec3_sub(head, between_pair(&body, ROLE_FOOT, model)), body.up);
    anchor_roots(&body);
    g_autofree struct placement *placements =
        warp_skeleton(&template->bones, fitting->goals, &fitting->whole);
    for (enum role_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        anchor_bend(&body, placements, joint_of(&body, ROLE_SHIN, side));
        anchor_bend(&body, placements, joint_of(&body, ROLE_FOREARM, side));
    }
}
