/* Matches two humanoids that name and divide their skeletons differently. */
#include "rigging/weights/templates/match.h"

/* A longer run of one role is matched by its first joints; the rest inherit their group. */
enum { MOST_LINKS = 32 };

/* The bones of one role and side that descend from each other, as a line. */
struct chain {
    size_t count;
    uint32_t joints[MOST_LINKS];
    vec3s points[MOST_LINKS + 1];
    float shares[MOST_LINKS + 1]; /* of its length, up to each point */
};

static bool has_role(const struct figure *figure, size_t joint, struct joint_role role)
{
    return figure->roles[joint].role == role.role && figure->roles[joint].side == role.side;
}

static bool descends(const struct bones *skeleton, int32_t joint, uint32_t ancestor)
{
    while (joint >= 0 && joint != (int32_t)ancestor)
        joint = skeleton->parents[joint];
    return joint >= 0;
}

/* Amid its children, or at the tip of a leaf. */
static vec3s end_of(const struct bones *skeleton, uint32_t joint)
{
    vec3s sum = {0};
    float children = 0;
    for (size_t other = 0; other < skeleton->joint_count; other++) {
        if (skeleton->parents[other] == (int32_t)joint) {
            sum = glms_vec3_add(sum, skeleton->positions[other]);
            children++;
        }
    }
    if (children > 0)
        return glms_vec3_divs(sum, children);
    return joint_is_bone(skeleton, joint) ? skeleton->list[skeleton->owners[joint]].segments->to
                                          : skeleton->positions[joint];
}

static struct chain find_chain(const struct figure *figure, struct joint_role role, bool bones_only)
{
    const struct bones *skeleton = &figure->bones;
    struct chain chain = {0};
    for (size_t i = 0; i < skeleton->joint_count && chain.count < MOST_LINKS; i++) {
        uint32_t joint = skeleton->order[i];
        if (has_role(figure, joint, role) && (!bones_only || joint_is_bone(skeleton, joint)) &&
            (!chain.count || descends(skeleton, (int32_t)joint, chain.joints[chain.count - 1]))) {
            chain.points[chain.count] = skeleton->positions[joint];
            chain.joints[chain.count++] = joint;
        }
    }
    if (chain.count == 0)
        return chain;
    chain.points[chain.count] = end_of(skeleton, chain.joints[chain.count - 1]);
    for (size_t i = 1; i <= chain.count; i++)
        chain.shares[i] =
            chain.shares[i - 1] + glms_vec3_distance(chain.points[i - 1], chain.points[i]) + 1e-6f;
    for (size_t i = 1; i <= chain.count; i++)
        chain.shares[i] /= chain.shares[chain.count];
    return chain;
}

/* Its bones; or if it has none, the joints that still say where the part is. */
static struct chain chain_of(const struct figure *figure, enum role role, enum role_side side)
{
    struct chain chain = find_chain(figure, (struct joint_role){role, side}, true);
    return chain.count ? chain : find_chain(figure, (struct joint_role){role, side}, false);
}

static size_t link_at(const struct chain *chain, float share)
{
    size_t link = 0;
    while (link + 1 < chain->count && chain->shares[link + 1] <= share + 1e-4f)
        link++;
    return link;
}

static vec3s point_at(const struct chain *chain, float share)
{
    size_t link = link_at(chain, share);
    const float *ends = chain->shares + link;
    return glms_vec3_lerp(chain->points[link], chain->points[link + 1],
                          (share - ends[0]) / (ends[1] - ends[0]));
}

/* Cuts both chains at as many places as the coarser has joints, so every group has a joint of each.
 * `parts` gets, for each link of the finer, the link of the coarser that it goes with. */
static void divide(const struct chain *fine, const struct chain *coarse, size_t *parts)
{
    for (size_t link = 0; link < fine->count; link++) {
        size_t part = link_at(coarse, (fine->shares[link] + fine->shares[link + 1]) / 2);
        size_t least = link ? parts[link - 1] : 0, most = link ? least + 1 : 0;
        size_t links_left = fine->count - link;
        if (coarse->count > links_left)
            least = MAX(least, coarse->count - links_left);
        parts[link] = CLAMP(part, least, most);
    }
}

