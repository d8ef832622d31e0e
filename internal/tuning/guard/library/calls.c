/* The calls of the C library that change files, or look for them. Each passes on to the real one, if it may. */

#define REAL(name) ({ \
    static __typeof__(name) *real; \
    real ? real : (real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name)); \
})

/* The body of a call that makes one change. */
#define GUARDED(at, path, follows, action, call) \
    struct change c; \
    int result = allows(&c, at, path, follows, action) ? call : -1; \
    if (result >= 0) \
        record(&c); \
    return result;

/* Fortran and C++ open even their input for reading and writing. Such a file is opened for reading, and only a write
   to it is refused. */
static __attribute__((noinline)) int must_only_read(int at, const char *path)
{
    struct change c;
    return is_harmful(&c, at, path, 1, REWRITE) && c.status.st_size > 0 && !is_launchers_own(&c);
}

static int is_statistics(const char *path)
{
    const char *own = getenv("STATTUNE_STATISTICS");
    return ends_with(path, "sts.gz+") || own && !strcmp(basename(path), own);
}

/* A script may run DVM several times under one name for its statistics. So each such file is a new one, and gets a
   second name. Its writer is noted too. */
static void keep_statistics(const char *path, int is_open)
{
    char place[PATH_MAX], program[PATH_MAX];
    struct stat status;
    int error = errno;
    if (!search.copies || !is_statistics(path) || lstat(path, &status) || !S_ISREG(status.st_mode)) {
        errno = error;
        return;
    }
    snprintf(place, sizeof place, "%.2048s.sts.%llu", log_path, (unsigned long long)status.st_ino);
    if (is_open) {
        syscall(SYS_linkat, AT_FDCWD, path, AT_FDCWD, place, 0);
        snprintf(place, sizeof place, "%.2048s.writer.%d", log_path, (int)getpid());
        if (executable_of(getpid(), program))
            syscall(SYS_symlinkat, program, AT_FDCWD, place);
    } else if (!access(place, F_OK))
        syscall(SYS_unlinkat, AT_FDCWD, path, 0);
    errno = error;
}

static __attribute__((noinline)) int open_to_write(int at, const char *path, int flags, mode_t mode)
{
    struct change c;
    enum action action = flags & O_APPEND && !(flags & O_TRUNC) ? APPEND : REWRITE;
    int file;
    if (!allows(&c, at, path, 1, action))
        return -1;
    keep_if_written(at, path, action);
    file = found(at, path, TO_SEE, REAL(openat64)(at, path, flags, mode));
    if (file >= 0) {
        record(&c);
        mark_as_written(at, path);
    }
    return file;
}

/* A trial's output is a file where the user's is a terminal or a pipe, so opening it again must not empty it. */
static int is_output(const struct stat *given)
{
    struct stat status;
    int file, error = errno, is = 0;
    for (file = 1; file <= 2; file++)
        is |= !fstat(file, &status) && S_ISREG(status.st_mode) && status.st_ino == given->st_ino &&
              status.st_dev == given->st_dev && fcntl(file, F_GETFL) & O_APPEND;
    errno = error;
    return is;
}

static int names_output(const char *path)
{
    struct stat status;
    return path && is_within_any(path, "/dev/stdout\0/dev/stderr\0/dev/fd\0/proc/self/fd\0") && !stat(path, &status) &&
           is_output(&status);
}

static int is_reopened_output(int file)
{
    struct stat status;
    return file > 2 && !fstat(file, &status) && is_output(&status);
}

static __attribute__((noinline)) int open_to_read(int at, const char *path, int flags, mode_t mode)
{
    char changed[PATH_MAX];
    return REAL(openat64)(at, find_changed_input(at, path, changed) ? changed : path, flags, mode);
}

static int open_file(int at, const char *path, int flags, mode_t mode)
{
    struct stat status;
    int file;
    if (flags & O_CREAT && flags & O_EXCL && !fstatat(at, path, &status, AT_SYMLINK_NOFOLLOW))
        return errno = EEXIST, -1;
    if (flags & O_ACCMODE && names_output(path))
        return REAL(openat64)(at, path, flags & ~O_TRUNC | O_APPEND, mode);
    if ((flags & (O_ACCMODE | O_TRUNC | O_APPEND)) == O_RDWR && must_only_read(at, path))
        flags &= ~O_ACCMODE;
    if (flags & O_TRUNC && flags & O_CREAT && at == AT_FDCWD) {
        keep_statistics(path, 0);
        file = open_to_write(at, path, flags, mode);
        if (file >= 0)
            keep_statistics(path, 1);
        return file;
    }
    if (flags & (O_ACCMODE | O_TRUNC))
        return open_to_write(at, path, flags, mode);
    file = found(at, path, flags & (O_PATH | O_DIRECTORY) ? TO_SEE : TO_READ, open_to_read(at, path, flags, mode));
    note_read(file, S_IFREG, path);
    if (file >= 0)
        mark_as_used(at, path);
    return file;
}

