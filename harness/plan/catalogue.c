#include "harness/plan/catalogue.h"

#include <dlfcn.h>

#include "support/guard.h"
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

static const skinlab_kernel *const *open_list(const char *plugin, struct error *error)
{
    if (!plugin)
        return skinlab_kernels(SKINLAB_ABI_VERSION);
    /* Without a slash, dlopen would search the system's folders instead. */
    g_autofree char *path = g_strconcat(strchr(plugin, '/') ? "" : "./", plugin, NULL);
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
    const skinlab_kernel *const *kernels = open_list(entry->plugin, error);
    if (!kernels)
        return NULL;
    for (size_t i = 0; kernels[i]; i++)
        if (i == entry->index && (!entry->plugin || intern_valid(kernels[i]->name) == entry->name))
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

struct probe {
    struct catalogue *catalogue;
    const char *plugin;
    double timeout;
    size_t listed;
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
    watchdog_blame(NO_SUSPECT, "loading", probe->timeout);
    const skinlab_kernel *const *kernels = open_list(probe->plugin, error);
    if (!kernels)
        return false;
    femode_t mode = {0};
    fegetmode(&mode);
    g_autofree char *mode_text = g_base64_encode((const guchar *)&mode, sizeof mode);
    for (size_t i = 0; kernels[i]; i++) {
        const char *fault = descriptor_fault(kernels[i]);
        if (fault)
            return FAIL(error, "%s: descriptor %zu %s", probe->plugin, i + 1, fault);
        cJSON *message = cJSON_CreateObject();
        cJSON_AddStringToObject(message, "name", intern_valid(kernels[i]->name));
        cJSON_AddStringToObject(message, "description", intern_valid(kernels[i]->description));
        cJSON_AddNumberToObject(message, "cpu_features", kernels[i]->cpu_features);
        cJSON_AddNumberToObject(message, "method", kernels[i]->method);
        cJSON_AddStringToObject(message, "float_mode", mode_text);
        watchdog_send(message);
    }
    return kernels[0] || FAIL(error, "%s lists no kernel", probe->plugin);
}

static void receive_descriptor(void *context, const cJSON *message)
{
    struct probe *probe = context;
    struct catalogue_entry entry = {
        .name = intern_valid(cJSON_GetStringValue(cJSON_GetObjectItem(message, "name"))),
        .description =
            intern_valid(cJSON_GetStringValue(cJSON_GetObjectItem(message, "description"))),
        .cpu_features =
            (uint32_t)cJSON_GetNumberValue(cJSON_GetObjectItem(message, "cpu_features")),
        .method = (skinlab_method)cJSON_GetNumberValue(cJSON_GetObjectItem(message, "method")),
        .plugin = probe->plugin,
        .index = probe->listed++,
    };
    size_t bytes;
    g_autofree guchar *mode =
        g_base64_decode(cJSON_GetStringValue(cJSON_GetObjectItem(message, "float_mode")), &bytes);
    memcpy(&entry.float_mode, mode, MIN(bytes, sizeof entry.float_mode));
    add_entry(probe->catalogue, entry);
}

static bool add_plugin(struct catalogue *catalogue, const char *plugin, double timeout,
                       struct error *error)
{
    if (!guard_input(plugin, error))
        return false;
    guint before = catalogue->entries->len;
    struct probe probe = {catalogue, g_intern_string(plugin), timeout, 0};
    struct child_task job = {send_descriptors, receive_descriptor, NULL, &probe};
    int suspect;
    enum child_end end = watchdog_run(&job, &suspect, error);
    if (end != CHILD_CRASHED && end != CHILD_HUNG)
        return end == CHILD_FINISHED;
    g_ptr_array_set_size(catalogue->entries, (int)before);
    g_autofree char *name = g_path_get_basename(plugin);
    add_entry(catalogue,
              (struct catalogue_entry){.name = intern_valid(name),
                                       .description = intern_valid(error->message),
                                       .plugin = probe.plugin,
                                       .broken = end == CHILD_HUNG ? STATUS_HUNG : STATUS_CRASHED});
    return true;
}

static bool check_names(const struct catalogue *catalogue, struct error *error)
{
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const struct catalogue_entry *entry = catalogue->entries->pdata[i];
        const struct catalogue_entry *first = catalogue_find(catalogue, entry->name);
        if (first != entry)
            return FAIL(error,
                        "%s: the kernel name '%s' is already taken by %s. Rename it; or, "
                        "for two builds of one kernel, use `skinlab compare`",
                        entry->plugin, entry->name,
                        first->plugin ? first->plugin : "a built-in kernel");
    }
    return true;
}

struct catalogue *catalogue_create(bool built_in, const char *const *plugins, double timeout,
                                   struct error *error)
{
    g_autoptr(Catalogue) catalogue = g_new(struct catalogue, 1);
    catalogue->entries = g_ptr_array_new_with_free_func(g_free);
    if (built_in)
        add_built_in(catalogue);
    for (; plugins && *plugins; plugins++) {
        bool given_again = g_strv_contains(plugins + 1, *plugins);
        if (!given_again && !add_plugin(catalogue, *plugins, timeout, error))
            return NULL;
    }
    return check_names(catalogue, error) ? g_steal_pointer(&catalogue) : NULL;
}

void catalogue_free(struct catalogue *catalogue)
{
    if (catalogue)
        g_ptr_array_unref(catalogue->entries);
    g_free(catalogue);
}
