#include "rigging/touching.h"

#include "datasets/generate/prng.h"
#include "rigging/bind_pose.h"
#include "rigging/blend.h"
#include "rigging/disjoint_sets.h"
#include "rigging/roles.h"

/* More surfaces than this at one point are a crowd, and are taken as twins. */
enum { MOST_FANS = 8 };

/* The triangles around a vertex, or around several that have the same weights. */
struct fan {
    uint32_t vertex;
    double area, normal[3];
    double reach[3]; /* from the vertex into the triangles, times their area */
    /* Hashes of the points that its edges go to, less those that they come from: these cancel
     * where the triangles close around it. */
    uint64_t border;
};

static struct fan *find_fans(const struct rig *rig, const uint32_t *groups)
{
    struct fan *fans = g_new0(struct fan, rig->vertex_count);
    for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++) {
        const uint32_t *triangle = rig->triangles + corner - corner % 3;
        size_t vertex = triangle[corner % 3];
        size_t next = triangle[(corner + 1) % 3], last = triangle[(corner + 2) % 3];
        double out[3], back[3], normal[3];
        for (int k = 0; k < 3; k++) {
            out[k] = (double)rig->positions[3 * next + k] - rig->positions[3 * vertex + k];
            back[k] = (double)rig->positions[3 * last + k] - rig->positions[3 * vertex + k];
        }
        vector_cross(out, back, normal);
        struct fan *fan = &fans[vertex];
        double area = vector_length(normal);
        fan->area += area;
        vector_add_scaled(fan->normal, 1, normal);
        vector_add_scaled(out, 1, back);
        vector_normalise(out);
        vector_add_scaled(fan->reach, area, out);
        fan->border +=
            prng_next(&(struct prng){groups[next]}) - prng_next(&(struct prng){groups[last]});
    }
    return fans;
}

/* The edges of two-sided cloth cancel too, but so do its normals. */
static bool is_closed(const struct fan *fan)
{
    return !fan->border && vector_length(fan->normal) > 0.05 * fan->area;
}

static double facing_cosine(const struct fan *a, const struct fan *b)
{
    double lengths = vector_length(a->normal) * vector_length(b->normal);
    return lengths > 0 ? vector_dot(a->normal, b->normal) / lengths : 1;
}

/* Of the angle by which `b` lies in front of `a`: positive across a crease, negative across a rim,
 * and 0 between layers that lie on each other. */
static double opening_sine(const struct fan *a, const struct fan *b)
{
    double between[3] = {0};
    vector_add_scaled(between, 1 / b->area, b->reach);
    vector_add_scaled(between, -1 / a->area, a->reach);
    return vector_dot(a->normal, between) / vector_length(a->normal);
}

static bool are_layers(const struct fan *a, const struct fan *b)
{
    return fabs(facing_cosine(a, b)) > 0.98 && fabs(opening_sine(a, b)) < 0.02;
}

static bool only_touch(const struct rig *rig, const bool *face, const struct fan *fans,
                       size_t count)
{
    bool whole = true;
    for (size_t a = 0; a < count; a++) {
        whole &= is_closed(&fans[a]);
        for (size_t b = 0; whole && b < a; b++)
            whole = !are_layers(&fans[a], &fans[b]);
    }
    /* Lips that end where they meet have the shape of a seam in an armpit, so the joints decide. */
    return whole ||
           (count == 2 && facing_cosine(fans, fans + 1) < 0 &&
            opening_sine(fans, fans + 1) > 0.02 &&
            weight_share(rig, fans[0].vertex, face) + weight_share(rig, fans[1].vertex, face) > 0);
}

/* Links each vertex to the first with its weights, and returns whether those sets only touch. */
static bool link_by_weights(const struct rig *rig, const bool *face, const struct fan *fans,
                            const uint32_t *vertices, size_t count, struct blend *scratch,
                            uint32_t *links)
{
    struct fan sets[MOST_FANS] = {0};
    size_t set_count = 0;
    for (const uint32_t *vertex = vertices; vertex < vertices + count; vertex++) {
        struct fan *set = sets;
        while (set < sets + set_count &&
               weight_difference(scratch, rig, set->vertex, *vertex) > SEAM_DIFFERENCE)
            set++;
        if (set == sets + MOST_FANS)
            return false;
        if (set == sets + set_count)
            sets[set_count++].vertex = *vertex;
        links[*vertex] = set->vertex;
        set->area += fans[*vertex].area;
        set->border += fans[*vertex].border;
        vector_add_scaled(set->normal, 1, fans[*vertex].normal);
        vector_add_scaled(set->reach, 1, fans[*vertex].reach);
    }
    return only_touch(rig, face, sets, set_count);
}

/* The open fans become those that face as the first does, and those turned over 135 degrees. */
static void link_by_shape(const struct fan *fans, const uint32_t *vertices, size_t count,
                          uint32_t *links)
{
    const uint32_t *leaders[2] = {0};
    for (const uint32_t *vertex = vertices; vertex < vertices + count; vertex++) {
        if (is_closed(&fans[*vertex]))
            continue;
        bool turned = leaders[0] && facing_cosine(&fans[*vertex], &fans[*leaders[0]]) < -0.707;
        leaders[turned] = leaders[turned] ? leaders[turned] : vertex;
        links[*vertex] = *leaders[turned];
    }
}

uint32_t *part_touching(const struct rig *rig, enum touch_rule rule, const uint32_t *groups,
                        const uint32_t *starts, const uint32_t *members)
{
    g_autofree struct fan *fans = find_fans(rig, groups);
    g_autofree bool *face = joints_of_face(rig);
    struct blend scratch = blend_create(rig);
    uint32_t *links = count_up(rig->vertex_count);
    for (const uint32_t *start = starts; *start < rig->vertex_count; start++) {
        const uint32_t *vertices = members + start[0];
        size_t count = start[1] - start[0];
        if (rule == TOUCH_PARTS)
            link_by_shape(fans, vertices, count, links);
        else if (count > 1 && !link_by_weights(rig, face, fans, vertices, count, &scratch, links))
            for (size_t i = 0; i < count; i++)
                links[vertices[i]] = vertices[0];
    }
    blend_free(&scratch);
    return links;
}
