#include "tests/datasets/checks.h"

#include "datasets/formats/obj/obj_mesh.h"
#include "datasets/formats/rig_folder.h"
#include "datasets/generate/prng.h"
#include "datasets/statistics.h"
#include "support/json_file.h"
#include "support/number.h"
#include "support/output_file.h"

#include <glib/gstdio.h>
#include <locale.h>

static const char *const names[] = {"mesh.obj", "weights.json", "inverse_bind.json", "pose.json",
                                    "rig.json"};

/* The tests run inside a scratch rig folder. */
static int enter_scratch(void **state)
{
    *state = g_dir_make_tmp("skinlab-XXXXXX", NULL);
    return *state ? g_chdir(*state) : -1;
}

static int remove_scratch(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_remove(names[i]);
    int status = g_rmdir(*state);
    g_free(*state);
    return status;
}

static void write_strip(void)
{
    struct rig rig = read_strip();
    assert_ok(rig_folder_write(".", &rig, &error));
    rig_free(&rig);
}

static char *load(const char *name)
{
    char *text;
    require(g_file_get_contents(name, &text, NULL, NULL), "cannot read %s", name);
    return text;
}

static void save(const char *name, const char *text, size_t size)
{
    assert_ok(output_write(name, text, size, &error));
}

static void edit(const char *name, const char *from, const char *to, guint times)
{
    g_autofree char *text = load(name);
    g_autoptr(GString) edited = g_string_new(text);
    require(g_string_replace(edited, from, to, times) > 0, "no '%s' in %s", from, name);
    save(name, edited->str, edited->len);
}

static uint64_t hash_and_free(struct rig rig)
{
    uint64_t hash = rig_hash(&rig);
    rig_free(&rig);
    return hash;
}

TEST(format_1_opens)
{
    struct rig rig = read_strip();
    assert_int_equal(rig.vertex_count, 6);
    assert_int_equal(rig.triangle_count, 4);
    assert_string_equal(rig.joint_names[1], "root");
    assert_int_equal(rig.parents[0], 1);
    assert_true(rig.uvs[7] == 1 && rig.normals[15] == 1 && rig.tangents[23] == -1);
    assert_string_equal(rig.animation->clips[1].name, "flip");
    assert_ok(animation_sample(rig.animation, &rig.animation->clips[1], 1, rig.pose, &error));
    assert_true(rig.pose[0] == -2 && rig.pose[13] == 1);
    rig_free(&rig);
}

static void assert_round_trip(const char *spec)
{
    struct rig rig = read_rig(spec);
    assert_ok(rig_folder_write(".", &rig, &error));
    assert_true(hash_and_free(read_rig(".")) == hash_and_free(rig));
}

TEST(a_written_folder_reads_back_bit_for_bit)
{
    assert_round_trip("humanoid:vertices=3k");
    assert_round_trip("random:vertices=300,influences=40,joints=700");
    assert_round_trip("tube:vertices=1,joints=1");
}

