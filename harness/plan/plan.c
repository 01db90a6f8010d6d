#include "harness/plan/plan.h"

#include "datasets/dataset.h"
#include "datasets/spec.h"
#include "harness/plan/presets.h"
#include "harness/plugin/toolchains.h"
#include "support/flag.h"
#include "support/json_file.h"

#define MOST_REPETITIONS 100000

static void sweep_free(void *sweep)
{
    selection_clear(sweep);
    g_free(sweep);
}

static struct plan *plan_create(void)
{
    struct plan plan = {
        .sweeps = g_ptr_array_new_with_free_func(sweep_free),
        .plugins = g_new0(char *, 1),
        .tolerance = 1,
        .repetitions = 15,
        .min_time = 0.01,
        .timeout = DEFAULT_TIMEOUT,
    };
    return g_memdup2(&plan, sizeof plan);
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    g_ptr_array_unref(plan->sweeps);
    g_strfreev(plan->plugins);
    g_strfreev(plan->compilers);
    g_strfreev(plan->flag_sets);
    g_free(plan);
}

static void replace_list(char ***list, char **values)
{
    if (!values)
        return;
    g_strfreev(*list);
    *list = g_strdupv(values);
}

static void override_sweep(struct selection *sweep, const struct selection *selection)
{
    for (int flag = 0; flag < SELECT_PLUGIN; flag++)
        replace_list(&sweep->values[flag], selection->values[flag]);
    sweep->scene |= selection->scene;
}

static void add_sweep(struct plan *plan, const struct selection *selection)
{
    struct selection *sweep = g_new0(struct selection, 1);
    override_sweep(sweep, selection);
    g_ptr_array_add(plan->sweeps, sweep);
}

struct plan *plan_copy(const struct plan *plan)
{
    struct plan *copy = g_memdup2(plan, sizeof *plan);
    copy->plugins = g_strdupv(plan->plugins);
    copy->compilers = g_strdupv(plan->compilers);
    copy->flag_sets = g_strdupv(plan->flag_sets);
    copy->sweeps = g_ptr_array_new_with_free_func(sweep_free);
    for (guint i = 0; i < plan->sweeps->len; i++)
        add_sweep(copy, plan->sweeps->pdata[i]);
    return copy;
}

/* Of a flag that takes one value, the last use counts. */
static const char *last_value(const struct selection *selection, enum selection_flag flag)
{
    char **values = selection->values[flag];
    return values ? values[g_strv_length(values) - 1] : NULL;
}

static bool read_number(const struct selection *selection, enum selection_flag flag, double least,
                        double most, double *number, struct error *error)
{
    const char *text = last_value(selection, flag);
    /* Google Benchmark writes its times with a unit. */
    const char *unit = flag >= SELECT_MIN_TIME ? "s" : "";
    return !text || flag_number(selection_flag_name(flag), text, unit, least, most, number, error);
}

bool plan_override(struct plan *plan, const struct selection *selection, struct error *error)
{
    for (guint i = 0; i < plan->sweeps->len; i++)
        override_sweep(plan->sweeps->pdata[i], selection);
    replace_list(&plan->plugins, selection->values[SELECT_PLUGIN]);
    g_auto(GStrv) compilers = selection_list(selection, SELECT_CC);
    replace_list(&plan->compilers, *compilers ? compilers : NULL);
    replace_list(&plan->flag_sets, selection->values[SELECT_CFLAGS]);
    const char *repetitions = last_value(selection, SELECT_REPETITIONS);
    return (!repetitions || flag_count("repetitions", repetitions, 1, MOST_REPETITIONS,
                                       &plan->repetitions, error)) &&
           read_number(selection, SELECT_TOLERANCE, 1e-6, 1e9, &plan->tolerance, error) &&
           read_number(selection, SELECT_DIRECTION_TOLERANCE, 1e-6, 1e9, &plan->direction_tolerance,
                       error) &&
           read_number(selection, SELECT_MIN_TIME, 1e-6, 3600, &plan->min_time, error) &&
           read_number(selection, SELECT_TIMEOUT, 0.1, 86400, &plan->timeout, error);
}

static char *as_generator(const char *path, G_GNUC_UNUSED void *context)
{
    return g_strconcat(path, spec_find_generator(path) && !strchr(path, ':') ? ":" : "", NULL);
}

void plan_prefer_generators(struct plan *plan)
{
    plan_map_paths(plan, as_generator, NULL);
}

