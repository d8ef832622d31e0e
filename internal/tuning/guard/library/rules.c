/* The rules of the guard: which files a process of a trial may change. calls.c follows this file. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum action { REWRITE, APPEND, REMOVE };
enum writer { OWN, TOOL, UNKNOWN }; /* the user's commands, a launcher or the like, or a job of unknown origin */

static char log_path[PATH_MAX], folder[PATH_MAX], library[PATH_MAX];

__attribute__((constructor)) static void remember_settings(void)
{
    const char *path = getenv("STATTUNE_GUARD");
    Dl_info self;
    if (!path || !strrchr(path, '/') || strlen(path) > PATH_MAX / 2 || !dladdr(folder, &self))
        return;
    strcpy(log_path, path);
    memcpy(folder, path, strrchr(path, '/') - path);
    strncpy(library, self.dli_fname, PATH_MAX - 1);
}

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

static int is_within_variable(const char *path, const char *name, const char *next_part)
{
    char top[PATH_MAX];
    const char *value = getenv(name);
    return value && realpath(value, top) && is_within(path, top) &&
           !strncmp(path + strlen(top), next_part, strlen(next_part));
}

static int is_temporary(const char *path)
{
    return is_within_any(path, "/tmp\0/var/tmp\0") || is_within_variable(path, "TMPDIR", "/");
}

static int is_device(const char *path) { return is_within_any(path, "/dev\0/proc\0/sys\0"); }

