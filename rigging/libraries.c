#include "rigging/libraries.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *file, const struct library_function *functions, struct error *error)
{
    void *handle = dlopen(file, RTLD_LAZY);
    for (; functions->name; functions++) {
        void *address = handle ? dlsym(handle, functions->name) : NULL;
        if (!address)
            return FAIL(error, "the weight solvers need %s installed: %s", file, dlerror());
        memcpy(functions->pointer, &address, sizeof address);
    }
    return true;
}
