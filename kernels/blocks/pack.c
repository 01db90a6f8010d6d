/* Writes a planned window as the block stream of layout.h. */
#include "blocks/plan.h"

/* Where a window's lists start, in bytes; the steps are first. */
struct offsets {
    size_t table, lane_vertices, weights, vertices, end;
};

static struct offsets lay_out(const struct planner *planner, const struct plan *plan)
{
    size_t numbers = 1 + (plan->patched_blocks > 0), rows = 0,
           row_bytes = planner->lanes * sizeof(float);
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        numbers += step_numbers(step->kind, step->rows, planner->lanes);
        rows += step->rows * weighted_blocks(step->kind);
    }
    struct offsets at = {.table = round_up(numbers * sizeof(uint16_t), sizeof(uint64_t))};
    size_t table_bytes = plan->sorted * round_up(plan->count, planner->lanes) * sizeof(uint16_t);
    at.lane_vertices = at.table + table_bytes;
    at.weights = round_up(at.lane_vertices + planner->scatters * table_bytes, CACHE_LINE);
    at.vertices = at.weights + rows * row_bytes;
    rows = plan_blocks(planner, plan) * block_rows(planner->blocks->format);
    at.end = round_up(at.vertices + rows * row_bytes, CACHE_LINE);
    return at;
}

size_t skinlab_packed_size(const struct planner *planner, const struct plan *plan)
{
    return lay_out(planner, plan).end;
}

/* Lists the entries of any step but a gather, and marks each joint with its row. The base is marked
 * last, with a row that the step does not have. */
static void pack_entries(struct planner *planner, const struct step *step, uint16_t *entries)
{
    bool has_base = step->base < step->joint_count;
    /* The zero matrix follows the joints. */
    uint16_t base =
        has_base ? step->joints[step->base].joint : (uint16_t)planner->mesh->joint_count;
    if (step->kind != STEP_QUATERNIONS)
        *entries++ = base;
    marks_forget(&planner->marks);
    for (size_t i = 0; i < step->joint_count; i++) {
        uint16_t joint = step->joints[i].joint;
        if (i != step->base)
            entries[mark_joint(&planner->marks, joint)] =
                has_base ? skinlab_difference_entry(planner, joint, base) : joint;
    }
    if (has_base)
        mark_joint(&planner->marks, base);
}

/* `width` lanes side by side: a row of a pair is a row of each of its blocks. */
static void pack_weights(const struct planner *planner, const struct step *step, size_t first,
                         const uint16_t *vertices, size_t width, float *rows)
{
    const uint16_t *joints = planner->mesh->influence_joints;
    const float *weights = planner->mesh->influence_weights;
    const struct joint_mark *marks = planner->marks.joints;
    for (size_t lane = 0; lane < width; lane++) {
        const uint32_t *offsets = planner->mesh->influence_offsets + first + vertices[lane];
        float unused = 0;
        for (size_t i = offsets[0], end = offsets[1]; i < end; i++) {
            size_t row = marks[joints[i]].number;
            /* A joint of weight zero may have any mark, and adds nothing. */
            *(row < step->rows ? &rows[row * width + lane] : &unused) += weights[i];
        }
        if (step->kind == STEP_QUATERNIONS)
            rows[marks[joints[heaviest_influence(offsets, weights)]].number * width + lane] *= -1;
    }
}

/* Spare slots repeat the lane's first joint, with a weight of zero. */
static void pack_gather(const struct planner *planner, const struct step *step, size_t first,
                        const uint16_t *vertices, uint16_t *joints, float *rows)
{
    const skinlab_mesh *mesh = planner->mesh;
    size_t lanes = planner->lanes;
    for (size_t lane = 0; lane < lanes; lane++) {
        const uint32_t *offsets = mesh->influence_offsets + first + vertices[lane];
        size_t at = lane;
        for (size_t i = offsets[0], end = offsets[1]; i < end; i++) {
            if (mesh->influence_weights[i] != 0) {
                rows[at] = mesh->influence_weights[i];
                joints[at] = mesh->influence_joints[i];
                at += lanes;
            }
        }
        for (; at < step->rows * lanes; at += lanes)
            joints[at] = joints[lane];
    }
}

