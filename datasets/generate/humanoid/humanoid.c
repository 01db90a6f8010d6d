/* A person: the cage's surface, with its vertices listed about as coherently as an artist's are,
 * and with the faults that were asked for. */
#include "datasets/generate/humanoid/face.h"
#include "datasets/generate/humanoid/surface.h"

#include <stdlib.h>

/* RUN and the stretches of shuffle_lanes set the joints per 16 vertices that `skinlab info` shows.
 */
enum { PASS_VERTICES = 20000, RUN = 3, LANES = PASS_VERTICES / RUN + 1, FINGERED_VERTICES = 2000 };

struct builder {
    struct rig *rig;
    const uint64_t *values;
    struct prng prng;
    struct cage cage;
    uint32_t chart_joints[CAGE_CHARTS]; /* the heaviest of each */
    struct surface *surface;
    uint32_t *vertices; /* by sample; NULL without triangles */
    uint32_t vertex_count;
};

static uint32_t heaviest_joint(const struct cage *cage, const struct chart *chart)
{
    uint32_t heaviest = 0;
    float most = 0;
    for (uint32_t joint = 0; joint < BODY_JOINTS; joint++) {
        float sum = 0;
        for (int row = 0; row <= chart->rows; row++)
            for (int column = 0; column <= chart->columns; column++)
                sum += cage->weights[chart->points[row][column]][joint];
        if (sum > most) {
            most = sum;
            heaviest = joint;
        }
    }
    return heaviest;
}

static void bleed_head(struct cage *cage, float part)
{
    for (int point = 0; point < cage->point_count; point++) {
        float *weights = cage->weights[point], moved = part * weights[HEAD];
        weights[SPINE2] += moved;
        weights[HEAD] -= moved;
    }
}

/* As from a tool that weights each connected piece alone: `part` of the weight goes to one joint
 * per chart. With all of it the charts are rigid, so no edge stretches while the seams open. */
static void split_seams(struct sample *sample, uint32_t chart_joint, float part)
{
    float missing = part;
    for (struct share *share = sample->shares; share < sample->shares + sample->share_count;
         share++) {
        share->weight *= 1 - part;
        if (share->joint == chart_joint) {
            share->weight += part;
            missing = 0;
        }
    }
    sample->shares[sample->share_count++] = (struct share){chart_joint, missing};
}

static void add_vertex(struct builder *builder, uint32_t index)
{
    struct rig *rig = builder->rig;
    struct sample sample;
    surface_sample(builder->surface, index, rig->normals || rig->tangents, &sample);
    if (rig->joint_count > BODY_JOINTS)
        sample.share_count = share_with_twists(sample.shares, sample.share_count,
                                               sample.point.position, rig->joint_count);
    if (builder->values[GENERATE_SPLIT_SEAMS])
        split_seams(&sample, builder->chart_joints[sample.chart],
                    (float)builder->values[GENERATE_SPLIT_SEAMS] / 100);
    uint32_t vertex = builder->vertex_count++;
    emit_point(rig, vertex, &sample.point);
    emit_influences(rig, vertex, sample.shares, sample.share_count,
                    builder->values[GENERATE_INFLUENCES]);
    if (builder->vertices)
        builder->vertices[index] = vertex;
}

/* A modeller works on one region after another, and in some goes round loop by loop. So stretches
 * of up to a sixth of the body are shuffled, apart from one in four. */
static void shuffle_lanes(struct prng *prng, uint16_t *lanes, uint32_t count)
{
    for (uint32_t lane = 0, stretch = 0; lane < count; stretch++) {
        uint32_t start = lane, end = lane + 1 + count / 12 + prng_below(prng, 1 + count / 12);
        for (; lane < end && lane < count; lane++) {
            uint32_t other = stretch % 4 ? start + prng_below(prng, lane - start + 1) : lane;
            lanes[lane] = lanes[other];
            lanes[other] = (uint16_t)lane;
        }
    }
}

