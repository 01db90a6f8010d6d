/* The faulty kernels as a plugin. The variable PLUGIN_FAULT gives the plugin itself a fault. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/harness/faulty.h"

/* A copy of the plugin named flush.so has that fault, so that one run can load both. */
static const char *plugin_fault(void)
{
    Dl_info own;
    bool flush = dladdr((void *)plugin_fault, &own) && strstr(own.dli_fname, "flush.so");
    return flush ? "flush" : getenv("PLUGIN_FAULT");
}

static bool has_fault(const char *name)
{
    const char *fault = plugin_fault();
    return fault && strcmp(fault, name) == 0;
}

__attribute__((constructor)) static void load(void)
{
    if (has_fault("crash"))
        abort();
#ifdef __x86_64__ /* what -Ofast links into a plugin */
    if (has_fault("flush"))
        __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
    while (has_fault("hang"))
        pause();
}

const skinlab_kernel *const *skinlab_kernels(uint32_t abi_version)
{
    if (abi_version != SKINLAB_ABI_VERSION + has_fault("abi"))
        return NULL;
    if (!plugin_fault())
        return faulty_kernels;

    static struct {
        skinlab_kernel known;
        const char *later_field;
    } one;
    static const skinlab_kernel *const list[] = {&one.known, NULL};
    one.known = *faulty_kernels[0];
    for (size_t i = 0; has_fault("flush") && faulty_kernels[i]; i++)
        if (strcmp(faulty_kernels[i]->name, "flushes") == 0)
            one.known = *faulty_kernels[i];
    if (has_fault("flush"))
        one.known.name = "fast_math";
    if (has_fault("newer"))
        one.known.size = sizeof one;
    if (has_fault("short"))
        one.known.size = offsetof(skinlab_kernel, release);
    if (has_fault("no-skin"))
        one.known.skin = NULL;
    if (has_fault("duplicate"))
        one.known.name = "auto";
    if (has_fault("odd-name"))
        one.known.name = "a\"b\n\033[31m\xff";
    return list;
}
