#include "rigging/weights/weights.h"

#include "rigging/blend.h"
#include "rigging/repair/repair.h"
#include "rigging/weights/shape/rigid_parts.h"
#include "rigging/weights/solvers/examples.h"
#include "rigging/weights/templates/match.h"

/* For the vertices that the figure's surface has. The others keep theirs. */
static void store_weights(const struct figure *figure, const struct weight_table *table,
                          const int32_t *parts, size_t solved, struct rig *rig)
{
    struct blend blend = blend_create(rig);
    struct weight_edit edit = weight_edit_start(rig);
    edit.most = table->width;
    for (uint32_t v = 0; v < solved; v++) {
        uint32_t welded = figure->surface.welded[v];
        int32_t carrier = parts[figure->surface.islands[welded]];
        if (carrier >= 0)
            blend_add(&blend, (size_t)carrier, 1);
        else
            for (const struct influence *i = weight_row(table, welded); i->weight > 0; i++)
                blend_add(&blend, figure->bones.list[i->bone].joint, i->weight);
        weight_edit_set(&edit, &v, 1, &blend);
        blend_clear(&blend);
    }
    weight_edit_finish(&edit);
    blend_free(&blend);
}

/* Weight spreads by distance, so a large head on a short neck gets some of the spine's. */
static void repair_head(const struct figure *figure, const struct weight_options *options,
                        struct rig *rig)
{
    struct twins twins = twins_find(rig, TOUCH_BY_WEIGHTS);
    struct head head;
    struct error no_head;
    if (head_find(rig, &twins, (struct head_choice){0}, &head, &no_head) &&
        joint_is_bone(&figure->bones, (size_t)head.head)) {
        if (head.neck >= 0 && !joint_is_bone(&figure->bones, (size_t)head.neck))
            head.neck = -1;
        memset(head.carried + rig->vertex_count - options->rigid_vertices, 0,
               options->rigid_vertices);
        repair_head_bleed(rig, &twins, &head, options->max_influences);
    }
    head_free(&head);
    twins_free(&twins);
}

static bool solve(const struct figure *figure, const int32_t *parts,
                  const struct template_match *match, const struct weight_options *options,
                  struct rig *result, struct error *error)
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
        store_weights(figure, &table, parts, result->vertex_count - options->rigid_vertices,
                      result);
    if (solved && solver->repairs_head)
        repair_head(figure, options, result);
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
    g_autofree bool *carriers = g_new0(bool, rig->joint_count);
    g_autofree int32_t *parts =
        find_rigid_parts(rig, target->roles, &target->surface, &target->bones, carriers);
    if (memchr(carriers, true, rig->joint_count))
        bones_remove(&target->bones, &target->surface, carriers);
    g_autoptr(Figure) template = NULL;
    g_autoptr(TemplateMatch) match = NULL;
    if (options->solver->template != TEMPLATE_UNUSED && options->template) {
        if (!dense_load(error) || !(template = figure_of_template(options->template, error)))
            return SOLVE_FAILED;
        if (!(match = match_create(template, target, options->joint_map, error)))
            return options->joint_map ? SOLVE_FAILED : SOLVE_TEMPLATE_UNFIT;
    }
    return solve(target, parts, match, options, result, error) ? SOLVE_DONE : SOLVE_FAILED;
}
