#include "rigging/weights/shape/scene.h"

#include "rigging/libraries.h"
#include "rigging/weights/shape/bones.h"

/* Debian 12 has only Embree 3, whose rays need a context, and Debian 13 has only Embree 4. */
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define TRACE(function, handle, ray) function(handle, ray, NULL)
#else
#include <embree3/rtcore.h>
#define TRACE(function, handle, ray)                                                               \
    function(handle, &(struct RTCIntersectContext){.instID = {RTC_INVALID_GEOMETRY_ID}}, ray)
#endif
#define EMBREE "libembree" G_STRINGIFY(RTC_VERSION_MAJOR) ".so." G_STRINGIFY(RTC_VERSION_MAJOR)

/* clang-format off */
#define FUNCTIONS(F) \
    F(rtcNewDevice) F(rtcGetDeviceError) F(rtcReleaseDevice) \
    F(rtcNewGeometry) F(rtcSetNewGeometryBuffer) F(rtcCommitGeometry) F(rtcReleaseGeometry) \
    F(rtcNewScene) F(rtcSetSceneFlags) F(rtcAttachGeometry) F(rtcCommitScene) F(rtcReleaseScene) \
    F(rtcOccluded1) F(rtcIntersect1) F(rtcPointQuery)
/* clang-format on */

static struct {
    FUNCTIONS(LIBRARY_POINTER)
} library;

struct scene {
    RTCDevice device;
    RTCScene handle;
    const vec3s *positions;
    uint32_t (*triangles)[3]; /* Embree's copy */
    float tie;                /* distances that differ by less are equal */
};

static void add_geometry(struct scene *scene, size_t vertex_count, const void *triangles,
                         size_t count)
{
    RTCGeometry geometry = library.rtcNewGeometry(scene->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    void *positions = library.rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3s), vertex_count);
    scene->triangles = library.rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof *scene->triangles, count);
    if (positions && scene->triangles) {
        memcpy(positions, scene->positions, vertex_count * sizeof(vec3s));
        memcpy(scene->triangles, triangles, count * sizeof *scene->triangles);
        library.rtcCommitGeometry(geometry);
        library.rtcAttachGeometry(scene->handle, geometry);
    }
    library.rtcReleaseGeometry(geometry);
}

static struct scene *scene_create(const struct surface *surface, const void *triangles,
                                  size_t count, float tie, struct error *error)
{
    static const struct library_function functions[] = {FUNCTIONS(LIBRARY_FUNCTION){0}};
    if (!library_load(EMBREE, functions, error))
        return NULL;
    g_autoptr(Scene) result = g_new(struct scene, 1);
    *result = (struct scene){
        .device = library.rtcNewDevice("threads=1"), .positions = surface->positions, .tie = tie};
    if (result->device) {
        result->handle = library.rtcNewScene(result->device);
        library.rtcSetSceneFlags(result->handle, RTC_SCENE_FLAG_ROBUST);
        if (count > 0)
            add_geometry(result, surface->vertex_count, triangles, count);
        library.rtcCommitScene(result->handle);
    }
    enum RTCError failure = library.rtcGetDeviceError(result->device);
    if (failure == RTC_ERROR_NONE)
        return g_steal_pointer(&result);
    error_set(error, "Embree could not index the mesh (its error %d)", failure);
    return NULL;
}

struct scene *scene_of_triangles(const struct surface *surface, struct error *error)
{
    return scene_create(surface, surface->triangles, surface->triangle_count, 2e-7f, error);
}

struct scene *scene_of_vertices(const struct surface *surface, const bool *chosen,
                                struct error *error)
{
    g_autofree uint32_t *corners = g_new(uint32_t, 3 * surface->vertex_count);
    size_t count = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        for (int k = 0; k < 3 && chosen[v]; k++)
            corners[count++] = v;
    return scene_create(surface, corners, count / 3, 1e-6f, error);
}

void scene_free(struct scene *scene)
{
    if (scene->handle)
        library.rtcReleaseScene(scene->handle);
    if (scene->device)
        library.rtcReleaseDevice(scene->device);
    g_free(scene);
}

