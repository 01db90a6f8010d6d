/* As much of POSIX's mmap as the kernels' tests need for their guard pages. */
#ifndef TESTS_HELPERS_WINDOWS_SYS_MMAN_H
#define TESTS_HELPERS_WINDOWS_SYS_MMAN_H

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>
#undef near
#undef far

enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2 };
#define MAP_FAILED NULL
#define PAGE_ACCESS(protection) ((protection) == PROT_NONE ? PAGE_NOACCESS : PAGE_READWRITE)

#define mmap(hint, size, protection, flags, file, offset)                                          \
    VirtualAlloc(hint, size, MEM_RESERVE | MEM_COMMIT, PAGE_ACCESS(protection))
#define mprotect(start, size, protection)                                                          \
    (VirtualProtect(start, size, PAGE_ACCESS(protection), &(DWORD){0}) ? 0 : -1)
#define munmap(start, size) VirtualFree(start, 0, MEM_RELEASE)
#define sysconf(page_size) 4096

#endif
