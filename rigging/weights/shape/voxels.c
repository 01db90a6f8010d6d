#include "rigging/weights/shape/voxels.h"

/* A byte per place. Bit 2 x axis + d is about one of the six directions: d is 0 for rising. */
enum { DIRECTIONS = 0x3f, SHELL = 0x40 };

/* The grid is centred on the mesh and odd in size, and its cells do not divide the mesh evenly.
 * So swapping or mirroring axes changes nothing, and neither the plane of symmetry nor a side of
 * the bounding box lies between two cells, where rounding would decide. */
static void lay_out(struct voxels *voxels, const struct surface *surface, size_t resolution)
{
    vec3s reach = {0};
    for (size_t v = 0; v < surface->vertex_count; v++)
        reach = glms_vec3_maxv(reach, glms_vec3_abs(surface->positions[v]));
    voxels->side = 2 * glms_vec3_max(reach) / ((float)resolution - 0.3183f);
    for (int k = 0; k < 3; k++) {
        voxels->size[k] = 2 * (int)lroundf(reach.raw[k] / voxels->side) + 3;
        voxels->strides[k] = k ? voxels->strides[k - 1] * voxels->size[k - 1] : 1;
    }
}

vec3s voxels_centre(const struct voxels *voxels, int place)
{
    vec3s centre;
    for (int k = 0; k < 3; k++) {
        int index = place / voxels->strides[k] % voxels->size[k] - voxels->size[k] / 2;
        centre.raw[k] = (float)index * voxels->side;
    }
    return centre;
}

int voxels_place(const struct voxels *voxels, vec3s point)
{
    int place = 0;
    for (int k = 0; k < 3; k++) {
        int middle = voxels->size[k] / 2;
        long index = lroundf(point.raw[k] / voxels->side);
        if (labs(index) >= middle)
            return -1;
        place += ((int)index + middle) * voxels->strides[k];
    }
    return place;
}

/* A direction along which a cell's centre must lie in a range, for the cell to touch a triangle. */
struct slab {
    vec3s axis;
    float low, high;
};

static struct slab slab_of(const vec3s corners[3], vec3s axis)
{
    vec3s along = vector(glms_vec3_dot(axis, corners[0]), glms_vec3_dot(axis, corners[1]),
                         glms_vec3_dot(axis, corners[2]));
    float radius = glms_vec3_norm_one(axis) / 2;
    return (struct slab){axis, glms_vec3_min(along) - radius, glms_vec3_max(along) + radius};
}

/* The normal and the nine edge-by-axis directions of the separating axis test. */
enum { SLAB_COUNT = 10 };

static bool within(const struct slab slabs[SLAB_COUNT], vec3s centre)
{
    for (int s = 0; s < SLAB_COUNT; s++) {
        float along = glms_vec3_dot(slabs[s].axis, centre);
        if (along < slabs[s].low || along > slabs[s].high)
            return false;
    }
    return true;
}

/* Marks each place that the triangle touches as shell, with the directions that it faces. */
static void mark_triangle(const struct voxels *voxels, const struct surface *surface, size_t t,
                          uint8_t *shell)
{
    vec3s corners[3], normal = glms_vec3_normalize(surface_area_vector(surface, t));
    for (int k = 0; k < 3; k++)
        corners[k] = glms_vec3_divs(surface->positions[surface->triangles[t][k]], voxels->side);
    struct slab slabs[SLAB_COUNT] = {slab_of(corners, normal)};
    int low[3], high[3], middle = 0;
    uint8_t mark = SHELL;
    for (int k = 0; k < 3; k++) {
        vec3s axis = vector(k == 0, k == 1, k == 2);
        for (int e = 0; e < 3; e++) {
            vec3s edge = glms_vec3_sub(corners[(e + 1) % 3], corners[e]);
            slabs[1 + 3 * k + e] = slab_of(corners, glms_vec3_cross(axis, edge));
        }
        struct slab extent = slab_of(corners, axis);
        low[k] = MAX((int)ceilf(extent.low), 1 - voxels->size[k] / 2);
        high[k] = MIN((int)floorf(extent.high), voxels->size[k] / 2 - 1);
        middle += voxels->size[k] / 2 * voxels->strides[k];
        if (fabsf(normal.raw[k]) > 0.1f)
            mark |= (uint8_t)(1 << (2 * k + (normal.raw[k] < 0)));
    }
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0]; x <= high[0]; x++)
                if (within(slabs, vector((float)x, (float)y, (float)z)))
                    shell[middle + x + y * voxels->strides[1] + z * voxels->strides[2]] |= mark;
}

/* Looks from every place in one direction. `walls` gets its bit where there is shell that way, and
 * `backs` where the first such shell is seen only from behind. */
static void look(const struct voxels *voxels, int direction, const uint8_t *shell, uint8_t *walls,
                 uint8_t *backs)
{
    int total = voxels->strides[2] * voxels->size[2], axis = direction / 2;
    int stride = voxels->strides[axis], block = stride * voxels->size[axis];
    int step = direction % 2 ? -stride : stride;
    uint8_t bit = (uint8_t)(1 << direction), both = (uint8_t)(3 << 2 * axis);
    for (int start = 0; start < total; start += block) {
        for (int i = stride; i < block; i++) {
            int place = start + (step < 0 ? i : block - 1 - i), next = place + step;
            walls[place] |= shell[next] ? bit : walls[next] & bit;
            if (shell[next] ? (shell[next] & both) == bit : backs[next] & bit)
                backs[place] |= bit;
        }
    }
}

static void fill(struct voxels *voxels, const struct surface *surface, size_t resolution)
{
    *voxels = (struct voxels){0};
    lay_out(voxels, surface, resolution);
    int total = voxels->strides[2] * voxels->size[2];
    g_autofree uint8_t *shell = g_new0(uint8_t, 3 * (size_t)total);
    uint8_t *walls = shell + total, *backs = walls + total;
    for (size_t v = 0; v < surface->vertex_count; v++)
        shell[voxels_place(voxels, surface->positions[v])] = SHELL;
    for (size_t t = 0; t < surface->triangle_count; t++)
        mark_triangle(voxels, surface, t, shell);
    for (int direction = 0; direction < 6; direction++)
        look(voxels, direction, shell, walls, backs);

    /* A flood fill would leak through any hole. Walls all round do not, whichever way they face,
     * and four seen from behind also fill an open tube and the column under a hole. */
    GArray *places = g_array_new(false, false, sizeof(int32_t));
    voxels->cells = g_new(int32_t, total);
    for (int32_t place = 0; place < total; place++) {
        bool solid = shell[place] || walls[place] == DIRECTIONS ||
                     (backs[place] && __builtin_popcount(backs[place]) >= 4);
        voxels->cells[place] = solid ? (int32_t)places->len : -1;
        if (solid)
            g_array_append_val(places, place);
    }
    voxels->count = places->len;
    voxels->places = (int32_t *)g_array_free(places, false);
}

void voxels_free(struct voxels *voxels)
{
    g_free(voxels->cells);
    g_free(voxels->places);
}

struct voxels voxels_create(const struct surface *surface, size_t resolution, size_t cells,
                            size_t most)
{
    struct voxels voxels;
    if (resolution == 0) {
        const double trial = 48;
        fill(&voxels, surface, (size_t)trial);
        resolution = (size_t)(trial * cbrt((double)cells / (double)voxels.count));
        voxels_free(&voxels);
        /* In steps of 4, so that a cell more or less in the trial rarely changes it. */
        resolution = CLAMP(resolution / 4 * 4, LEAST_RESOLUTION, most);
    }
    fill(&voxels, surface, resolution);
    return voxels;
}