TEST(a_decimal_comma_locale_changes_nothing)
{
    const char *build[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma", NULL};
    g_spawn_sync(NULL, (char **)build, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                 NULL, NULL, NULL, NULL, NULL);
    g_setenv("LOCPATH", *state, true);
    bool found = setlocale(LC_NUMERIC, "comma");
    g_spawn_command_line_sync("rm -rf ./comma", NULL, NULL, NULL, NULL);
    if (!found)
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_round_trip("tube:vertices=100");
    setlocale(LC_NUMERIC, "C");
    assert_true(hash_and_free(read_rig(".")) == hash_and_free(read_rig("tube:vertices=100")));
}

TEST(any_float_survives_printing)
{
    struct prng prng = {1};
    for (int i = 0; i < 100000; i++) {
        uint32_t bits = (uint32_t)prng_next(&prng);
        float value, parsed = 0;
        memcpy(&value, &bits, sizeof value);
        char text[NUMBER_MAX_LENGTH], *end = number_format_float(text, value);
        assert_ptr_equal(number_parse_float(text, end, &parsed), end);
        assert_true(isnan(value) || parsed == value);
    }
}

TEST(the_users_obj_is_kept_until_the_mesh_changes)
{
    write_strip();
    g_autofree char *kept = load("mesh.obj");
    assert_non_null(strstr(kept, "usemtl skin\nf 1/1/1 2/2/1 4/4/1 3/3/1\n"));
    struct rig rig = read_strip();
    rig.positions[0] = 7;
    assert_ok(obj_write_mesh("mesh.obj", &rig, &error));
    assert_true(hash_and_free(read_rig(".")) == hash_and_free(rig));
}

TEST(normals_that_no_face_uses_are_left_to_be_derived)
{
    const char text[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 1 0 0\nf 1 2 3\n";
    save("mesh.obj", text, strlen(text));
    struct rig rig;
    assert_ok(obj_read_mesh("mesh.obj", &rig, &error));
    assert_null(rig.normals);
    rig_free(&rig);
}

TEST(other_spellings_give_the_same_rig)
{
    const char *const edits[][3] = {
        {"mesh.obj", "\n", "\r\n"},
        {"mesh.obj", "\n", "\r"},
        {"mesh.obj", "\n", " \n\n\t"},
        {"mesh.obj", " ", "\t "},
        {"mesh.obj", "# A", "\xef\xbb\xbf# A"},
        {"mesh.obj", "o strip\n", "# C:\\rigs\\\n"},
        {"mesh.obj", "v 1 2 0", "v +1.0 \\\r\n 2e0\\\n1e-60 0.5 0.5 0.5 # red"},
        {"mesh.obj", "5/3/1\n", "-2/-2/-1"},
        {"mesh.obj", "f 3/1/1 4/2/1", "f 3//1 4/"},
        {"mesh.obj", "vt 1 0", "vt 1"},
        {"weights.json", "{\"vertices\"", "\xef\xbb\xbf{\"a\": [{\"b\": \"]\\\"\"}], \"skin\""},
        {"weights.json", "\"vertices\"", "\"vertices\": 6, \"vertex_weights\""},
        {"weights.json", "\"vertices\"", "\"weights\""},
        {"weights.json", "bone_indices", "boneIndices"},
        {"weights.json", "bone_indices", "indices"},
        {"weights.json", "\"bone_indices", "\"index\": \"a\", \"joints"},
        {"weights.json", "bone_indices", "index"},
        {"weights.json", "weights", "bone_weights"},
        {"weights.json", "weights", "boneWeights"},
        {"weights.json", "weights", "weight"},
        {"weights.json", "[1], \"weights\": [1]", "[-1, 1.0, 65535], \"weights\": [0.5, 1, 0]"},
        {"weights.json", "\"bone_indices\": [1], \"weights\": [1]",
         "\"influences\": [{\"bone_index\": 1, \"weight\": 1}, {\"joint\": -1, \"value\": 0}]"},
        {"weights.json", "\"bone_indices\": [1], \"weights\": [1]",
         "\"bones\": [{\"boneIndex\": 1, \"value\": 1}]"},
        {"weights.json", "\"bone_indices\": [1], \"weights\": [1]",
         "\"bone_influences\": [{\"index\": 1, \"weight\": 1}]"},
        {"pose.json", "{\"matrix\": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1]}",
         "[0, 1, 0, 1e-8, -1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0.9999999]"},
        {"inverse_bind.json", "\"parent\": -1", "\"parent\": null"},
        {"rig.json", "\"format\": 1", "\"later\": {}, \"format\": 1"},
    };
    uint64_t clean = hash_and_free(read_strip());
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        write_strip();
        edit(edits[i][0], edits[i][1], edits[i][2], 0);
        require(hash_and_free(read_rig(".")) == clean, "'%s' changed the rig", edits[i][2]);
    }
}

static const char *const faults[][4] = {
    {"mesh.obj", "v 1 0 0", "v 1,5 0 0", "line 5: '1,5' is not a finite number: write a decimal"},
    {"mesh.obj", "v 1 0 0", "v 1 nan 0", "line 5: 'nan' is not a finite"},
    {"mesh.obj", "v 1 0 0", "v 1 1e39 0", "line 5: '1e39' is not a finite"},
    {"mesh.obj", "v 1 0 0", "v 1 0 # 0", "line 5: a 'v' line needs 3 numbers, not 2"},
    {"mesh.obj", "6/4/1", "7/4/1", "line 17: index 7 is out of range: there are 6 'v' lines"},
    {"mesh.obj", "6/4/1", "6/0/1", "line 17: index 0 is out of range: there are 4 'vt' lines"},
    {"mesh.obj", "6/4/1", "6/4/-2", "index -2 is out of range: there are 1 'vn' lines before"},
    {"mesh.obj", "6/4/1", "6.0", "line 17: '6.0' is not a corner"},
    {"mesh.obj", "6/4/1 5/3/1", "", "line 17: a face needs 3 corners"},
    {"mesh.obj", "vt", "v 0 0 0\nvt", "weights.json has 6 entries, but ./mesh.obj has 7 vertices"},
    {"weights.json", "[1, 0]", "[1, 2]", "vertex 2: joint 2 is out of range"},
    {"weights.json", "[1, 0]", "[1, 65536]", "line 4: vertex 2: joint 65536 is out of range"},
    {"weights.json", "[1, 0]", "[1, -2]", "vertex 2: joint -2 is out of range"},
    {"weights.json", "[1, 0]", "[1, 0.5]", "vertex 2: joint 0.5 is out of range"},
    {"weights.json", "[1, 0]", "[1, \"0\"]", "vertex 2: joint must be a number, not text"},
    {"weights.json", "[1, 0]", "[1]", "vertex 2: 1 joints but 2 weights"},
    {"weights.json", "0.5]", "-0.5]", "vertex 2: joint 0 has the negative weight -0.5"},
    {"weights.json", "0.5]", "1e999]", "vertex 2: a weight is inf"},
    {"weights.json", "0.5]", "NaN]", "line 4: not valid JSON at 'NaN]},'; a number must be finite"},
    {"weights.json", "0.5]", "1.#IND]", "line 4: not valid JSON at '1.#IND]},'"},
    {"weights.json", "0.5]", "0.5f]", "line 4: not valid JSON at 'f]},'"},
    {"weights.json", "0.5]", "0.5,,1]", "line 4: not valid JSON at ',1]},'"},
    {"weights.json", "\n]}", "\n]} \"a", "line 8: '\"a' follows the end"},
    {"rig.json", "\"nodes\"", "\"nodes\": 3, \"later\"", "expected a JSON list"},
    {"weights.json", "0.5]", "0.5,]", "line 4: not valid JSON at ']},'; look for a comma"},
    {"weights.json", "\n]}", ",\n]}", "line 8: not valid JSON at ']}'; look for a comma"},
    {"weights.json", "\"weights\"", "'weights'", "line 2: not valid JSON at ''weights'"},
    {"weights.json", "[\n", "[ // all\n", "line 1: not valid JSON at '// all'; JSON has no comm"},
    {"weights.json", "\n]}", "\n]} {}", "line 8: '{}' follows the end"},
    {"weights.json", "\"weights\"", "\"Weights\"", "vertex 0: no list of weights under \"weights"},
    {"weights.json", "\"weights\"", "\"weight\": [2], \"weights\"", "differ; keep one"},
    {"weights.json", "vertices", "points", "no list at the root or under \"vertices\", "},
    {"weights.json", "{", "{\"skin\": [], ", "both \"skin\" and \"vertices\""},
    {"pose.json", "[0, 1, 0, 0,", "[0, 1, 0, 5,", "joint 0: the matrix's last row is 5 0 0 1"},
    {"pose.json", "[0, 1, 0, 0,", "[0, 1, 0,", "list of 16 numbers, but has 15"},
    {"pose.json", "[\n", "[[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],", "3 joints, but ./inverse_bind"},
    {"inverse_bind.json", "\"parent\": -1", "\"parent\": 0", "its own ancestor"},
    {"inverse_bind.json", "\"parent\": -1", "\"parent\": 2", "joint 1: parent 2 is out of range"},
    {"rig.json", "\"format\": 1", "\"format\": 3", "format 3 needs a newer skinlab"},
    {"rig.json", "\"format\": 1,", "", "\"format\" is missing"},
    {"rig.json", "\"parent\": 0", "\"parent\": 1", "node 1: parent 1 is out of range"},
    {"rig.json", "[1, 0],", "[1],", "1 entries, but the rig has 2 joints"},
    {"rig.json", "[1, 0],", "[2, 0],", "joint 0: node 2 is out of range"},
    {"rig.json", "\"node\": 0", "\"node\": 2", "clip 0: channel 0: node 2 is out of range"},
    {"rig.json", "[0, 2]", "[3, 2]", "clip 0: channel 0: the time of key 1"},
    {"rig.json", "[0, 2]", "[0]", "values must be a flat list of 3 numbers"},
    {"rig.json", "[0, 0, 1, 1],", "", "5 tangents, but the mesh has 6"},
};

TEST(a_fault_names_its_file_place_and_cause)
{
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        write_strip();
        edit(faults[i][0], faults[i][1], faults[i][2], 1);
        struct rig rig;
        assert_fails(rig_folder_read(".", false, &rig, &error), faults[i][3]);
        assert_non_null(strstr(error.message, faults[i][0]));
    }
}

