#include "harness/plan/catalogue.h"

#include <dlfcn.h>

#include "harness/plugin/labels.h"
#include "support/path.h"
#include "support/text.h"
#include "support/watchdog.h"

/* Where the descriptor of ABI 1 first ended. Later ones are longer. */
#define LEAST_DESCRIPTOR_SIZE (offsetof(skinlab_kernel, release) + sizeof(void (*)(void)))

const char *method_name(skinlab_method method)
{
    return g_intern_static_string(method == SKINLAB_METHOD_LINEAR ? "linear" : "dual-quaternion");
}

static const char *intern_valid(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return g_intern_string(valid);
}

/* `plugin` is what the user calls the file. */
static const skinlab_kernel *const *open_list(const char *file, const char *plugin,
                                              struct error *error)
{
    if (!file)
        return skinlab_kernels(SKINLAB_ABI_VERSION);
    /* Without a slash, dlopen would search the system's folders instead. */
    g_autofree char *path = g_strconcat(strchr(file, '/') ? "" : "./", file, NULL);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        error_set(error, "cannot load the plugin: %s", dlerror());
        return NULL;
    }
    const skinlab_kernel *const *(*list)(uint32_t) = dlsym(library, "skinlab_kernels");
    const skinlab_kernel *const *kernels = list ? list(SKINLAB_ABI_VERSION) : NULL;
    if (!list)
        error_set(error, "%s is not a plugin: it does not export skinlab_kernels", plugin);
    else if (!kernels)
        error_set(error,
                  "%s was built for another ABI than version %u: rebuild it against this "
                  "skinlab.h",
                  plugin, SKINLAB_ABI_VERSION);
    return kernels;
}

const skinlab_kernel *catalogue_load(const struct catalogue_entry *entry, struct error *error)
{
    const skinlab_kernel *const *kernels = open_list(entry->plugin, entry->plugin, error);
    if (!kernels)
        return NULL;
    for (size_t i = 0; kernels[i]; i++)
        if (i == entry->index &&
            (!entry->plugin || intern_valid(kernels[i]->name) == entry->own_name))
            return kernels[i];
    error_set(error, "%s changed during the run: it no longer lists %s", entry->plugin,
              entry->name);
    return NULL;
}