static struct plan *plan_from_preset(const char *name, struct error *error)
{
    size_t index;
    if (!flag_choice("preset", name, preset_names, &index, error))
        return NULL;
    struct plan *plan = plan_create();
    plan->repetitions = presets[index].repetitions;
    plan->min_time = presets[index].min_time;
    for (size_t i = 0; i < presets[index].sweep_count; i++)
        add_sweep(plan, &presets[index].sweeps[i]);
    plan_prefer_generators(plan);
    return plan;
}

static struct plan *plan_from_file(const char *path, struct error *error)
{
    cJSON *json = json_read_file(path, error);
    if (!json)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    struct error cause;
    struct plan *plan = plan_from_json(json, strcmp(folder, ".") == 0 ? NULL : folder, &cause);
    if (!plan)
        error_set(error, "%s: %s", path, cause.message);
    cJSON_Delete(json);
    return plan;
}

struct plan *plan_from_selection(const struct selection *selection, struct error *error)
{
    const char *preset = last_value(selection, SELECT_PRESET);
    const char *file = last_value(selection, SELECT_PLAN);
    g_autoptr(Plan) plan = NULL;
    if (preset && file) {
        error_set(error, "give --preset or --plan, not both");
    } else if (file) {
        plan = plan_from_file(file, error);
    } else if (preset || !selection->values[SELECT_DATASET]) {
        plan = plan_from_preset(preset ? preset : preset_names[PRESET_QUICK], error);
    } else {
        plan = plan_create();
        add_sweep(plan, selection);
    }
    return plan && plan_override(plan, selection, error) ? g_steal_pointer(&plan) : NULL;
}

/* In JSON a flag is spelled as in a result file. */
static char *key_of(enum selection_flag flag)
{
    return g_strdelimit(g_strdup(selection_flag_name(flag)), "-", '_');
}

static bool add_value(GStrvBuilder *list, const cJSON *item)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (cJSON_IsNumber(item))
        g_strv_builder_add(list,
                           g_ascii_formatd(number, sizeof number, "%.15g", item->valuedouble));
    else if (cJSON_IsString(item))
        g_strv_builder_add(list, item->valuestring);
    else if (cJSON_IsBool(item))
        g_strv_builder_add(list, cJSON_IsTrue(item) ? "on" : "off");
    else
        return false;
    return true;
}

static bool read_values(const cJSON *item, char ***values, struct error *error)
{
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    bool valid = cJSON_IsArray(item) ? item->child != NULL : add_value(list, item);
    for (const cJSON *value = item->child; valid && value; value = value->next)
        valid = add_value(list, value);
    if (!valid)
        return FAIL(error, "\"%s\" must be text, a number, or a list of those that is not empty",
                    item->string);
    if (*values)
        return FAIL(error, "\"%s\" is given twice", item->string);
    *values = g_strv_builder_end(list);
    return true;
}

/* Takes `item` as "scene", or as one of the flags before `end`. */
static bool read_key(const cJSON *item, enum selection_flag end, struct selection *selection,
                     struct error *error)
{
    if (strcmp(item->string, "scene") == 0) {
        selection->scene = cJSON_IsTrue(item);
        return cJSON_IsBool(item) || FAIL(error, "\"scene\" must be true or false");
    }
    g_autoptr(GString) valid =
        g_string_new(end > SELECT_PLUGIN ? "format, sweeps, scene" : "scene");
    for (enum selection_flag flag = 0; flag < end; flag++) {
        g_autofree char *key = key_of(flag);
        if (strcmp(item->string, key) == 0 || strcmp(item->string, selection_flag_name(flag)) == 0)
            return read_values(item, &selection->values[flag], error);
        g_string_append_printf(valid, ", %s", key);
    }
    return FAIL(error, "unknown key \"%s\"; valid here are %s", item->string, valid->str);
}

/* What a plan states outside its sweeps is the default for each of them. */
static bool read_sweep(struct plan *plan, const cJSON *json, const struct selection *defaults,
                       struct error *error)
{
    g_auto(Selection) own = {.scene = defaults->scene};
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next)
        if (!read_key(item, SELECT_PLUGIN, &own, error))
            return false;
    if (!own.values[SELECT_DATASET] && !defaults->values[SELECT_DATASET])
        return FAIL(error, "a sweep has no \"dataset\"");
    add_sweep(plan, defaults);
    struct selection *sweep = plan->sweeps->pdata[plan->sweeps->len - 1];
    override_sweep(sweep, &own);
    sweep->scene = own.scene;
    return true;
}

