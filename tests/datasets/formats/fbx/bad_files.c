#include "checks.h"

static struct character *busy_arm(void)
{
    struct character *arm = character_arm();
    arm->shape = true;
    ADD_CURVE(arm, 2, ROTATION, 2, {0, 0, 'U', {1, 2}}, {0.5, 90, 'C'}, {1, 10, 'L'});
    return arm;
}

static void assert_refused(GBytes *bytes, const char *part)
{
    SCOPED_RIG rig;
    assert_fails(try_read(bytes, &rig), part);
    g_bytes_unref(bytes);
}

TEST(an_error_names_the_element)
{
    static const char *const faults[][3] = {
        {"a: 0,4,5,-2", "a: 0,4,99,-2",
         "Model 'skin': PolygonVertexIndex on line 24: polygon 0 uses point 99"},
        {"a: 0.5,0,0.5", "a: 0.5,0", "Vertices on line 21: 35 numbers are no multiple of 3"},
        {"a: 0.5,0,0.5", "a: 0.5,1.#INF,0.5", "Vertices on line 21: value 1 is not finite"},
        {"a: 0.5,0,0.5", "a: 0.5,oh,0.5", "Vertices on line 21: value 1 is not a number"},
        {"a: 0,4,5,1", "a: 0,4,50,1", "index 2 is 50, but there are 12 values"},
        {"UV: *24", "UV: 0\nOld: *24", "index 0 is 0, but there are 0 values"},
        {"a: 4,5,6,7", "a: 4,5,6,12", "Deformer 'lower': Indexes on line"},
        {"a: 4,5,6,7", "a: 4,5,6", "Deformer 'lower': 3 Indexes, but 4 Weights"},
        {"a: 1,1,1,1", "a: 1,-1,1,1", "a weight that is negative"},
        {"a: 0,90,10", "a: 0,90", "3 times, but 2 values"},
        {"a: 0,23093079000", "a: 23093079001,23093079000", "key 1 is earlier"},
        {"\"OO\",101,0", "\"OO\",101,103", "it is its own ancestor"},
        {"FBXVersion: 7400", "FBXVersion: 5800", "FBX version 5800 is not read"},
        {"Objects: {", "Outer: { Objects: {", "Outer on line 12: the file ends before its closing"},
        {"Objects:", "Things:", "the file has no Objects"},
        {"Objects: {", "Objects: }", "line 12 is not FBX"},
    };
    SCOPED_CHARACTER *arm = busy_arm();
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        assert_refused(replaced(character_write(arm, TEXT_7400), faults[i][0], faults[i][1]),
                       faults[i][2]);
}

TEST(nesting_has_a_limit)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < 100000; i++)
        g_string_append(text, "A: {\n");
    assert_refused(g_string_free_to_bytes(text),
                   "A on line 65: elements nest deeper than the limit of 64");
}

/* The array has the same bytes, and claims `count` numbers. */
static GBytes *claiming(const struct character *character, uint32_t count)
{
    size_t size;
    char *bytes = g_bytes_unref_to_data(character_write(character, BINARY_7400), &size);
    char *vertices = memmem(bytes, size, "Verticesd", 9);
    memcpy(vertices + 9, &(uint32_t){GUINT32_TO_LE(count)}, 4);
    return g_bytes_new_take(bytes, size);
}

TEST(an_array_is_not_inflated_past_its_bytes_or_the_limit)
{
    SCOPED_CHARACTER *arm = character_arm();
    assert_refused(claiming(arm, 4000000000), "cannot hold an array of 4000000000 numbers");
    assert_refused(claiming(arm, 39), "does not inflate to its 39 numbers");
    assert_refused(claiming(arm, 33), "does not inflate to its 33 numbers");

    enum { COUNT = FBX_LEAST_NUMBERS + 2 };
    g_autofree double *zeros = g_new0(double, COUNT);
    struct encoder to = encoder_start(BINARY_7400);
    begin(&to, "Objects", "");
    LEAF(&to, "Model", "LNS", 1.0, "Model", "void", "Mesh");
    begin(&to, "Geometry", "LNS", 2.0, "Geometry", "", "Mesh");
    array(&to, "Vertices", 'C', zeros, COUNT);
    end(&to);
    end(&to);
    begin(&to, "Connections", "");
    LEAF(&to, "C", "SLL", "OO", 2.0, 1.0);
    end(&to);
    assert_refused(encoder_finish(&to), "more numbers than the limit");
}

TEST(a_curve_that_repeats_without_end_is_past_the_limit)
{
    SCOPED_CHARACTER *arm = character_arm();
    arm->stop = 10000;
    ADD_CURVE(arm, 2, ROTATION, 2, {0, 0, 'L'}, {1e-6, 90, 'L'})->repeats = true;
    assert_refused(character_write(arm, BINARY_7400),
                   "take 'wave': Model 'lower': the file unpacks");
}