static void match_chains(struct template_match *match, const struct chain *from,
                         const struct chain *to)
{
    size_t parts[MOST_LINKS] = {0};
    bool template_finer = from->count > to->count;
    divide(template_finer ? from : to, template_finer ? to : from, parts);
    for (size_t link = 0, leader = 0; link < MAX(from->count, to->count); link++) {
        bool starts_part = link == 0 || parts[link] != parts[link - 1];
        size_t from_link = template_finer ? link : parts[link];
        size_t to_link = template_finer ? parts[link] : link;
        uint32_t joint = from->joints[from_link];
        leader = starts_part ? to_link : leader;
        match->template_groups[joint] = match->target_groups[to->joints[to_link]] =
            (int32_t)to->joints[leader];
        match->goals[joint] = (struct goal){
            .anchored = true,
            .position =
                from->count == to->count ? to->points[link] : point_at(to, from->shares[from_link]),
            .upright = role_is_trunk(match->template->roles[joint].role)};
    }
}

/* Where a role branches, as toes do, the branches go with the chain's first joint. */
static void gather_branches(const struct figure *figure, struct joint_role role,
                            const struct chain *chain, int32_t *groups)
{
    for (size_t joint = 0; joint < figure->bones.joint_count; joint++)
        if (has_role(figure, joint, role) && groups[joint] < 0)
            groups[joint] = groups[chain->joints[0]];
}

/* A finger that the template lacks goes with the one beside it. */
static void follow_neighbour(struct template_match *match, struct joint_role role,
                             const struct chain *finger)
{
    struct chain beside = chain_of(match->target, role.role - 1, role.side);
    for (size_t link = 0; beside.count && link < finger->count; link++)
        match->target_groups[finger->joints[link]] =
            match->target_groups[beside.joints[MIN(link, beside.count - 1)]];
}

static void match_role(struct template_match *match, struct joint_role role)
{
    struct chain from = chain_of(match->template, role.role, role.side);
    struct chain to = chain_of(match->target, role.role, role.side);
    if (from.count && to.count) {
        match_chains(match, &from, &to);
        gather_branches(match->template, role, &from, match->template_groups);
        gather_branches(match->target, role, &to, match->target_groups);
        /* Skeletons put the hips anywhere from the crotch to the small of the back. */
        match->goals[from.joints[0]].anchored = role.role != ROLE_HIPS;
    } else if (role.role > ROLE_INDEX && role.role <= ROLE_LITTLE) {
        follow_neighbour(match, role, &to);
    }
}

/* The angle between the trunk and the legs, in degrees; or NAN without the joints to tell. */
static float stance(const struct figure *figure)
{
    vec3s trunk = {0}, legs = {0};
    for (enum role_side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        struct chain arm = chain_of(figure, ROLE_UPPER_ARM, side);
        struct chain thigh = chain_of(figure, ROLE_THIGH, side);
        struct chain foot = chain_of(figure, ROLE_FOOT, side);
        if (!arm.count || !thigh.count || !foot.count)
            return NAN;
        trunk = glms_vec3_add(trunk, glms_vec3_sub(arm.points[0], thigh.points[0]));
        legs = glms_vec3_add(legs, glms_vec3_sub(foot.points[0], thigh.points[0]));
    }
    return glm_deg(glms_vec3_angle(trunk, legs));
}

bool match_by_roles(struct template_match *match, struct error *error)
{
    float template_stance = stance(match->template), target_stance = stance(match->target);
    if (isnan(template_stance) || isnan(target_stance))
        return FAIL(error, "the %s's joint names do not show two arms and two legs",
                    isnan(target_stance) ? "rig" : "template");
    if (fabsf(template_stance - target_stance) > 45)
        return FAIL(error, "the legs are at %.0f degrees to the trunk, and the template's at %.0f",
                    target_stance, template_stance);
    for (enum role role = ROLE_HIPS; role < ROLE_COUNT; role++)
        for (enum role_side side = SIDE_CENTRE; side <= SIDE_RIGHT; side++)
            match_role(match, (struct joint_role){role, side});
    return true;
}