/* Returns how many blocks come before STEP_MORPHED. */
static size_t pack_steps(struct planner *planner, const struct plan *plan, uint16_t *numbers,
                         float *rows)
{
    size_t unmoved = 0;
    const uint16_t *vertices = plan->vertices;
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        size_t width = weighted_blocks(step->kind) * planner->lanes;
        size_t place = (size_t)(vertices - plan->vertices),
               end = place + step_blocks(step->kind) * planner->lanes;
        if (plan->patched_blocks && place <= plan->first_moved && plan->first_moved < end) {
            *numbers++ = STEP_MORPHED;
            unmoved = place / planner->lanes;
        }
        bool doubled = step->kind == STEP_UNION && planner->blocks->bound.inverse_transpose;
        numbers[STEP_KIND] = (uint16_t)(doubled ? STEP_INVERSE_UNION : step->kind);
        numbers[STEP_ROWS] = (uint16_t)step->rows;
        if (step->kind == STEP_GATHER) {
            pack_gather(planner, step, plan->first, vertices, numbers + STEP_ENTRIES, rows);
        } else {
            pack_entries(planner, step, numbers + STEP_ENTRIES);
            if (step->rows > 0)
                pack_weights(planner, step, plan->first, vertices, width, rows);
        }
        numbers += step_numbers(step->kind, step->rows, planner->lanes);
        rows += step->rows * width;
        vertices = plan->vertices + end;
    }
    numbers[STEP_KIND] = STEP_END;
    return unmoved;
}

static void pack_block(const struct planner *planner, size_t first, const uint16_t *vertices,
                       float *row)
{
    const skinlab_mesh *mesh = planner->mesh;
    struct format format = planner->blocks->format;
    size_t lanes = planner->lanes;
    for (unsigned attribute = 0; attribute < format.attributes; attribute++, row += 3 * lanes) {
        for (size_t lane = 0; lane < lanes; lane++) {
            const float *xyz = mesh_attribute(mesh, attribute, first + vertices[lane]);
            row[lane] = xyz[0];
            row[lanes + lane] = xyz[1];
            row[2 * lanes + lane] = xyz[2];
        }
    }
    for (size_t lane = 0; has_signs(format) && lane < lanes; lane++)
        *row++ = mesh_tangent_sign(mesh, first + vertices[lane]);
    for (size_t word = 0; word < format.uv_words; word++)
        for (size_t lane = 0; lane < lanes; lane++)
            memcpy(row++, mesh_uv(mesh, first + vertices[lane]) + word * WORD_BYTES, WORD_BYTES);
}

void skinlab_pack_window(struct planner *planner, const struct plan *plan, char *memory,
                         struct window *window)
{
    struct offsets at = lay_out(planner, plan);
    uint16_t *table = plan->sorted ? (uint16_t *)(memory + at.table) : NULL;
    float *weights = memset(memory + at.weights, 0, at.vertices - at.weights);
    float *vertices = (float *)(memory + at.vertices);
    *window = (struct window){
        .steps = (uint16_t *)memory,
        .weights = weights,
        .vertices = vertices,
        .table = table,
        .block_count = plan_blocks(planner, plan),
        .bytes = at.end,
    };
    if (plan->sorted && planner->scatters)
        window->lane_vertices =
            memcpy(memory + at.lane_vertices, plan->vertices, at.lane_vertices - at.table);
    window->unmoved_blocks = pack_steps(planner, plan, (uint16_t *)memory, weights);
    for (size_t place = 0; place < plan->lane_count; place += planner->lanes)
        pack_block(planner, plan->first, plan->vertices + place,
                   vertices + place * block_rows(planner->blocks->format));
    for (size_t vertex = 0; table && vertex < plan->count; vertex++)
        table[vertex] = stage_offset(plan->places[vertex], planner->lanes);
}
