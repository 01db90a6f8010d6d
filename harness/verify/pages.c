#include "harness/verify/pages.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FENCE_BYTES ((size_t)1 << 20)

bool pages_create(struct pages *pages, size_t bytes, struct error *error)
{
    bytes = round_up(bytes, (size_t)sysconf(_SC_PAGESIZE));
    unsigned char *mapping =
        mmap(NULL, bytes + 2 * FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *pages = (struct pages){mapping == MAP_FAILED ? NULL : mapping + FENCE_BYTES, bytes};
    if (pages->start && mprotect(pages->start, bytes, PROT_READ | PROT_WRITE) == 0) {
        madvise(pages->start, bytes, MADV_HUGEPAGE);
        return true;
    }
    pages_free(pages);
    return FAIL(error, "out of memory for a buffer of %zu MiB", bytes >> 20);
}

void pages_free(struct pages *pages)
{
    if (pages->start)
        munmap(pages->start - FENCE_BYTES, pages->bytes + 2 * FENCE_BYTES);
    *pages = (struct pages){0};
}

void pages_allow_writing(const struct pages *pages, bool allow)
{
    mprotect(pages->start, pages->bytes, PROT_READ | (allow ? PROT_WRITE : 0));
}

void pages_poison(const struct pages *pages)
{
    memset(pages->start, POISON, pages->bytes);
}

size_t pages_first_written(const struct pages *pages, size_t begin)
{
    /* Bytes that each equal the next are all alike. */
    const unsigned char *start = pages->start + begin;
    if (begin < pages->bytes && *start == POISON &&
        memcmp(start, start + 1, pages->bytes - begin - 1) == 0)
        return pages->bytes;
    while (begin < pages->bytes && pages->start[begin] == POISON)
        begin++;
    return begin;
}