static struct RTCRay ray(vec3s from, vec3s direction, float start, float end)
{
    return (struct RTCRay){.org_x = from.x,
                           .org_y = from.y,
                           .org_z = from.z,
                           .dir_x = direction.x,
                           .dir_y = direction.y,
                           .dir_z = direction.z,
                           .tnear = start,
                           .tfar = end,
                           .mask = ~0u};
}

bool scene_sees(const struct scene *scene, vec3s from, vec3s to)
{
    const float touching = 1e-4f;
    vec3s step = glms_vec3_sub(to, from);
    float length = glms_vec3_norm(step);
    if (length <= 2 * touching)
        return true;
    struct RTCRay sight = ray(from, glms_vec3_divs(step, length), touching, length - touching);
    TRACE(library.rtcOccluded1, scene->handle, &sight);
    return sight.tfar >= 0;
}

struct hit scene_cast(const struct scene *scene, vec3s from, vec3s direction)
{
    struct RTCRayHit cast = {.ray = ray(from, direction, 0, INFINITY),
                             .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    TRACE(library.rtcIntersect1, scene->handle, &cast);
    vec3s normal = vector(cast.hit.Ng_x, cast.hit.Ng_y, cast.hit.Ng_z);
    return (struct hit){cast.ray.tfar, glms_vec3_dot(normal, direction) > 0};
}

/* Sets the barycentric coordinates of the point's projection, and says whether that is inside. */
static bool project(const vec3s corners[3], vec3s point, float shares[3])
{
    vec3s normal = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]),
                                   glms_vec3_sub(corners[2], corners[0]));
    float sum = 0;
    for (int k = 0; k < 3; k++) {
        vec3s from = corners[(k + 1) % 3], side = glms_vec3_sub(corners[(k + 2) % 3], from);
        sum += shares[k] = glms_vec3_dot(normal, glms_vec3_cross(side, glms_vec3_sub(point, from)));
        if (shares[k] <= 0)
            return false;
    }
    for (int k = 0; k < 3; k++)
        shares[k] /= sum;
    return true;
}

static struct closest closest_on_triangle(const struct scene *scene, size_t triangle, vec3s point)
{
    struct closest best = {.distance = INFINITY};
    vec3s corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = scene->positions[best.corners[k] = scene->triangles[triangle][k]];
    if (project(corners, point, best.shares)) {
        for (int k = 0; k < 3; k++)
            best.point = add_scaled(best.point, corners[k], best.shares[k]);
        best.distance = glms_vec3_distance(point, best.point);
        return best;
    }
    for (int k = 0; k < 3; k++) {
        struct segment side = {corners[k], corners[(k + 1) % 3]};
        float share = segment_share(side, point);
        vec3s on_side = glms_vec3_lerp(side.from, side.to, share);
        if (glms_vec3_distance(point, on_side) < best.distance) {
            best.distance = glms_vec3_distance(point, on_side);
            best.point = on_side;
            best.shares[k] = 1 - share;
            best.shares[(k + 1) % 3] = share;
            best.shares[(k + 2) % 3] = 0;
        }
    }
    return best;
}

struct search {
    const struct scene *scene;
    struct closest best;
    unsigned triangle;
};

static bool consider(struct RTCPointQueryFunctionArguments *arguments)
{
    struct search *search = arguments->userPtr;
    struct RTCPointQuery *query = arguments->query;
    struct closest found =
        closest_on_triangle(search->scene, arguments->primID, vector(query->x, query->y, query->z));
    float tie = search->scene->tie;
    if (found.distance >=
        search->best.distance + (arguments->primID < search->triangle ? tie : -tie))
        return false;
    search->best = found;
    search->triangle = arguments->primID;
    query->radius = MIN(query->radius, found.distance + 3e-6f);
    return true;
}

struct closest scene_closest(const struct scene *scene, vec3s point)
{
    struct search search = {.scene = scene, .best.distance = INFINITY};
    struct RTCPointQuery query = {.x = point.x, .y = point.y, .z = point.z, .radius = INFINITY};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    library.rtcPointQuery(scene->handle, &query, &context, consider, &search);
    return search.best;
}