/* Listed row by row, a large mesh would have thousands of neighbours on the same joints, as no real
 * one has. So the samples are cut into lanes, and each pass over the body takes a short run from
 * every lane: at any size, a pass is as coherent as a character of PASS_VERTICES. */
static void add_vertices(struct builder *builder)
{
    uint32_t count = (uint32_t)builder->rig->vertex_count;
    uint32_t passes = (count - 1) / PASS_VERTICES + 1,
             lane_count = (count - 1) / (passes * RUN) + 1;
    uint16_t lanes[LANES] = {0};
    for (uint32_t pass = 0; pass < passes; pass++) {
        shuffle_lanes(&builder->prng, lanes, lane_count);
        for (uint32_t i = 0; i < lane_count; i++) {
            uint32_t first = (lanes[i] * passes + pass) * RUN;
            for (uint32_t index = first; index < first + RUN && index < count; index++)
                add_vertex(builder, index);
        }
    }
}

static bool build_mesh(struct builder *builder)
{
    struct rig *rig = builder->rig;
    struct cage *cage = &builder->cage;
    cage_model(cage, prng_between(&builder->prng, 0.95f, 1.05f),
               rig->vertex_count >= FINGERED_VERTICES);
    if (!cage_paint(cage, rig->joint_count, builder->values[GENERATE_INFLUENCES]))
        return false;
    bleed_head(cage, (float)builder->values[GENERATE_HEAD_BLEED] / 100);
    for (int chart = 0; chart < cage->chart_count; chart++)
        builder->chart_joints[chart] = heaviest_joint(cage, &cage->charts[chart]);

    builder->surface = surface_create(cage, (uint32_t)rig->vertex_count);
    builder->vertices = rig->uvs ? calloc(rig->vertex_count, sizeof(uint32_t)) : NULL;
    bool ok = builder->surface && (builder->vertices || !rig->uvs);
    if (ok)
        add_vertices(builder);
    if (ok && rig->uvs)
        surface_triangulate(builder->surface, builder->vertices, rig);
    free(builder->vertices);
    free(builder->surface);
    return ok;
}

static bool build(const struct generate_request *request, struct rig *rig, struct error *error)
{
    struct prng prng = {request->values[GENERATE_SEED]};
    if (!build_joints(&prng, fmaxf((float)request->values[GENERATE_SCALED_JOINT], 1), rig, error))
        return false;
    struct builder *builder = calloc(1, sizeof *builder);
    if (builder) {
        builder->rig = rig;
        builder->values = request->values;
        builder->prng = prng;
    }
    bool ok = builder && build_mesh(builder);
    free(builder);
    if (!ok)
        return FAIL(error, "humanoid: out of memory");
    size_t morphs = request->values[GENERATE_MORPHS];
    return !morphs || face_add_morphs(rig, morphs, request->values[GENERATE_SEED], error);
}

const struct generator humanoid_generator = {
    .name = "humanoid",
    .description = "a walking person, with the statistics of real characters",
    .parameters =
        {
            [GENERATE_VERTICES] = {"vertices", 1, LIMIT_VERTICES, 20000, 0},
            [GENERATE_JOINTS] = {"joints", 1, LIMIT_JOINTS, BODY_JOINTS, 0},
            [GENERATE_INFLUENCES] = {"influences", 1, 16, 4, 0},
            [GENERATE_SEED] = {"seed", 0, UINT64_MAX, 1, 0},
            [GENERATE_SPLIT_SEAMS] = {"split-seams", 0, 100, 0, SPINE + 1},
            [GENERATE_HEAD_BLEED] = {"head-bleed", 0, 100, 0, HEAD + 1},
            [GENERATE_SCALED_JOINT] = {"scaled-joint", 0, 100, 0, FOREARM + 1},
            [GENERATE_MORPHS] = {"morphs", 0, 1000, 0, 0},
        },
    .build = build,
};
