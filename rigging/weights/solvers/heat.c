/* Bone heat (Baran and Popovic 2007). Each vertex is warmed by its nearest bone, if it can see it,
 * and the heat spreads over the skin: (L + MH) w = MH p, with H = c / d^2. One factorisation serves
 * all bones. */
#include "rigging/weights/shape/scene.h"
#include "rigging/weights/solvers/pieces.h"

/* The paper's c is 1. Blender behaves as 4, which is also nearer to what artists paint. */
static const double conductance = 4;

/* In diagonals: a vertex on a bone is taken to be this far from it. */
static const float touching = 1e-4f;

/* Bones that meet at a joint are equally near to the skin around it, and share the warming. The
 * share falls to 0 over this much relative distance, so that rounding decides nothing. */
static const float tie = 1e-2f;

/* An island with less than this share of its area in sight of a bone is warmed through walls too.
 * Otherwise a coat would hang on the few vertices that see in, or make the system singular. */
static const double enough_in_sight = 0.25;

/* The body, an island with over this share of the area, always gets some heat through walls, since
 * the bones of a fin or a wing often lie behind one. A smaller island may be a stiff piece,
 * and the bone behind the wall its neighbour's. */
static const double body_area = 0.2, through_body = 0.15;

struct source {
    uint32_t bone;
    bool in_sight;
    double heat; /* this bone's entry of MHp */
};

/* A bone seems further the less squarely it lies behind the skin, and so one finger does not take
 * the side of the next. Those in front are all alike, or the lining of a boot would take the other
 * leg. */
static float seeming_distance(const struct surface *surface, size_t v, vec3s on_bone)
{
    vec3s outwards = glms_vec3_sub(surface->positions[v], on_bone);
    float distance = MAX(glms_vec3_norm(outwards), touching);
    return distance / (0.8f + MAX(0, glms_vec3_dot(outwards, surface->normals[v]) / distance));
}

/* Where a bone branches, as a hand does into fingers, the skin around each child is the child's.
 * So these segments stop short. scripts/benchmarks/rig-weights measures the gain. */
static vec3s warming_point(const struct bone *bone, vec3s point)
{
    const float reach = bone->segment_count > 1 ? 0.85f : 1;
    vec3s best = bone->segments->from;
    for (const struct segment *whole = bone->segments; whole < bone->segments + bone->segment_count;
         whole++) {
        struct segment part = {whole->from, glms_vec3_lerp(whole->from, whole->to, reach)};
        vec3s closest = segment_closest(part, point);
        if (glms_vec3_distance2(point, closest) < glms_vec3_distance2(point, best))
            best = closest;
    }
    return best;
}

/* A list of `struct source`. */
static GArray *find_sources(const struct surface *surface, const struct bones *bones,
                            const struct scene *skin, size_t v)
{
    vec3s point = surface->positions[v];
    g_autofree float *seeming = g_new(float, bones->count);
    float nearest = INFINITY;
    for (size_t b = 0; b < bones->count; b++) {
        seeming[b] = seeming_distance(surface, v, warming_point(&bones->list[b], point));
        nearest = MIN(nearest, seeming[b]);
    }
    GArray *sources = g_array_new(false, false, sizeof(struct source));
    /* From the vertex itself, a ray to a bone on the skin could run just along an edge. */
    vec3s under_skin = add_scaled(point, surface->normals[v], -touching);
    double total = 0;
    for (uint32_t b = 0; b < bones->count; b++) {
        double share = 1 - (seeming[b] - nearest) / (tie * nearest);
        if (share <= 0)
            continue;
        vec3s on_bone = warming_point(&bones->list[b], point);
        double distance = MAX(glms_vec3_distance(point, on_bone), touching);
        struct source source = {b, scene_sees(skin, under_skin, on_bone),
                                share * surface->areas[v] * conductance / (distance * distance)};
        g_array_append_val(sources, source);
        total += share;
    }
    for (guint s = 0; s < sources->len; s++)
        g_array_index(sources, struct source, s).heat /= total;
    return sources;
}

/* Dims the sources that are out of sight, and adds MH to the Laplacian. */
static void connect_sources(const struct surface *surface, GArray *const *sources,
                            struct sparse *system)
{
    g_autofree double *areas = g_new0(double, surface->vertex_count);
    g_autofree double *in_sight = g_new0(double, surface->vertex_count);
    double total = 0;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        total += surface->areas[v];
        areas[surface->islands[v]] += surface->areas[v];
        in_sight[surface->islands[v]] +=
            g_array_index(sources[v], struct source, 0).in_sight * surface->areas[v];
    }
    for (size_t v = 0; v < surface->vertex_count; v++) {
        uint32_t island = surface->islands[v];
        double through_walls = fmax(areas[island] > body_area * total ? through_body : 0,
                                    1 - in_sight[island] / (enough_in_sight * areas[island]));
        for (guint s = 0; s < sources[v]->len; s++) {
            struct source *source = &g_array_index(sources[v], struct source, s);
            source->heat *= source->in_sight ? 1 : through_walls;
            *sparse_diagonal(system, v) += source->heat;
        }
    }
}

static void spread_bone(const struct factor *factor, GArray *const *sources, size_t bone,
                        struct weight_table *table)
{
    size_t count = table->vertex_count;
    g_autofree double *heat = g_new0(double, count);
    g_autofree double *weights = g_new(double, count);
    for (size_t v = 0; v < count; v++)
        for (guint s = 0; s < sources[v]->len; s++)
            if (g_array_index(sources[v], struct source, s).bone == bone)
                heat[v] = g_array_index(sources[v], struct source, s).heat;
    factor_solve(factor, heat, weights);
    weight_table_add_bone(table, bone, weights);
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    g_autoptr(Scene) skin = scene_of_triangles(problem->surface, error);
    if (!skin)
        return false;
    g_autofree GArray **sources = g_new(GArray *, table->vertex_count);
#pragma omp parallel for num_threads(problem->crew.threads) schedule(dynamic, 64)
    for (size_t v = 0; v < table->vertex_count; v++) {
        crew_report(problem->crew, "looking for bones", v, table->vertex_count);
        sources[v] = find_sources(problem->surface, problem->bones, skin, v);
    }
    g_autoptr(Sparse) system = surface_laplacian(problem->surface);
    connect_sources(problem->surface, sources, system);
    g_autoptr(Factor) factorised = factor_create(system, NULL, error);
    size_t bones = factorised ? problem->bones->count : 0;
#pragma omp parallel for num_threads(problem->crew.threads) schedule(dynamic)
    for (size_t bone = 0; bone < bones; bone++) {
        crew_report(problem->crew, "spreading heat", bone, bones);
        spread_bone(factorised, sources, bone, table);
    }
    stiffen_pieces(problem, table);
    for (size_t v = 0; v < table->vertex_count; v++)
        g_array_unref(sources[v]);
    return factorised != NULL;
}

const struct solver heat_solver = {
    .name = "heat",
    .description = "bone heat, spread over the skin",
    .repairs_head = true,
    .solve = solve,
};