static bool read_plan(struct plan *plan, const cJSON *json, struct error *error)
{
    if (!cJSON_IsObject(json))
        return FAIL(error, "a plan must be a JSON object");
    if (cJSON_GetObjectItemCaseSensitive(json, "benchmarks"))
        return FAIL(error, "this is a result file, not a plan: run it again with --repeat");
    const cJSON *format = cJSON_GetObjectItemCaseSensitive(json, "format");
    if (format && cJSON_GetNumberValue(format) != PLAN_FORMAT)
        return FAIL(error, "this skinlab reads plans of \"format\" %d only", PLAN_FORMAT);

    const cJSON *sweeps = cJSON_GetObjectItemCaseSensitive(json, "sweeps");
    g_auto(Selection) defaults = {0};
    for (const cJSON *item = json->child; item; item = item->next)
        if (item != format && item != sweeps && !read_key(item, SELECT_PRESET, &defaults, error))
            return false;
    if (!plan_override(plan, &defaults, error))
        return false;
    if (!sweeps)
        return read_sweep(plan, NULL, &defaults, error);
    if (!cJSON_IsArray(sweeps) || !sweeps->child)
        return FAIL(error, "\"sweeps\" must be a list of objects that is not empty");
    for (const cJSON *sweep = sweeps->child; sweep; sweep = sweep->next) {
        if (!cJSON_IsObject(sweep))
            return FAIL(error, "each of \"sweeps\" must be an object");
        if (!read_sweep(plan, sweep, &defaults, error))
            return false;
    }
    return true;
}

static char *path_from_folder(const char *path, void *folder)
{
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

struct plan *plan_from_json(const cJSON *json, const char *folder, struct error *error)
{
    g_autoptr(Plan) plan = plan_create();
    if (!read_plan(plan, json, error))
        return NULL;
    if (folder)
        plan_map_paths(plan, path_from_folder, (void *)folder);
    return g_steal_pointer(&plan);
}

static void add_list(cJSON *object, enum selection_flag flag, char **values)
{
    if (!values || !*values)
        return;
    g_autofree char *key = key_of(flag);
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (; *values; values++) {
        g_autofree char *text = g_utf8_make_valid(*values, -1);
        cJSON_AddItemToArray(list, cJSON_CreateString(text));
    }
}

cJSON *plan_to_json(const struct plan *plan)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", PLAN_FORMAT);
    add_list(json, SELECT_PLUGIN, plan->plugins);
    add_list(json, SELECT_CC, plan->compilers);
    add_list(json, SELECT_CFLAGS, plan->flag_sets);
    cJSON_AddNumberToObject(json, "tolerance", plan->tolerance);
    if (plan->direction_tolerance > 0)
        cJSON_AddNumberToObject(json, "direction_tolerance", plan->direction_tolerance);
    cJSON_AddNumberToObject(json, "repetitions", (double)plan->repetitions);
    cJSON_AddNumberToObject(json, "min_time", plan->min_time);
    cJSON_AddNumberToObject(json, "timeout", plan->timeout);
    cJSON *sweeps = cJSON_AddArrayToObject(json, "sweeps");
    for (guint i = 0; i < plan->sweeps->len; i++) {
        const struct selection *sweep = plan->sweeps->pdata[i];
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(sweeps, object);
        for (int flag = 0; flag < SELECT_PLUGIN; flag++)
            add_list(object, flag, sweep->values[flag]);
        if (sweep->scene)
            cJSON_AddTrueToObject(object, "scene");
    }
    return json;
}

static void map_spec(char **spec, char *(*map)(const char *path, void *context), void *context)
{
    g_autofree char *path = dataset_path(*spec);
    if (!path)
        return;
    g_autofree char *mapped = map(path, context);
    /* The path follows any `tile:`, which could hold it as a substring. */
    const char *place = *spec;
    while (g_str_has_prefix(place, "tile:") && !g_str_has_prefix(path, "tile:"))
        place += strlen("tile:");
    place = strstr(place, path);
    GString *changed = g_string_new_len(*spec, place - *spec);
    g_string_append_printf(changed, "%s%s", mapped, place + strlen(path));
    g_free(*spec);
    *spec = g_string_free(changed, FALSE);
}

static void map_list(char **paths, char *(*map)(const char *path, void *context), void *context)
{
    for (; paths && *paths; paths++) {
        g_autofree char *path = *paths;
        *paths = map(path, context);
    }
}

void plan_map_paths(struct plan *plan, char *(*map)(const char *path, void *context), void *context)
{
    map_list(plan->plugins, map, context);
    toolchains_map_paths((struct toolchains){plan->compilers, plan->flag_sets}, map, context);
    for (guint i = 0; i < plan->sweeps->len; i++) {
        const struct selection *sweep = plan->sweeps->pdata[i];
        for (char **spec = sweep->values[SELECT_DATASET]; *spec; spec++)
            map_spec(spec, map, context);
        map_list(sweep->values[SELECT_CLIPS], map, context);
    }
}