TEST(json_cut_at_any_byte_is_refused)
{
    write_strip();
    for (size_t file = 1; file < G_N_ELEMENTS(names); file++) {
        g_autofree char *text = load(names[file]);
        size_t size = strlen(text);
        for (size_t cut = 0; cut + 1 < size; cut++) {
            save(names[file], text, cut);
            struct rig rig;
            assert_fails(rig_folder_read(".", false, &rig, &error), cut ? "cut off" : "empty");
            assert_non_null(strstr(error.message, names[file]));
        }
        save(names[file], text, size);
    }
}

TEST(lines_are_counted_across_the_window)
{
    const char *const endings[] = {"\n", "\r\n", "\r"};
    for (size_t shift = 0; shift < 9; shift++) {
        g_autoptr(GString) text = g_string_new(&"  "[shift / 3]);
        for (int line = 0; line < 40000; line++)
            g_string_append(g_string_append_c(text, ' '), endings[shift % 3]);
        g_string_append(text, "v x");
        save("mesh.obj", text->str, text->len);
        struct rig rig;
        assert_fails(obj_read_mesh("mesh.obj", &rig, &error), "line 40001: 'x'");
        assert_fails(json_read_file("mesh.obj", &error), "line 40001: not valid JSON");
    }
}

TEST(what_is_not_plain_text_is_named)
{
    save("rig.json", "\xff\xfe[\0]\0", 6);
    assert_fails(json_read_file("rig.json", &error), "UTF-16");
    save("rig.json", "[1]\n\0", 5);
    assert_fails(json_read_file("rig.json", &error), "line 2: a zero byte");
    g_autofree char *deep = g_strnfill(100000, '[');
    save("rig.json", deep, 100000);
    assert_fails(json_read_file("rig.json", &error), "nested deeper than the limit of 64");
    assert_fails(json_read_file(".", &error), "a folder");
}

TEST(weights_may_be_absent_only_on_request)
{
    write_strip();
    g_remove("weights.json");
    struct rig rig;
    assert_fails(rig_folder_read(".", false, &rig, &error), "weights.json: cannot open it");
    assert_ok(rig_folder_read(".", true, &rig, &error));
    assert_int_equal(rig_size_of(&rig).influences, 0);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_opens),
        cmocka_unit_test(a_written_folder_reads_back_bit_for_bit),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing),
        cmocka_unit_test(any_float_survives_printing),
        cmocka_unit_test(the_users_obj_is_kept_until_the_mesh_changes),
        cmocka_unit_test(normals_that_no_face_uses_are_left_to_be_derived),
        cmocka_unit_test(other_spellings_give_the_same_rig),
        cmocka_unit_test(a_fault_names_its_file_place_and_cause),
        cmocka_unit_test(json_cut_at_any_byte_is_refused),
        cmocka_unit_test(lines_are_counted_across_the_window),
        cmocka_unit_test(what_is_not_plain_text_is_named),
        cmocka_unit_test(weights_may_be_absent_only_on_request),
    };
    return cmocka_run_group_tests(tests, enter_scratch, remove_scratch);
}
