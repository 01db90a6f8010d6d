/* Put before examples/skin.c, this makes it skin with the first kernel of example.dll. */
#include <skinlab.h>
#include <windows.h>

static const skinlab_kernel *first_of_plugin(void)
{
    FARPROC kernels = GetProcAddress(LoadLibraryA("example.dll"), "skinlab_kernels");
    return ((const skinlab_kernel *const *(*)(uint32_t))kernels)(SKINLAB_ABI_VERSION)[0];
}

#define skinlab_find_kernel(name) first_of_plugin()
