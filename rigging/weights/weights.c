#include "rigging/weights/weights.h"

#include "rigging/blend.h"
#include "rigging/weights/solvers/examples.h"
#include "rigging/weights/templates/match.h"

/* For the vertices that the figure's surface has. The others keep theirs. */
static void store_weights(const struct figure *figure, const struct weight_table *table,
                          size_t solved, struct rig *rig)
{
    struct blend blend = blend_create(rig);
    struct weight_edit edit = weight_edit_start(rig);
    edit.most = table->width;
    for (uint32_t v = 0; v < solved; v++) {
        for (const struct influence *i = weight_row(table, figure->surface.welded[v]);
             i->weight > 0; i++)
            blend_add(&blend, figure->bones.list[i->bone].joint, i->weight);
        weight_edit_set(&edit, &v, 1, &blend);
        blend_clear(&blend);
    }
    weight_edit_finish(&edit);
    blend_free(&blend);
}

static bool solve(const struct figure *figure, const struct template_match *match,
                  const struct weight_options *options, struct rig *result, struct error *error)
{
    const struct solver *solver = options->solver;
    g_autoptr(Examples) frames = NULL;
    if (solver->takes_frames && options->frames &&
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
    bool solved =
        solver_run(solver, &problem, &table, error) && rig_copy(result, figure->rig, error);
    if (solved)
        store_weights(figure, &table, result->vertex_count - options->rigid_vertices, result);
    g_free(table.influences);
    return solved;
}

/* A prop must not shape the weights of the skin around it, nor bring in the joint it hangs from. */
static struct figure *figure_of_skin(const struct rig *rig, const struct weight_options *options,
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

enum solve_status solve_weights(const struct rig *rig, const struct weight_options *options,
                                struct rig *result, struct error *error)
{
    *result = (struct rig){0};
    g_autoptr(Figure) target = figure_of_skin(rig, options, error);
    if (!target)
        return SOLVE_FAILED;
    g_autoptr(Figure) template = NULL;
    g_autoptr(TemplateMatch) match = NULL;
    if (options->solver->needs_template) {
        if (!dense_load(error) || !(template = figure_of_template(options->template, error)))
            return SOLVE_FAILED;
        if (!(match = match_create(template, target, options->joint_map, error)))
            return options->joint_map ? SOLVE_FAILED : SOLVE_TEMPLATE_UNFIT;
    }
    return solve(target, match, options, result, error) ? SOLVE_DONE : SOLVE_FAILED;
}