#define MODE_AFTER(flags) ({ \
    va_list rest; \
    mode_t mode; \
    va_start(rest, flags); \
    mode = va_arg(rest, mode_t); \
    va_end(rest); \
    mode; \
})

#define OPENERS(width) \
    int open##width(const char *path, int flags, ...) { return open_file(AT_FDCWD, path, flags, MODE_AFTER(flags)); } \
    int openat##width(int at, const char *path, int flags, ...) \
    { \
        return open_file(at, path, flags, MODE_AFTER(flags)); \
    } \
    int __open##width##_2(const char *path, int flags) { return open_file(AT_FDCWD, path, flags, 0); } \
    int __openat##width##_2(int at, const char *path, int flags) { return open_file(at, path, flags, 0); } \
    int creat##width(const char *path, mode_t mode) \
    { \
        return open_file(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode); \
    } \
    FILE *fopen##width(const char *path, const char *mode) { return open_stream(path, mode, NULL); } \
    FILE *freopen##width(const char *path, const char *mode, FILE *stream) { return open_stream(path, mode, stream); } \
    int truncate##width(const char *path, off##width##_t size) \
    { \
        GUARDED(AT_FDCWD, path, 1, REWRITE, REAL(truncate##width)(path, size)) \
    } \
    int ftruncate##width(int file, off##width##_t size) \
    { \
        return is_reopened_output(file) ? 0 : written(file, REAL(ftruncate##width)(file, size)); \
    } \
    ssize_t pwrite##width(int file, const void *data, size_t size, off##width##_t at) \
    { \
        return written(file, REAL(pwrite##width)(file, data, size, at)); \
    } \
    int mkstemp##width(char *path) { return made(AT_FDCWD, path, REAL(mkstemp##width)(path)); } \
    int mkstemps##width(char *path, int rest) { return made(AT_FDCWD, path, REAL(mkstemps##width)(path, rest)); } \
    int mkostemps##width(char *path, int rest, int flags) \
    { \
        return made(AT_FDCWD, path, REAL(mkostemps##width)(path, rest, flags)); \
    } \
    int mkostemp##width(char *path, int flags) { return made(AT_FDCWD, path, REAL(mkostemp##width)(path, flags)); }

static FILE *open_real_stream(const char *path, const char *mode, FILE *stream)
{
    stream = stream ? REAL(freopen64)(path, mode, stream) : REAL(fopen64)(path, mode);
    found(AT_FDCWD, path, TO_READ, stream ? 0 : -1);
    return stream;
}

static __attribute__((noinline)) FILE *open_stream_to_write(const char *path, const char *mode, FILE *stream)
{
    struct change c;
    if (!allows(&c, AT_FDCWD, path, 1, mode[0] == 'a' ? APPEND : REWRITE))
        return NULL;
    if (mode[0] == 'w' && path)
        keep_statistics(path, 0);
    keep_if_written(AT_FDCWD, path, c.action);
    stream = open_real_stream(path, mode, stream);
    if (stream) {
        record(&c);
        mark_as_written(AT_FDCWD, path);
    }
    if (stream && mode[0] == 'w' && path)
        keep_statistics(path, 1);
    return stream;
}

static __attribute__((noinline)) FILE *open_stream_to_read(const char *path, const char *mode, FILE *stream)
{
    char changed[PATH_MAX];
    return open_real_stream(find_changed_input(AT_FDCWD, path, changed) ? changed : path, mode, stream);
}

static FILE *open_stream(const char *path, const char *mode, FILE *stream)
{
    if (mode[0] == 'w' && names_output(path))
        return open_real_stream(path, "a", stream);
    if (mode[0] == 'r' && strchr(mode, '+') && must_only_read(AT_FDCWD, path))
        mode = "r";
    if (strpbrk(mode, "wa+"))
        return open_stream_to_write(path, mode, stream);
    stream = open_stream_to_read(path, mode, stream);
    if (stream) {
        note_read(fileno(stream), S_IFREG, path);
        mark_as_used(AT_FDCWD, path);
    }
    return stream;
}

static __attribute__((noinline)) void note_failed_write(int file)
{
    struct change c;
    char path[PATH_MAX];
    int error = errno;
    if ((fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY && path_of_descriptor(file, path) &&
        is_harmful(&c, AT_FDCWD, path, 1, REWRITE))
        note('R', c.path);
    errno = error;
}

int fclose(FILE *stream)
{
    if (stream && ferror(stream))
        note_failed_write(fileno(stream));
    return REAL(fclose)(stream);
}

static ssize_t written(int file, ssize_t result)
{
    if (result < 0 && (errno == EBADF || errno == EINVAL))
        note_failed_write(file);
    return result;
}

OPENERS()
OPENERS(64)

ssize_t write(int file, const void *data, size_t size) { return written(file, REAL(write)(file, data, size)); }
int mkdir(const char *path, mode_t mode) { return made(AT_FDCWD, path, REAL(mkdir)(path, mode)); }
int mkdirat(int at, const char *path, mode_t mode) { return made(at, path, REAL(mkdirat)(at, path, mode)); }
char *mkdtemp(char *path) { return made(AT_FDCWD, path, REAL(mkdtemp)(path) ? 0 : -1) ? NULL : path; }

int symlinkat(const char *to, int at, const char *path)
{
    if (to[0] == '/')
        note_named(to);
    return made(at, path, REAL(symlinkat)(to, at, path));
}

int symlink(const char *to, const char *path) { return symlinkat(to, AT_FDCWD, path); }

DIR *opendir(const char *path)
{
    DIR *listed = REAL(opendir)(path);
    note_lookup(AT_FDCWD, path, TO_LIST);
    if (listed)
        note_read(dirfd(listed), S_IFDIR, path);
    return listed;
}

int fchmodat(int at, const char *path, mode_t mode, int flags)
{
    struct change c;
    struct stat status;
    char whole[PATH_MAX];
    if (!fstatat(at, path, &status, 0) && (status.st_mode & 07777) != (mode & 07777) && resolve(at, path, 1, whole) &&
        is_harmful(&c, AT_FDCWD, whole, 0, REWRITE) && !is_launchers_own(&c)) {
        note('R', c.path);
        return errno = EPERM, -1;
    }
    return REAL(fchmodat)(at, path, mode, flags);
}

int chmod(const char *path, mode_t mode) { return fchmodat(AT_FDCWD, path, mode, 0); }

int fchownat(int at, const char *path, uid_t owner, gid_t group, int flags)
{
    struct change c;
    struct stat status;
    char whole[PATH_MAX];
    if (!fstatat(at, path, &status, flags) &&
        (owner != (uid_t)-1 && owner != status.st_uid || group != (gid_t)-1 && group != status.st_gid) &&
        resolve(at, path, !(flags & AT_SYMLINK_NOFOLLOW), whole) && is_harmful(&c, AT_FDCWD, whole, 0, REWRITE) &&
        !is_launchers_own(&c)) {
        note('R', c.path);
        return errno = EPERM, -1;
    }
    return REAL(fchownat)(at, path, owner, group, flags);
}

int chown(const char *path, uid_t owner, gid_t group) { return fchownat(AT_FDCWD, path, owner, group, 0); }

#define REMOVAL(at, path, call) GUARDED(at, path, 0, REMOVE, (keep_if_written(at, path, REMOVE), call))

int unlink(const char *path) { REMOVAL(AT_FDCWD, path, REAL(unlink)(path)) }
int unlinkat(int at, const char *path, int flags) { REMOVAL(at, path, REAL(unlinkat)(at, path, flags)) }
int remove(const char *path) { REMOVAL(AT_FDCWD, path, REAL(remove)(path)) }

/* Scripts try this on folders that may not be empty. */
int rmdir(const char *path)
{
    struct change c;
    if (is_harmful(&c, AT_FDCWD, path, 0, REMOVE))
        return errno = ENOTEMPTY, -1;
    return REAL(rmdir)(path);
}

int renameat2(int from_at, const char *from, int to_at, const char *to, unsigned flags)
{
    const unsigned no_replace = 1;
    struct change source, target;
    struct stat status;
    int result, exists = !fstatat(to_at, to, &status, AT_SYMLINK_NOFOLLOW);
    if (exists && flags & no_replace) /* mv asks so, and then moves the file into that folder */
        return errno = EEXIST, -1;
    if (!allows(&source, from_at, from, 0, REMOVE) || !allows(&target, to_at, to, 0, REWRITE))
        return -1;
    keep_if_written(to_at, to, REMOVE);
    result = flags ? REAL(renameat2)(from_at, from, to_at, to, flags) : REAL(renameat)(from_at, from, to_at, to);
    if (result == 0) {
        record(&source);
        if (target.is_outside && !fstatat(to_at, to, &status, AT_SYMLINK_NOFOLLOW) && S_ISDIR(status.st_mode))
            record_moved_folder(&source, &target);
        else
            record(&target);
    }
    return result;
}

int renameat(int from_at, const char *from, int to_at, const char *to)
{
    return renameat2(from_at, from, to_at, to, 0);
}

int rename(const char *from, const char *to) { return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0); }

/* A write to a second name of the user's file would reach that file, so the name gets a copy. */
int linkat(int from_at, const char *from, int to_at, const char *to, int flags)
{
    struct change c;
    char path[PATH_MAX];
    if (is_harmful(&c, from_at, from, flags & AT_SYMLINK_FOLLOW, REWRITE) && S_ISREG(c.status.st_mode) &&
        resolve(to_at, to, 0, path))
        return made(to_at, to, copy_file(c.path, path) ? 0 : -1);
    return made(to_at, to, REAL(linkat)(from_at, from, to_at, to, flags));
}

int link(const char *from, const char *to) { return linkat(AT_FDCWD, from, AT_FDCWD, to, 0); }

static const char *value_in(char *const *environment, const char *name)
{
    for (; environment && *environment; environment++)
        if (!strncmp(*environment, name, strlen(name)))
            return *environment + strlen(name);
    return NULL;
}

/* The body of a call that starts a program. It puts the guard back into an environment that has lost it. */
#define WITH_GUARD(given, call) \
    const char *others = value_in(given, "LD_PRELOAD=") ?: "", *own_log = value_in(given, "STATTUNE_GUARD="); \
    size_t i, count = 0, kept = 0; \
    while (given && given[count]) \
        count++; \
    char *environment[count + 3], preload[strlen(library) + strlen(others) + 16], setting[strlen(log_path) + 16]; \
    int is_lost = library[0] && !strstr(others, library); \
    for (i = 0; i < count; i++) \
        if (!is_lost || strncmp(given[i], "LD_PRELOAD=", strlen("LD_PRELOAD="))) \
            environment[kept++] = given[i]; \
    sprintf(preload, "LD_PRELOAD=%s %s", others, library); \
    sprintf(setting, "STATTUNE_GUARD=%s", log_path); \
    if (is_lost) \
        environment[kept++] = preload; \
    if (library[0] && !own_log) \
        environment[kept++] = setting; \
    environment[kept] = NULL; \
    return call;

int execve(const char *path, char *const words[], char *const given[])
{
    WITH_GUARD(given, found(AT_FDCWD, path, TO_READ, REAL(execve)(path, words, environment)))
}

int execvpe(const char *name, char *const words[], char *const given[])
{
    WITH_GUARD(given, REAL(execvpe)(name, words, environment))
}

int execv(const char *path, char *const words[]) { return execve(path, words, environ); }
int execvp(const char *name, char *const words[]) { return execvpe(name, words, environ); }

#define SPAWNER(name) \
    int name(pid_t *process, const char *path, const posix_spawn_file_actions_t *actions, \
             const posix_spawnattr_t *attributes, char *const words[], char *const given[]) \
    { \
        WITH_GUARD(given, REAL(name)(process, path, actions, attributes, words, environment)) \
    }

SPAWNER(posix_spawn)
SPAWNER(posix_spawnp)

DIR *fdopendir(int file)
{
    note_lookup(file, ".", TO_LIST);
    note_read(file, S_IFDIR, "");
    return REAL(fdopendir)(file);
}

int chdir(const char *path)
{
    int result = found(AT_FDCWD, path, TO_LIST, REAL(chdir)(path));
    if (result == 0)
        note_scratch();
    return result;
}

#ifdef STATX_TYPE
int statx(int at, const char *path, int flags, unsigned mask, struct statx *status)
{
    return found(at, path, TO_SEE, REAL(statx)(at, path, flags, mask, status));
}
#endif

int access(const char *path, int mode) { return found(AT_FDCWD, path, TO_READ, REAL(access)(path, mode)); }

int faccessat(int at, const char *path, int mode, int flags)
{
    return found(at, path, TO_READ, REAL(faccessat)(at, path, mode, flags));
}

#if defined __GLIBC__ && __GLIBC__ == 2 && __GLIBC_MINOR__ < 33
#define LOOKERS(width) \
    int __xstat##width(int version, const char *path, struct stat##width *status) \
    { \
        return found(AT_FDCWD, path, TO_SEE, REAL(__xstat##width)(version, path, status)); \
    }
#else
#define LOOKERS(width) \
    int stat##width(const char *path, struct stat##width *status) \
    { \
        return found(AT_FDCWD, path, TO_SEE, REAL(stat##width)(path, status)); \
    } \
    int lstat##width(const char *path, struct stat##width *status) \
    { \
        return found(AT_FDCWD, path, TO_SEE, REAL(lstat##width)(path, status)); \
    } \
    int fstatat##width(int at, const char *path, struct stat##width *status, int flags) \
    { \
        return found(at, path, TO_SEE, REAL(fstatat##width)(at, path, status, flags)); \
    }
#endif

LOOKERS()
#ifdef __GLIBC__
LOOKERS(64)
#endif
