#include "harness/report/report.h"

#include "harness/report/ratio_pages.h"
#include "harness/report/sections.h"
#include "support/json_file.h"

/* With more, the page only compares them: a dozen plots for each would bury the comparison. */
#define MOST_DETAILED_MACHINES 3

/* Relative to the program, so that a build folder or an installed tree can be moved. */
static const char *find_scripts(struct error *error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    g_autofree char *built = g_canonicalize_filename("scripts/plots", folder);
    g_autofree char *installed = g_canonicalize_filename(INSTALLED_PLOTS, folder);
    const char *places[] = {built, installed};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (g_file_test(phrase("%s/frame.gp", places[i]), G_FILE_TEST_EXISTS))
            return g_intern_string(places[i]);
    error_set(error, "the plot scripts are in neither %s nor %s; install skinlab again", installed,
              built);
    return NULL;
}

static void add_machine(struct document *document, const struct machine *machine)
{
    section_ladder(document, machine);
    section_datasets(document, machine);
    section_sizes(document, machine);
    section_threads(document, machine);
    section_settings(document, machine);
    section_roofline(document, machine);
    section_error(document, machine);
    section_machine(document, machine);
    section_cases(document, machine);
}

static void add_fleet(struct document *document, const GPtrArray *machines)
{
    bool detailed = machines->len <= MOST_DETAILED_MACHINES;
    document_part(document, "All machines", NULL, "");
    section_machine_ranks(document, machines);
    section_machine_kernels(document, machines);
    section_machine_list(document, machines);
    if (!detailed)
        document_note(document, "For one machine's ladder, sweeps and flags, give skinlab report "
                                "its file alone. skinlab export lists every case.");
    section_gaps(document, machines);
    for (guint i = 0; i < machines->len; i++) {
        const struct machine *machine = machines->pdata[i];
        document_part(document, machine->name, machine->name, phrase("machine%u-", i + 1));
        section_history(document, machine);
        if (detailed)
            add_machine(document, machine);
    }
}

static void add_method(struct document *document)
{
    document_part(document, NULL, NULL, "");
    document_section(document, "How to read this");
    document_note(
        document,
        phrase(
            "A time is the median of a case's repetitions, for posing and skinning, by the wall "
            "clock. Spread is the distance between their quartiles, over the median. A difference "
            "is beyond noise if a rank test at the 5%% level, by the wall clock and by CPU time "
            "alike, finds it larger than %g%%, for kernels that were timed interleaved, or %g%%, "
            "for cases that were timed apart. Within noise means not shown to differ, rather than "
            "equal. A rank is one more than the number of rivals that are faster beyond noise, so "
            "ties share one. Click a column's heading to sort by it.",
            100 * INTERLEAVED_FLOOR, 100 * SEPARATE_FLOOR));
}

static bool write_document(struct document *document, const GPtrArray *machines,
                           struct error *error)
{
    const struct machine *first = machines->pdata[0];
    size_t cases = 0;
    for (guint i = 0; i < machines->len; i++)
        cases += ((const struct machine *)machines->pdata[i])->results->cases->len;
    const char *subject = phrase("%u machines", machines->len);
    const char *subtitle = text_plural(cases, "measured case");
    if (machines->len > 1) {
        add_fleet(document, machines);
    } else {
        subject = first->name;
        subtitle = phrase("%s; commit %s; %s", subtitle, info_text(first->results, "commit"),
                          member_text(first->results->context, "date"));
        document_part(document, NULL, first->name, "");
        section_history(document, first);
        add_machine(document, first);
        section_gaps(document, machines);
    }
    add_method(document);
    return document_write(document, phrase("Skinning on %s", subject), subtitle, error);
}

static bool write_ratios(const cJSON *json, char *const *paths, const char *scripts,
                         const char *folder, struct error *error)
{
    g_auto(Ratios) ratios = {0};
    struct document *document =
        ratios_read(json, paths, &ratios, error) ? document_create(scripts, folder, error) : NULL;
    return document && ratio_page_write(document, &ratios, error);
}

bool report_write(char *const *paths, const char *folder, struct error *error)
{
    const char *scripts = find_scripts(error);
    g_autoptr(cJSON) first = scripts ? json_read_file(paths[0], error) : NULL;
    if (first && json_holds_ratios(first))
        return write_ratios(first, paths, scripts, folder, error);
    g_autoptr(GPtrArray) machines = first ? machines_read(paths, first, error) : NULL;
    struct document *document = machines ? document_create(scripts, folder, error) : NULL;
    return document && write_document(document, machines, error);
}