/* The last of `objects` is open, and gets much filler. `user` and `links` come 2000 times, with
 * an id for each #. */
static GBytes *much_used(const char *objects, const char *filler, const char *user,
                         const char *links)
{
    GString *text = g_string_new("; FBX 7.4.0\nObjects: {\n");
    g_string_append(text, objects);
    for (int i = 0; i < 20000; i++)
        g_string_append(text, filler);
    g_string_append(text, "\n}\n");
    g_autoptr(GString) connections = g_string_new("}\nConnections: {\n");
    for (int id = 10; id < 2010; id++) {
        g_autofree char *number = g_strdup_printf("%d", id);
        for (int i = 0; i < 2; i++) {
            g_autoptr(GString) line = g_string_new(i ? links : user);
            g_string_replace(line, "#", number, 0);
            g_string_append_printf(i ? connections : text, "%s\n", line->str);
        }
    }
    g_string_append_printf(text, "%s}\n", connections->str);
    return g_string_free_to_bytes(text);
}

TEST(reading_one_object_over_and_over_is_past_the_limit)
{
#define MESH "Geometry: #,\"\",\"Mesh\" {Vertices: 0,0,0 PolygonVertexIndex: 0,0,-1}"
#define SHOWN "Model: 2,\"\",\"\" "
    static const char *const files[][4] = {
        {"Geometry: 1,\"\",\"Mesh\" {", " x:", "Model: #,\"\",\"\"", "C: OO,1,#"},
        {"Texture: 1,\"\",\"\" {FileName: ", "path", "Material: #,\"\",\"\"", "C: OO,1,#"},
        {SHOWN "Deformer: 3,\"\",Skin Deformer: 1,\"\",Cluster {", " x:", MESH,
         "C: OO,#,2 C: OO,3,# C: OO,1,3"},
        {SHOWN "Deformer: 3,\"\",BlendShape Deformer: 4,\"\",BlendShapeChannel "
               "Geometry: 1,\"\",Shape {",
         " x:", MESH, "C: OO,#,2 C: OO,3,# C: OO,4,3 C: OO,1,4"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_refused(much_used(files[i][0], files[i][1], files[i][2], files[i][3]),
                       "more numbers than the limit");
}

/* A copy, so that a sanitizer sees a read past the cut. Only what follows the last element may be
 * lost without an error; an ASCII file of 6.1 is also whole just before its Takes. */
TEST(a_file_cut_at_any_byte_is_refused)
{
    SCOPED_CHARACTER *arm = busy_arm();
    EACH_ENCODING (encoding) {
        g_autoptr(GBytes) whole = character_write(arm, encoding);
        size_t size;
        const char *bytes = g_bytes_get_data(whole, &size);
        bool text = encoding == TEXT_7400 || encoding == TEXT_6100;
        size_t footer =
            text ? 1 : size - (size_t)((char *)memmem(bytes, size, "the footer", 10) - bytes);
        for (size_t length = 0; length <= size; length++) {
            g_autoptr(GBytes) cut = g_bytes_new(bytes, length);
            SCOPED_RIG rig;
            const char *takes = encoding == TEXT_6100 ? memmem(bytes, size, "\nTakes:", 7) : NULL;
            if (!takes || bytes + length < takes || bytes + length > takes + 1)
                require(try_read(cut, &rig) == (length + footer >= size),
                        "encoding %d cut to %zu of %zu bytes", encoding, length, size);
            else
                rig = read_bytes(cut);
        }
    }
}

TEST(a_damaged_file_is_refused_or_can_be_posed)
{
    SCOPED_CHARACTER *arm = busy_arm();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int read = 0;
    for (int round = 0; round < 2000; round++) {
        size_t size;
        char *bytes = g_bytes_unref_to_data(character_write(arm, round % ENCODING_COUNT), &size);
        for (int i = 0; i < 2; i++)
            bytes[g_rand_int_range(random, 0, (int)size)] =
                "09-.,:\0\x7f\xff"[g_rand_int_range(random, 0, 9)];
        g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
        SCOPED_RIG rig;
        if (!try_read(damaged, &rig))
            continue;
        read++;
        assert_true(all_finite(rig.positions, 3 * rig.vertex_count));
        for (size_t i = 0; i < 3 * rig.triangle_count; i++)
            assert_true(rig.triangles[i] < rig.vertex_count);
        assert_ok(rig_normalise(&rig, ignore_warning, &error));
    }
    assert_in_range(read, 100, 1900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_names_the_element),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(an_array_is_not_inflated_past_its_bytes_or_the_limit),
        cmocka_unit_test(a_curve_that_repeats_without_end_is_past_the_limit),
        cmocka_unit_test(reading_one_object_over_and_over_is_past_the_limit),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_damaged_file_is_refused_or_can_be_posed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