/* Programs keep their caches, locks and logs in these. */
static int is_bookkeeping(const char *path)
{
    return is_device(path) || is_within_any(path, "/var/spool\0/var/log\0/var/lock\0/var/cache\0") ||
           is_within(path, "/run") && !is_within(path, "/run/media") || is_within_variable(path, "HOME", "/.") ||
           is_within_variable(path, "XDG_CACHE_HOME", "/") || is_within_variable(path, "CCACHE_DIR", "/") ||
           strstr(path, "/__pycache__");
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

/* A mark is a link that is named by the hash of a path, and holds that path. */
static void place_of(const char *kind, const char *path, size_t length, char *place)
{
    unsigned long long hash = 14695981039346656037ULL; /* FNV-1a */
    while (length--)
        hash = (hash ^ (unsigned char)*path++) * 1099511628211ULL;
    snprintf(place, PATH_MAX, "%.2048s/%s/%016llx", folder, kind, hash);
}

static int has_mark(const char *kind, const char *path, size_t length)
{
    char place[PATH_MAX];
    struct stat status;
    place_of(kind, path, length, place);
    return !lstat(place, &status);
}

static int put_mark(const char *kind, const char *path)
{
    char place[PATH_MAX];
    place_of(kind, path, strlen(path), place);
    return !symlink(path, place);
}

static int lies_in_made_folder(const char *path)
{
    const char *end;
    for (end = strchr(path + 1, '/'); end; end = strchr(end + 1, '/'))
        if (has_mark("made", path, end - path))
            return 1;
    return 0;
}

static void note(char kind, const char *path)
{
    char command[200], record[PATH_MAX + sizeof command + 3];
    int i, length = read_start("/proc/self/cmdline", command, sizeof command);
    int file = open_directly(log_path, O_WRONLY | O_CREAT | O_APPEND);
    for (i = 0; i < length; i++)
        command[i] = command[i] ? command[i] : ' ';
    length = sprintf(record, "%c%s%c%s", kind, path, 0, command);
    if (file >= 0) {
        syscall(SYS_write, file, record, length + 1);
        close(file);
    }
}

/* What stattune has written for this search: its process, the user's folder, and the folders of the copies. */
struct search {
    char text[4 * PATH_MAX];
    const char *working, *copies;
    struct timespec start;
};

static int read_search(struct search *s)
{
    char path[PATH_MAX + 8];
    struct stat status;
    sprintf(path, "%s/search", folder);
    if (!folder[0] || stat(path, &status) || !read_start(path, s->text, sizeof s->text))
        return 0;
    s->working = next(s->text);
    s->copies = next(s->working);
    s->start = status.st_mtim;
    return 1;
}

/* A temporary folder within it does not count. */
static int is_in_working_folder(const struct search *s, const char *path)
{
    return is_within(path, s->working) &&
           (!is_within_variable(path, "TMPDIR", "/") || is_within_variable(s->working, "TMPDIR", ""));
}

static int is_newer(const struct stat *status, struct timespec than)
{
    struct timespec time = status->st_mtim;
    return time.tv_sec > than.tv_sec || time.tv_sec == than.tv_sec && time.tv_nsec > than.tv_nsec;
}

static int executable_of(int process, char *path)
{
    char link[64];
    sprintf(link, "/proc/%d/exe", process);
    return realpath(link, path) != NULL;
}

/* Gives the script that a process interprets, or else its executable. */
static int program_of(int process, const char *written, char *path)
{
    char place[PATH_MAX + 64], words[PATH_MAX], start[4];
    const char *word = words;
    struct stat status;
    sprintf(place, "/proc/%d/cmdline", process);
    read_start(place, words, sizeof words);
    word = *word ? next(word) : word;
    word = word[0] == '-' && strcmp(word, "-c") ? next(word) : word;
    snprintf(place, sizeof place, "/proc/%d/%s/%s", process, word[0] == '/' ? "root" : "cwd", word);
    if (realpath(place, path) && strcmp(path, written) && !stat(path, &status) && S_ISREG(status.st_mode) &&
        read_start(path, start, sizeof start) && !strcmp(start, "#!"))
        return 1;
    return executable_of(process, path);
}

static int parent_of(int process)
{
    char path[64], status[512], *end;
    sprintf(path, "/proc/%d/stat", process);
    read_start(path, status, sizeof status);
    end = strrchr(status, ')');
    return end && strlen(end) > 4 ? atoi(end + 4) : 0;
}

/* A command such as cp or python works for whatever started it. */
static enum writer writer_of(const struct search *s, const char *written)
{
    char path[PATH_MAX];
    int process;
    for (process = getpid(); process > 1 && process != atoi(s->text); process = parent_of(process)) {
        if (!program_of(process, written, path))
            return UNKNOWN;
        if (is_within_any(path, s->copies))
            return OWN;
        if (!is_within_any(path, "/usr\0/bin\0/sbin\0/nix\0/var/spool\0") && !strstr(path, "/bin/python"))
            return TOOL;
    }
    return process > 1 ? OWN : UNKNOWN;
}

/* A cluster may make each program leave a record in a folder of its own. */
static int lies_in_users_folder(const char *path)
{
    char parent[PATH_MAX];
    struct stat status;
    *strrchr(strcpy(parent, path), '/') = 0;
    return !strcmp(parent, "/tmp") || !stat(parent, &status) && status.st_uid == geteuid();
}

/* What a run makes outside is its result, but for a log, and for a script's temporary file. */
static void note_written(const struct search *s, const char *path, enum action action)
{
    char program[PATH_MAX];
    int is_program = executable_of(getpid(), program) && is_within_any(program, s->copies);
    if (is_program || writer_of(s, path) == OWN) {
        int is_result = action == REWRITE && has_mark("made", path, strlen(path)) && lies_in_users_folder(path) &&
                        (is_program || !is_temporary(path));
        note(is_result ? 'W' : 'L', path);
    }
}

/* A launcher may add to its log, and has its own temporary files. Those are kept as they were, to be safe. */
static int is_tools_own(const struct search *s, const char *path, const struct stat *status, enum action action)
{
    char place[PATH_MAX];
    enum writer writer = is_in_working_folder(s, path) ? OWN : writer_of(s, path);
    if (action == APPEND)
        return writer == TOOL || writer == UNKNOWN && is_temporary(path);
    if (writer == OWN || !is_temporary(path) || status->st_size > 1 << 20 || !S_ISREG(status->st_mode))
        return 0;
    place_of("kept", path, strlen(path), place);
    if (status->st_size > 0 && !copy_file(path, place))
        return 0;
    if (status->st_size > 0)
        note('K', path);
    return put_mark("lent", path);
}

static int belongs_to_trials(const struct search *s, const char *path, const struct stat *status)
{
    if (has_mark("made", path, strlen(path)) || has_mark("lent", path, strlen(path)))
        return 1;
    return is_newer(status, s->start) && (is_temporary(path) || S_ISLNK(status->st_mode) || lies_in_made_folder(path));
}

/* A change is checked before it is made, and noted after it has succeeded. */
struct change {
    struct search search;
    char path[PATH_MAX];
    enum action action;
    int is_outside, is_new;
    struct stat status;
};

/* Reports whether a change would reach a file of the user's. It leaves errno as it is. */
static int is_harmful(struct change *c, int at, const char *given, int follows, enum action action)
{
    int error = errno, is_users;
    mode_t type;
    c->action = action;
    memset(&c->status, 0, sizeof c->status);
    c->is_outside = given && !is_device(given) && read_search(&c->search) && resolve(at, given, follows, c->path) &&
                    !is_within_any(c->path, c->search.copies) &&
                    (!is_bookkeeping(c->path) || is_in_working_folder(&c->search, c->path));
    c->is_new = c->is_outside && lstat(c->path, &c->status);
    errno = error;
    if (!c->is_outside || c->is_new)
        return c->is_new && action != REMOVE && is_in_working_folder(&c->search, c->path);
    type = c->status.st_mode;
    if (!S_ISREG(type) && (follows || !S_ISLNK(type) && !S_ISDIR(type))) /* such as a pipe */
        return c->is_outside = 0;
    is_users = is_in_working_folder(&c->search, c->path) || !belongs_to_trials(&c->search, c->path, &c->status);
    errno = error;
    return is_users;
}

/* Decides on a change. If it returns 0, the call must fail. */
static int allows(struct change *c, int at, const char *given, int follows, enum action action)
{
    int error = errno;
    if (!is_harmful(c, at, given, follows, action))
        return 1;
    if (follows && c->status.st_size == 0 && !is_in_working_folder(&c->search, c->path)) /* such as a lock */
        put_mark("lent", c->path);
    else if (follows && !c->is_new && access(c->path, W_OK)) /* the system refuses it */
        c->is_outside = 0;
    else if (!is_tools_own(&c->search, c->path, &c->status, action)) {
        note('R', c->path);
        errno = EACCES;
        return 0;
    }
    errno = error;
    return 1;
}

static void record(const struct change *c)
{
    int error = errno;
    if (!c->is_outside)
        return;
    if (c->is_new)
        put_mark("made", c->path);
    if (c->action != REMOVE)
        note_written(&c->search, c->path, c->action);
    errno = error;
}

/* A file that the user's commands read outside is an input of the search. */
static __attribute__((noinline)) void note_read(const char *given)
{
    struct change c;
    int error = errno;
    if (is_harmful(&c, AT_FDCWD, given, 1, REWRITE) && !c.is_new && c.status.st_uid == geteuid() &&
        !has_mark("read", c.path, strlen(c.path)) && writer_of(&c.search, c.path) == OWN)
        put_mark("read", c.path);
    errno = error;
}

static int may_be_input(const char *given)
{
    return given && (given[0] == '/' || strstr(given, "../")) && !is_device(given) &&
           !is_within_any(given, "/usr\0/lib\0/lib64\0/etc\0/bin\0/var/lib\0");
}