const struct catalogue_entry *catalogue_find(const struct catalogue *catalogue, const char *name)
{
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const struct catalogue_entry *entry = catalogue->entries->pdata[i];
        if (strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

static void add_entry(struct catalogue *catalogue, struct catalogue_entry entry)
{
    g_ptr_array_add(catalogue->entries, g_memdup2(&entry, sizeof entry));
}

static void add_built_in(struct catalogue *catalogue)
{
    const skinlab_kernel *const *kernels = skinlab_kernels(SKINLAB_ABI_VERSION);
    for (size_t i = 0; kernels[i]; i++) {
        struct catalogue_entry entry = {
            .name = g_intern_string(kernels[i]->name),
            .own_name = g_intern_string(kernels[i]->name),
            .description = g_intern_string(kernels[i]->description),
            .cpu_features = kernels[i]->cpu_features,
            .method = kernels[i]->method,
            .index = i,
        };
        fegetmode(&entry.float_mode);
        add_entry(catalogue, entry);
        if (strcmp(entry.name, "auto") == 0) {
            entry.name = g_intern_static_string(THREADED_KERNEL);
            entry.description = g_intern_static_string("auto, on as many workers as pay off");
            entry.threaded = true;
            add_entry(catalogue, entry);
            entry.name = g_intern_static_string("auto-unfused");
            entry.description =
                g_intern_static_string("auto, then a separate pass to pack and bound");
            entry.threaded = false;
            entry.unfused = true;
            add_entry(catalogue, entry);
        }
    }
}

cJSON *catalogue_entry_to_json(const struct catalogue_entry *entry)
{
    cJSON *json = cJSON_CreateObject();
    g_autofree char *mode =
        g_base64_encode((const guchar *)&entry->float_mode, sizeof entry->float_mode);
    cJSON_AddStringToObject(json, "name", entry->own_name);
    cJSON_AddStringToObject(json, "description", entry->description);
    cJSON_AddNumberToObject(json, "cpu_features", entry->cpu_features);
    cJSON_AddNumberToObject(json, "method", entry->method);
    cJSON_AddNumberToObject(json, "unfused", entry->unfused);
    cJSON_AddStringToObject(json, "float_mode", mode);
    cJSON_AddStringToObject(json, "plugin", entry->plugin);
    cJSON_AddNumberToObject(json, "index", (double)entry->index);
    return json;
}

struct catalogue_entry catalogue_entry_from_json(const cJSON *json)
{
    struct catalogue_entry entry = {
        .name = member_text(json, "name"),
        .own_name = member_text(json, "name"),
        .description = member_text(json, "description"),
        .cpu_features = (uint32_t)member_number(json, "cpu_features"),
        .method = (skinlab_method)member_number(json, "method"),
        .unfused = member_number(json, "unfused") != 0,
        .plugin = *member_text(json, "plugin") ? member_text(json, "plugin") : NULL,
        .index = (size_t)member_number(json, "index"),
    };
    size_t bytes;
    g_autofree guchar *mode = g_base64_decode(member_text(json, "float_mode"), &bytes);
    memcpy(&entry.float_mode, mode, MIN(bytes, sizeof entry.float_mode));
    return entry;
}

struct probe {
    struct catalogue *catalogue;
    const struct plugin *plugin;
    double timeout;
};

static const char *descriptor_fault(const skinlab_kernel *kernel)
{
    if (kernel->size < LEAST_DESCRIPTOR_SIZE)
        return "is too small for any known ABI: set its `size` to sizeof(skinlab_kernel)";
    if (!kernel->name || !*kernel->name)
        return "has no name";
    if (!kernel->bind || !kernel->pose || !kernel->skin || !kernel->release)
        return "lacks one of bind, pose, skin and release";
    if ((unsigned)kernel->method > SKINLAB_METHOD_DUAL_QUATERNION)
        return "has a method that this skinlab has no reference for";
    return NULL;
}

static bool send_descriptors(void *context, struct error *error)
{
    const struct probe *probe = context;
    const struct plugin *plugin = probe->plugin;
    watchdog_blame(NO_SUSPECT, "loading", probe->timeout);
    const skinlab_kernel *const *kernels = open_list(plugin->library, plugin->path, error);
    if (!kernels)
        return false;
    for (size_t i = 0; kernels[i]; i++) {
        const char *fault = descriptor_fault(kernels[i]);
        if (fault)
            return FAIL(error, "%s: descriptor %zu %s", plugin->path, i + 1, fault);
        struct catalogue_entry entry = {
            .own_name = intern_valid(kernels[i]->name),
            .description = intern_valid(kernels[i]->description),
            .cpu_features = kernels[i]->cpu_features,
            .method = kernels[i]->method,
            .plugin = plugin->library,
            .index = i,
        };
        fegetmode(&entry.float_mode);
        watchdog_send(catalogue_entry_to_json(&entry));
    }
    return kernels[0] || FAIL(error, "%s lists no kernel", plugin->path);
}

static void receive_descriptor(void *context, const cJSON *message)
{
    struct probe *probe = context;
    struct catalogue_entry entry = catalogue_entry_from_json(message);
    entry.origin = *probe->plugin;
    add_entry(probe->catalogue, entry);
}

static bool add_plugin(struct catalogue *catalogue, const struct plugin *plugin, double timeout,
                       struct error *error)
{
    guint before = catalogue->entries->len;
    struct probe probe = {catalogue, plugin, timeout};
    struct child_task job = {send_descriptors, receive_descriptor, NULL, &probe};
    int suspect;
    enum child_end end = watchdog_run(&job, &suspect, error);
    if (end != CHILD_CRASHED && end != CHILD_HUNG)
        return end == CHILD_FINISHED;
    g_ptr_array_set_size(catalogue->entries, (int)before);
    add_entry(catalogue,
              (struct catalogue_entry){.name = plugin->file,
                                       .own_name = plugin->file,
                                       .description = intern_valid(error->message),
                                       .plugin = plugin->library,
                                       .origin = *plugin,
                                       .broken = end == CHILD_HUNG ? STATUS_HUNG : STATUS_CRASHED});
    return true;
}

/* Of all the plugins that have a kernel of this one's name. */
static const char *label_of(const struct catalogue *catalogue, const struct catalogue_entry *entry)
{
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (guint i = 0; i < catalogue->entries->len; i++) {
        struct catalogue_entry *other = catalogue->entries->pdata[i];
        if (other->plugin && other->own_name == entry->own_name)
            g_ptr_array_add(rivals, &other->origin);
    }
    return plugin_label(&entry->origin, rivals);
}

static bool name_kernels(const struct catalogue *catalogue, struct error *error)
{
    for (guint i = 0; i < catalogue->entries->len; i++) {
        struct catalogue_entry *entry = catalogue->entries->pdata[i];
        const char *label = entry->plugin ? label_of(catalogue, entry) : "";
        if (*label)
            entry->name = phrase("%s@%s", entry->own_name, label);
        const struct catalogue_entry *first = catalogue_find(catalogue, entry->name);
        if (first != entry)
            return FAIL(error, "%s: the kernel name '%s' is already taken by %s: rename it",
                        entry->origin.path, entry->name,
                        first->plugin ? first->origin.path : "a built-in kernel");
    }
    return true;
}

static bool is_given_again(const char *const *paths)
{
    for (const char *const *later = paths + 1; *later; later++)
        if (path_same_file(*paths, *later))
            return true;
    return false;
}

struct catalogue *catalogue_empty(void)
{
    struct catalogue *catalogue = g_new(struct catalogue, 1);
    catalogue->entries = g_ptr_array_new_with_free_func(g_free);
    return catalogue;
}

static struct catalogue *create(bool built_in, const char *const *paths, const struct plan *plan,
                                warning_sink *warn, struct error *error)
{
    g_autoptr(Catalogue) catalogue = catalogue_empty();
    if (built_in)
        add_built_in(catalogue);
    g_autoptr(GArray) plugins = g_array_new(FALSE, FALSE, sizeof(struct plugin));
    for (; paths && *paths; paths++)
        if (!is_given_again(paths) &&
            !plugin_open(*paths, (struct toolchains){plan->compilers, plan->flag_sets}, warn,
                         plugins, error))
            return NULL;
    for (guint i = 0; i < plugins->len; i++)
        if (!add_plugin(catalogue, &g_array_index(plugins, struct plugin, i), plan->timeout, error))
            return NULL;
    return name_kernels(catalogue, error) ? g_steal_pointer(&catalogue) : NULL;
}

struct catalogue *catalogue_create(const struct plan *plan, warning_sink *warn, struct error *error)
{
    const char *const *paths = plan ? (const char *const *)plan->plugins : NULL;
    bool compiles = false;
    for (size_t i = 0; paths && paths[i]; i++)
        compiles |= plugin_is_source(paths[i]);
    if (!plan || compiles || !(plan->compilers || plan->flag_sets))
        return create(true, paths, plan, warn, error);
    error_set(error, "--cc and --cflags go with a source, as in --plugin mine.c");
    return NULL;
}

struct catalogue *catalogue_of_plugin(const char *path, const struct plan *plan, warning_sink *warn,
                                      struct error *error)
{
    return create(false, (const char *[]){path, NULL}, plan, warn, error);
}

cJSON *catalogue_plugins_json(const struct catalogue *catalogue)
{
    cJSON *list = cJSON_CreateArray(), *kernels = NULL;
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const struct catalogue_entry *entry = catalogue->entries->pdata[i];
        if (entry->plugin && entry->index == 0) {
            cJSON *json = plugin_to_json(&entry->origin);
            cJSON_AddItemToArray(list, json);
            kernels = cJSON_AddArrayToObject(json, "kernels");
        }
        if (entry->plugin)
            cJSON_AddItemToArray(kernels, cJSON_CreateString(entry->name));
    }
    return list;
}

bool catalogue_check_plugins(const struct catalogue *catalogue, const cJSON *recorded,
                             struct error *error)
{
    if (!recorded)
        return true;
    g_autoptr(cJSON) present = catalogue_plugins_json(catalogue);
    const cJSON *then = recorded->child, *now = present->child;
    while (then && now && cJSON_Compare(then, now, true)) {
        then = then->next;
        now = now->next;
    }
    if (!then && !now)
        return true;
    const char *file = member_text(now ? now : then, "file");
    if (then && now && member_text(then, "hash") != member_text(now, "hash"))
        return FAIL(error, "the plugin %s has changed", file);
    return FAIL(error, "a header or a compiler of the plugin %s has changed", file);
}

void catalogue_free(struct catalogue *catalogue)
{
    if (catalogue)
        g_ptr_array_unref(catalogue->entries);
    g_free(catalogue);
}
