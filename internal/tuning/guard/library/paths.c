/* Files and paths, for the guard's library. The files of this folder are compiled as one, with this one first. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The guard's own files must not pass through it. */
static int open_directly(const char *path, int flags)
{
    return syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_LARGEFILE, 0600);
}

/* Reads the beginning of a file, and ends it with two zeros. */
static int read_start(const char *path, char *content, int size)
{
    int file = open_directly(path, O_RDONLY), length = file < 0 ? 0 : read(file, content, size - 2);
    if (file >= 0)
        close(file);
    length = length < 0 ? 0 : length;
    content[length] = content[length + 1] = 0;
    return length;
}

static int copy_file(const char *from, const char *to)
{
    char block[8192];
    struct stat status;
    int source = open_directly(from, O_RDONLY), length = -1;
    int target = source < 0 ? -1 : open_directly(to, O_WRONLY | O_CREAT | O_EXCL);
    if (target >= 0) {
        while ((length = read(source, block, sizeof block)) > 0 && write(target, block, length) == length)
            ;
        if (fstat(source, &status) || fchmod(target, status.st_mode & 0777) | close(target))
            length = -1;
    }
    if (source >= 0)
        close(source);
    return length == 0;
}

static int is_within(const char *path, const char *top)
{
    size_t length = top ? strlen(top) : 0;
    while (length > 0 && top[length - 1] == '/')
        length--;
    return length > 0 && !strncmp(path, top, length) && (path[length] == '/' || !path[length]);
}

/* Each string of a list ends with a zero, and the last one is empty. */
static const char *next(const char *list) { return list + strlen(list) + 1; }

static int is_within_any(const char *path, const char *list)
{
    for (; *list; list = next(list))
        if (is_within(path, list))
            return 1;
    return 0;
}

/* The folder is a variable's value with some ending, which may be empty. */
static int is_within_variable(const char *path, const char *name, const char *ending)
{
    char given[PATH_MAX], top[PATH_MAX];
    const char *value = getenv(name);
    return value && *value && snprintf(given, sizeof given, "%s%s", value, ending) < PATH_MAX &&
           realpath(given, top) && is_within(path, top);
}

static int is_temporary(const char *path)
{
    return is_within_any(path, "/tmp\0/var/tmp\0") || is_within_variable(path, "TMPDIR", "");
}

static int is_device(const char *path) { return is_within_any(path, "/dev\0/proc\0/sys\0"); }

static int is_system(const char *path)
{
    return is_within_any(path, "/usr\0/bin\0/sbin\0/lib\0/lib64\0/etc\0/nix\0/var/lib\0/var/spool\0");
}

static int ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) && !strcmp(text + strlen(text) - strlen(ending), ending);
}

static int path_of_descriptor(int file, char *path)
{
    char link[64];
    int length;
    sprintf(link, "/proc/self/fd/%d", file);
    length = readlink(link, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = 0;
    return path[0] == '/';
}

/* Gives the full path without links. A link at its end is followed only on request, and then even if it is broken. */
static int resolve(int at, const char *given, int follows, char *path)
{
    char work[PATH_MAX], target[PATH_MAX];
    int length, links;
    if (given[0] == '/' || at == AT_FDCWD)
        length = snprintf(work, sizeof work, "%s%s", given[0] == '/' ? "/" : "./", given);
    else
        length = snprintf(work, sizeof work, "/proc/self/fd/%d/%s", at, given);
    for (links = 0; links < 40 && length < PATH_MAX; links++) {
        char *name;
        while (length > 2 && work[length - 1] == '/')
            work[--length] = 0;
        name = strrchr(work, '/');
        *name++ = 0;
        if (!realpath(work, target) || snprintf(path, PATH_MAX, "%s/%s", target[1] ? target : "", name) >= PATH_MAX)
            return 0;
        length = follows && !is_device(path) ? readlink(path, target, sizeof target - 1) : -1;
        if (length < 0)
            return 1;
        target[length] = 0;
        strrchr(path, '/')[1] = 0;
        length = snprintf(work, sizeof work, "%s%s", target[0] == '/' ? "/" : path, target);
    }
    return 0;
}
