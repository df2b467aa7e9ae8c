// Saves a running program's counters. Calling exit() would do that, but would also run the
// program's own exit handlers, which delete files and stop servers. So the coverage runtime's own
// function is called instead. It is hidden, and each module has a copy, found in its symbol table.
#include "collect/adapters/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_MODULES = 256,
    SAVE_SECONDS = 10
};

typedef void writer(void);

static struct {
    writer *writers[MAX_MODULES];
    size_t count;
    bool uses_greatest;
    unsigned long long changes; // to the list of modules, when it was last searched
} known;

static ElfW(Addr) find_writer(const char *image, size_t size) {
    const ElfW(Ehdr) *header = (const void *)image;
    if (size < sizeof *header || header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr)) > size)
        return 0;
    ElfW(Addr) found = 0;
    const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        const ElfW(Sym) *symbols = (const void *)(image + table->sh_offset);
        for (size_t i = table->sh_type == SHT_SYMTAB ? table->sh_size / sizeof *symbols : 0;
             i-- > 0;) {
            if (ELF64_ST_TYPE(symbols[i].st_info) != STT_FUNC || !symbols[i].st_value)
                continue;
            const char *name = image + sections[table->sh_link].sh_offset + symbols[i].st_name;
            known.uses_greatest |= strcmp(name, "greatest_parse_options") == 0;
            if (strcmp(name, "__gcov_exit") == 0 || strcmp(name, "llvm_writeout_files") == 0 ||
                strcmp(name, "llvm_writeout_and_clear") == 0)
                found = symbols[i].st_value;
        }
    }
    return found;
}

static int search_module(struct dl_phdr_info *module, size_t size, void *is_first) {
    if (*(bool *)is_first) {
        if (known.changes == module->dlpi_adds + module->dlpi_subs)
            return 1;
        known.changes = module->dlpi_adds + module->dlpi_subs;
        known.count = 0;
        *(bool *)is_first = false;
    }
    if (strncmp(module->dlpi_name, "/lib", strlen("/lib")) == 0 ||
        strncmp(module->dlpi_name, "/usr/lib", strlen("/usr/lib")) == 0)
        return 0;
    int descriptor =
        open(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    size_t length = (size_t)lseek(descriptor, 0, SEEK_END);
    char *image = mmap(NULL, length, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (image == MAP_FAILED)
        return 0;
    ElfW(Addr) offset = find_writer(image, length);
    munmap(image, length);
    if (offset && known.count < MAX_MODULES)
        known.writers[known.count++] = (writer *)(module->dlpi_addr + offset);
    return 0;
}

bool has_counters(void) {
    dl_iterate_phdr(search_module, &(bool){true});
    return known.count > 0;
}

bool uses_greatest(void) {
    return known.uses_greatest;
}

static _Noreturn void write_counters(const char *prefix) {
    char setting[PATH_MAX];
    snprintf(setting, sizeof setting, "GCOV_PREFIX=%s", prefix);
    environ = (char *[]){setting, NULL};
    // After a crash the heap may be in any state, so this child may crash or hang too.
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(SAVE_SECONDS);
    for (size_t i = 0; i < known.count; i++)
        known.writers[i]();
    syscall(SYS_exit_group, 0);
    __builtin_unreachable();
}

bool save_counters(const char *prefix) {
    if (!has_counters())
        return false;
    // Unlike fork(), this takes no locks, runs no handlers and sends the program no SIGCHLD.
    long child = syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (child == 0)
        write_counters(prefix);
    int status = -1;
    while (child > 0 && waitpid((pid_t)child, &status, __WALL) < 0 && errno == EINTR)
        continue;
    return status == 0;
}
