/* Dijkstra's search from all bones at once. A bone that is not among a cell's nearest cannot be
 * among the nearest of any cell reached through it, so the cost does not grow with the bones. */
#include "rigging/weights/shape/geodesics.h"

static struct bone_cell cell_at(const struct voxels *voxels, const struct bone *bone, int place)
{
    float distance = bone_distance(bone, voxels_centre(voxels, place));
    return (struct bone_cell){voxels->cells[place], distance / voxels->side};
}

/* Walks the part of the segment that can be in the grid, whose diagonal is about 1. */
static void add_cells(const struct voxels *voxels, const struct bone *bone, struct segment segment,
                      GArray *cells)
{
    vec3s middle = segment_closest(segment, glms_vec3_zero());
    vec3s along = glms_vec3_normalize(glms_vec3_sub(segment.to, segment.from));
    vec3s from = segment_closest(segment, add_scaled(middle, along, -1));
    vec3s to = segment_closest(segment, add_scaled(middle, along, 1));
    int steps = 1 + (int)(4 * glms_vec3_distance(from, to) / voxels->side);
    for (int step = 0, last = -1; step <= steps; step++) {
        int place = voxels_place(voxels, glms_vec3_lerp(from, to, (float)step / (float)steps));
        if (place != last && place >= 0 && voxels->cells[place] >= 0) {
            struct bone_cell cell = cell_at(voxels, bone, place);
            g_array_append_val(cells, cell);
        }
        last = place;
    }
}

GArray *bone_cells(const struct voxels *voxels, const struct bone *bone)
{
    GArray *cells = g_array_new(false, false, sizeof(struct bone_cell));
    for (size_t s = 0; s < bone->segment_count; s++)
        add_cells(voxels, bone, bone->segments[s], cells);
    if (cells->len > 0)
        return cells;
    float nearest = INFINITY;
    for (size_t c = 0; c < voxels->count; c++)
        nearest = fminf(nearest, cell_at(voxels, bone, voxels->places[c]).distance);
    for (size_t c = 0; c < voxels->count; c++) {
        struct bone_cell cell = cell_at(voxels, bone, voxels->places[c]);
        if (cell.distance <= nearest + 0.01f)
            g_array_append_val(cells, cell);
    }
    return cells;
}

bool path_offer(struct path *row, size_t width, struct path path)
{
    if (path.length >= row[width - 1].length)
        return false;
    size_t slot = 0;
    while (slot < width - 1 && row[slot].bone != path.bone)
        slot++;
    if (path.length >= row[slot].length)
        return false;
    for (; slot > 0 && path.length < row[slot - 1].length; slot--)
        row[slot] = row[slot - 1];
    row[slot] = path;
    return true;
}

struct visit {
    int32_t cell;
    struct path path;
};

struct search {
    const struct voxels *voxels;
    size_t width;
    struct path *paths;
    /* Visits by whole length. No step is shorter than 1, so a bucket needs no order. */
    GPtrArray *buckets;
    int steps[27];
    float step_lengths[27];
};

static void reach(struct search *search, struct visit visit)
{
    if (!path_offer(search->paths + visit.cell * search->width, search->width, visit.path))
        return;
    guint bucket = (guint)visit.path.length;
    while (search->buckets->len <= bucket)
        g_ptr_array_add(search->buckets, g_array_new(false, false, sizeof visit));
    g_array_append_val(search->buckets->pdata[bucket], visit);
}

/* Returns false for a path that has since been bettered. */
static bool extend(struct search *search, struct visit visit)
{
    const struct path *row = search->paths + visit.cell * search->width;
    size_t slot = 0;
    while (slot < search->width && row[slot].bone != visit.path.bone)
        slot++;
    if (slot == search->width || row[slot].length < visit.path.length)
        return false;
    const int32_t *around = search->voxels->cells + search->voxels->places[visit.cell];
    for (int n = 0; n < 27; n++) {
        struct path path = {visit.path.bone, visit.path.length + search->step_lengths[n]};
        if (around[search->steps[n]] >= 0)
            reach(search, (struct visit){around[search->steps[n]], path});
    }
    return true;
}

static void start(struct search *search, const struct bones *bones)
{
    for (size_t i = 0; i < search->voxels->count * search->width; i++)
        search->paths[i] = (struct path){UINT32_MAX, INFINITY};
    for (int n = 0; n < 27; n++) {
        search->steps[n] = voxels_step(search->voxels, n);
        search->step_lengths[n] = sqrtf((float)((n % 3 != 1) + (n / 3 % 3 != 1) + (n / 9 != 1)));
    }
    /* A bone far outside the mesh is as good as one a diagonal away, and needs fewer buckets. */
    float farthest = 1 / search->voxels->side;
    for (uint32_t b = 0; b < bones->count; b++) {
        g_autoptr(GArray) cells = bone_cells(search->voxels, &bones->list[b]);
        for (guint c = 0; c < cells->len; c++) {
            struct bone_cell seed = g_array_index(cells, struct bone_cell, c);
            reach(search, (struct visit){seed.cell, {b, MIN(seed.distance, farthest)}});
        }
    }
}

struct path *geodesics_create(const struct voxels *voxels, const struct bones *bones, size_t width,
                              struct crew crew, struct error *error)
{
    struct search search = {.voxels = voxels, .width = width};
    size_t total = voxels->count * width, settled = 0;
    search.paths = g_try_new(struct path, total);
    if (!search.paths) {
        error_set(error, "out of memory for %zu voxels: try a lower --resolution", voxels->count);
        return NULL;
    }
    search.buckets = g_ptr_array_new();
    start(&search, bones);
    for (guint bucket = 0; bucket < search.buckets->len; bucket++) {
        g_autoptr(GArray) visits = search.buckets->pdata[bucket];
        for (guint v = 0; v < visits->len; v++)
            settled += extend(&search, g_array_index(visits, struct visit, v));
        if (crew.progress)
            crew.progress("finding paths", MIN(1, (double)settled / (double)total));
    }
    g_ptr_array_unref(search.buckets);
    return search.paths;
}
