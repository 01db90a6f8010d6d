/* Builds small glTF files in the test's own folder, and checks what is read from them. */
#ifndef TESTS_DATASETS_FORMATS_BUILDER_H
#define TESTS_DATASETS_FORMATS_BUILDER_H

#include "datasets/formats/gltf/gltf_file.h"
#include "datasets/formats/model.h"
#include "datasets/formats/scene/source_file.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* An arm along x: a shoulder at the origin (node 0), an elbow at x = 1 (node 1), and a triangle
 * (node 2) with a corner on each and one shared by both. The clip "bend" turns the elbow about z by
 * 90 degrees in a second. */
enum { POSITIONS, JOINTS, WEIGHTS, INVERSE_BINDS, TIMES, ROTATIONS, ARM_ACCESSORS };
#define ARM_AT_REST 0, 0, 0, 2, 0, 0, 1, 1, 0
#define ARM_BENT 0, 0, 0, 1, 1, 0, 0.5f, 0.5f, 0
#define PRIMITIVE "/meshes/0/primitives/0"

struct sample {
    char *folder;
    cJSON *json;
    GByteArray *binary;
    struct rig rig;
    struct model_notes notes;
};

/* The state is a sample that holds the arm; the working folder is empty. */
int sample_setup(void **state);
int sample_teardown(void **state);
#define SAMPLE_TEST(test) cmocka_unit_test_setup_teardown(test, sample_setup, sample_teardown)

/* What a JSON pointer such as /nodes/0/name points at, or NULL. */
cJSON *at(cJSON *json, const char *pointer);

/* Puts JSON, with ' for ", at a JSON pointer. "-" appends to a list, and "" removes. */
G_GNUC_PRINTF(3, 4) void set(struct sample *sample, const char *pointer, const char *format, ...);

/* Each returns the new element's index. */
int add_view(struct sample *sample, const void *bytes, size_t size);
int add_accessor(struct sample *sample, const char *type, int component_type, size_t count,
                 const void *bytes, size_t size);

#define ARRAY(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})
#define FLOATS(sample, type, count, ...)                                                           \
    add_accessor(sample, type, COMPONENT_FLOAT, count, ARRAY(float, __VA_ARGS__))

/* As a GLB if the name ends so; else the buffer is embedded, unless it has a URI. */
void save(struct sample *sample, const char *path);

/* Into sample->rig, which must succeed. `reload` saves first. */
void load(struct sample *sample, const char *path);
void reload(struct sample *sample);

/* Writes arm.glb back with the change to `after`, which it frees. Leaves the output in sample->rig,
 * and in `file` if that is given. */
void write_back(struct sample *sample, struct rig *after, struct gltf_file *file);
extern char write_warnings[4096]; /* of the latest write_back */

/* These take a part of the message. */
void assert_contains(const char *text, const char *part);
void assert_refused(const char *path, const char *cause);
void assert_refused_with(struct sample *sample, const char *pointer, const char *value,
                         const char *cause);
void assert_warned(const struct sample *sample, const char *warning);

void assert_floats(const float *actual, const float *expected, size_t size);

/* The rig in that pose, for rig_free; a NULL clip is the rest pose. */
struct rig posed(const struct rig *rig, const char *clip, double time);
void assert_posed(const struct rig *rig, const char *clip, double time, const float *expected,
                  size_t size);
#define ASSERT_POSED(sample, clip, time, ...)                                                      \
    assert_posed(&(sample)->rig, clip, time, ARRAY(float, __VA_ARGS__))

#endif
