/* A trial may compute the name of a file above its folder, which the copy then lacks. So such lookups are noted. */

enum lookup {
    TO_READ = 'R',
    TO_LIST = 'L',
    TO_SEE = 'S' /* as programs also do before they write */
};

/* Like resolve, but the end of the path may be missing. */
static int resolve_missing(int at, const char *given, char *path)
{
    char part[PATH_MAX], *end;
    if (strlen(given) >= PATH_MAX / 2)
        return 0;
    for (strcpy(part, given); !resolve(at, part, 1, path); *end = 0)
        if (!(end = strrchr(part, '/')) || end == part)
            return 0;
    return strlen(path) < PATH_MAX / 2 && strcat(path, given + strlen(part));
}

/* A script or the user's own program asks since it would read the file, but Fortran's library asks before each OPEN.
   make lists every folder that it has a name in. */
static enum lookup meaning_of(enum lookup kind)
{
    char program[PATH_MAX];
    if (kind == TO_READ || !executable_of(getpid(), program))
        return kind;
    if (kind == TO_LIST)
        return ends_with(program, "make") ? TO_SEE : kind;
    if (is_interpreter(program) || is_compiled_program(1) && !dlsym(RTLD_DEFAULT, "_gfortran_st_open"))
        return TO_READ;
    return kind;
}

/* Takes a file of the user's, and its place in the copy. A copy lacks some folders, such as .git. */
static int are_unlike(const char *path, char *copy)
{
    struct stat users, own;
    char *name = strrchr(copy, '/');
    int is_missing = stat(path, &users), has_folder;
    if (!stat(copy, &own))
        return S_ISREG(own.st_mode) && (is_missing || own.st_size != users.st_size ||
                                        memcmp(&own.st_mtim, &users.st_mtim, sizeof own.st_mtim));
    *name = 0;
    has_folder = !stat(copy, &own);
    *name = '/';
    return has_folder && !is_missing && S_ISREG(users.st_mode);
}

/* The program may name its input by a full path into the user's folder, while a script has changed the copy of it. */
static int find_changed_input(int at, const char *given, char *changed)
{
    char path[PATH_MAX];
    int error = errno;
    int is_changed = search.copies && given && given[0] == '/' && !is_system(given) && !is_device(given) &&
                     resolve(at, given, 0, path) && is_within(path, search.working) &&
                     !is_within_any(path, search.copies) && is_compiled_program(1) && *own_folder() &&
                     snprintf(changed, PATH_MAX, "%s%s", own_folder(), path + strlen(search.working)) < PATH_MAX &&
                     are_unlike(path, changed);
    if (is_changed)
        put_mark("turned", path);
    errno = error;
    return is_changed;
}

static __attribute__((noinline)) void write_lookup(int at, const char *given, enum lookup kind)
{
    static char last[PATH_MAX + 1]; /* a program may ask in each step */
    char record[PATH_MAX + 1], *path = record + 1;
    const char *own = own_folder();
    int file;
    if (!own[0] || !resolve_missing(at, given, path) ||
        !is_within_any(path, search.copies) || is_within(path, folder) || is_within(path, own) && !strstr(path, "/.."))
        return;
    record[0] = meaning_of(kind);
    if (!strncmp(record, last, PATH_MAX))
        return;
    strcpy(last, record);
    file = open_beside_log(".lookups", O_APPEND);
    if (file >= 0) {
        syscall(SYS_write, file, record, strlen(record) + 1);
        close(file);
    }
}

static void note_lookup(int at, const char *given, enum lookup kind)
{
    int error = errno;
    if (search.copies && given && given[0] &&
        (given[0] != '/' || is_within_any(given, search.copies) && !is_within(given, folder)))
        write_lookup(at, given, kind);
    errno = error;
}

/* Takes the result of a call that looks for a file. */
static int found(int at, const char *given, enum lookup kind, int result)
{
    if (result < 0 && errno == ENOENT)
        note_lookup(at, given, kind);
    return result;
}
