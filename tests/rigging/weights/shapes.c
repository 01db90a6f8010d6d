#include "tests/rigging/weights/shapes.h"

#include "datasets/dataset.h"
#include "rigging/bind_pose.h"
#include "rigging/twins.h"

enum { ROOM = 8000, JOINT_ROOM = 8 };

struct rig empty_rig(void)
{
    struct rig rig;
    struct error error;
    struct rig_size size = {.vertices = ROOM, .triangles = 2 * ROOM, .joints = JOINT_ROOM};
    MUST(rig_allocate(&rig, size, &error));
    rig.parents = calloc(JOINT_ROOM, sizeof *rig.parents);
    rig.vertex_count = rig.triangle_count = rig.joint_count = 0;
    return rig;
}

uint32_t add_vertex(struct rig *rig, vec3s position)
{
    assert_true(rig->vertex_count < ROOM);
    store_vector(rig->positions + 3 * rig->vertex_count, position);
    return (uint32_t)rig->vertex_count++;
}

void add_triangle(struct rig *rig, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(rig->triangles + 3 * rig->triangle_count++, (uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
}

void add_joint(struct rig *rig, int32_t parent, vec3s position)
{
    rig->parents[rig->joint_count] = parent;
    store_vector(rig->inverse_binds + 16 * rig->joint_count++ + 12, glms_vec3_negate(position));
}

void add_tube(struct rig *rig, struct tube tube)
{
    vec3s along = glms_vec3_normalize(glms_vec3_sub(tube.to, tube.from)), across = vector(0, 0, 1);
    vec3s sideways = glms_vec3_scale(glms_vec3_cross(along, across), tube.inside_out ? -1 : 1);
    uint32_t first = (uint32_t)rig->vertex_count, last = first + tube.steps * SIDES;
    for (uint32_t ring = 0; ring <= tube.steps; ring++) {
        vec3s centre = glms_vec3_lerp(tube.from, tube.to, (float)ring / (float)tube.steps);
        for (uint32_t side = 0; side < SIDES; side++) {
            float angle = 360.0f * (float)side / SIDES;
            uint32_t here =
                add_vertex(rig, add_scaled(add_scaled(centre, across, tube.radius * cosine(angle)),
                                           sideways, tube.radius * sine(angle)));
            uint32_t next = here - side + (side + 1) % SIDES;
            if (ring < tube.steps) {
                add_triangle(rig, here, next, next + SIDES);
                add_triangle(rig, here, next + SIDES, here + SIDES);
            }
        }
    }
    if (tube.open)
        return;
    uint32_t bottom = add_vertex(rig, tube.from), top = add_vertex(rig, tube.to);
    for (uint32_t side = 0; side < SIDES; side++) {
        add_triangle(rig, bottom, first + (side + 1) % SIDES, first + side);
        add_triangle(rig, top, last + side, last + (side + 1) % SIDES);
    }
}

struct rig humanoid(unsigned vertices)
{
    struct rig rig;
    struct error error;
    g_autofree char *spec = g_strdup_printf("humanoid:vertices=%u", vertices);
    MUST(rig_read(spec, 0, &rig, ignore_warning, &error));
    return rig;
}

vec3s position_of(const struct rig *rig, size_t vertex)
{
    const float *position = rig->positions + 3 * vertex;
    return vector(position[0], position[1], position[2]);
}

vec3s joint_at(const struct rig *rig, size_t joint)
{
    vec3s position;
    struct affine bind = bind_transform(rig, joint);
    vector_store(bind.columns[3], position.raw);
    return position;
}

double weight_of(const struct rig *rig, size_t vertex, size_t joint)
{
    double weight = 0;
    for (size_t i = rig->influence_offsets[vertex]; i < rig->influence_offsets[vertex + 1]; i++)
        weight += rig->influence_joints[i] == joint ? rig->influence_weights[i] : 0;
    return weight;
}

struct difference weights_differ(const struct rig *a, const struct rig *b)
{
    struct difference difference = {0};
    for (size_t v = 0; v < a->vertex_count; v++) {
        double l1 = 0;
        for (size_t joint = 0; joint < a->joint_count; joint++)
            l1 += fabs(weight_of(a, v, joint) - weight_of(b, v, joint));
        difference.mean += l1 / (double)a->vertex_count;
        difference.most = MAX(difference.most, l1);
    }
    return difference;
}

struct rig solve_with(const struct solver *solver, const struct rig *rig,
                      struct weight_options options)
{
    options.solver = solver;
    struct twins twins = twins_find(rig, TOUCH_JOINS);
    options.welds = twins.groups;
    options.warn = ignore_warning;
    options.max_influences = options.max_influences ? options.max_influences : 4;
    options.crew.threads = MAX(options.crew.threads, 1);
    struct rig result;
    struct error error;
    MUST(solve_weights(rig, &options, &result, &error) == SOLVE_DONE);
    twins_free(&twins);
    return result;
}

double table_weight(const struct weight_table *table, size_t vertex, size_t bone)
{
    for (const struct influence *i = weight_row(table, vertex); i->weight > 0; i++)
        if (i->bone == bone)
            return i->weight;
    return 0;
}
