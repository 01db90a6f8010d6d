#include "rigging/weights/binding.h"

#include "rigging/weights/examples.h"
#include "rigging/weights/solver.h"
#include "rigging/weights/templates/match.h"
#include "support/array.h"

bool binding_available(G_GNUC_UNUSED struct error *error)
{
    return true;
}

struct solver_summary solver_summary(size_t index)
{
    return solvers[index] ? solvers[index]->summary : (struct solver_summary){0};
}

/* For the first `solved` vertices. The others keep those of the figure's rig. */
static bool store_weights(const struct figure *figure, const struct weight_table *table,
                          size_t solved, struct rig *rig, struct error *error)
{
    const struct rig *old = figure->rig;
    size_t count = old->influence_offsets[old->vertex_count] - old->influence_offsets[solved];
    for (size_t v = 0; v < solved; v++)
        for (const struct influence *i = weight_row(table, figure->surface.welded[v]);
             i->weight > 0; i++)
            count++;
    bool allocated = count <= UINT32_MAX;
    rig->influence_offsets =
        array_resize(rig->influence_offsets, rig->vertex_count + 1, sizeof(uint32_t), &allocated);
    rig->influence_joints =
        array_resize(rig->influence_joints, count, sizeof(uint16_t), &allocated);
    rig->influence_weights = array_resize(rig->influence_weights, count, sizeof(float), &allocated);
    if (!allocated)
        return FAIL(error, "out of memory for %zu weights", count);
    uint32_t next = rig->influence_offsets[0] = 0;
    for (size_t v = 0; v < solved; v++) {
        for (const struct influence *i = weight_row(table, figure->surface.welded[v]);
             i->weight > 0; i++) {
            rig->influence_joints[next] = (uint16_t)figure->bones.list[i->bone].joint;
            rig->influence_weights[next++] = i->weight;
        }
        rig->influence_offsets[v + 1] = next;
    }
    for (size_t v = solved; v < rig->vertex_count; v++) {
        for (size_t i = old->influence_offsets[v]; i < old->influence_offsets[v + 1]; i++) {
            rig->influence_joints[next] = old->influence_joints[i];
            rig->influence_weights[next++] = old->influence_weights[i];
        }
        rig->influence_offsets[v + 1] = next;
    }
    return true;
}

static bool solve(const struct figure *figure, const struct template_match *match,
                  const struct bind_options *options, struct rig *result, struct error *error)
{
    const struct solver *solver = solvers[options->solver];
    g_autoptr(Examples) frames = NULL;
    if (solver->summary.takes_frames && options->frames &&
        !(frames = examples_read(options->frames, figure, error)))
        return false;
    struct problem problem = {.surface = &figure->surface,
                              .bones = &figure->bones,
                              .max_influences = options->max_influences,
                              .resolution = options->resolution,
                              .match = match,
                              .examples = frames,
                              .crew = options->crew,
                              .warn = options->warn};
    struct weight_table table;
    bool solved = solver_run(solver, &problem, &table, error) &&
                  rig_copy(result, figure->rig, error) &&
                  store_weights(figure, &table, figure->rig->vertex_count - options->rigid_vertices,
                                result, error);
    weight_table_free(&table);
    if (!solved)
        rig_free(result);
    return solved;
}

/* A prop must not shape the weights of the skin around it, nor bring in the joint it hangs from. */
static struct figure *figure_of_skin(const struct rig *rig, const struct bind_options *options,
                                     struct error *error)
{
    struct rig skin = *rig;
    skin.vertex_count -= options->rigid_vertices;
    while (skin.triangle_count && skin.triangles[3 * skin.triangle_count - 1] >= skin.vertex_count)
        skin.triangle_count--;
    struct figure *figure = figure_create(&skin, options->welds, options->joints, error);
    if (figure)
        figure->rig = rig;
    return figure;
}

enum bind_status rig_bind(const struct rig *rig, const struct bind_options *options,
                          struct rig *result, struct error *error)
{
    *result = (struct rig){0};
    g_autoptr(Figure) target = figure_of_skin(rig, options, error);
    if (!target)
        return BIND_FAILED;
    g_autoptr(Figure) template = NULL;
    g_autoptr(TemplateMatch) match = NULL;
    if (solvers[options->solver]->summary.needs_template) {
        if (!dense_load(error) || !(template = figure_of_template(options->template, error)))
            return BIND_FAILED;
        if (!(match = match_create(template, target, options->joint_map, error)))
            return options->joint_map ? BIND_FAILED : BIND_TEMPLATE_UNFIT;
    }
    return solve(target, match, options, result, error) ? BIND_DONE : BIND_FAILED;
}
