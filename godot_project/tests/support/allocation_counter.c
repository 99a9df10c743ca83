// Preloaded into Godot for the allocation suite, to count heap allocations on every thread. Needs glibc.
//
// GDScript cannot call C, so it reads the count as an environment variable, which getenv below makes up.

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

extern char **environ;
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static atomic_ullong allocations;

static void *counted(void *block) {
    atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed);
    return block;
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }
void *realloc(void *block, size_t size) { return counted(__libc_realloc(block, size)); }
void *memalign(size_t alignment, size_t size) { return counted(__libc_memalign(alignment, size)); }
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}

char *getenv(const char *name) {
    // A fixed width, so that reading always costs the engine the same allocations.
    static _Thread_local char digits[21];
    if (strcmp(name, "STEALTH_KIT_HEAP") == 0) {
        struct mallinfo2 heap = mallinfo2();
        snprintf(digits, sizeof digits, "%018zu", heap.uordblks + heap.hblkhd);
        return digits;
    }
    if (strcmp(name, "STEALTH_KIT_ALLOCATIONS") == 0) {
        snprintf(digits, sizeof digits, "%018llu", atomic_load(&allocations));
        return digits;
    }
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}
