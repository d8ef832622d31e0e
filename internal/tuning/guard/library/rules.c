/* Which files a process of a trial may change, and which of its changes stattune must know of. */

enum action { REWRITE, APPEND, REMOVE };

/* Programs keep their settings and caches under a dot, but users also install programs there. */
static int is_hidden_in_home(const char *path)
{
    char home[PATH_MAX];
    const char *given = getenv("HOME");
    const char *rest = given && realpath(given, home) && is_within(path, home) ? path + strlen(home) : "";
    return !strncmp(rest, "/.", 2) && (!is_within(rest, "/.local") || is_within(rest, "/.local/state")) &&
           !strstr(rest, "/bin/") && !strstr(rest, "/lib") && !strstr(rest, "/include/") &&
           !is_within(rest, "/.git");
}

static int is_bookkeeping(const char *path)
{
    return is_device(path) || is_within_any(path, "/var/spool\0/var/log\0/var/lock\0/var/cache\0") ||
           is_within(path, "/run") && !is_within(path, "/run/media") || is_hidden_in_home(path) ||
           is_within_variable(path, "HOME", "/.cache") || is_within_variable(path, "XDG_CACHE_HOME", "") ||
           is_compiler_cache() && !ends_with(path, ".o");
}

/* A temporary folder within it does not count. */
static int is_in_working_folder(const char *path)
{
    return is_within(path, search.working) &&
           (!is_within_variable(path, "TMPDIR", "") || is_within_variable(search.working, "TMPDIR", ""));
}

static int is_outside(const char *path)
{
    return !is_within_any(path, search.copies) && (is_in_working_folder(path) || !is_bookkeeping(path));
}

static int is_in_repository(const char *path) { return strstr(path, "/.git/") && !lies_in_made_folder(path); }

static int belongs_to_trials(const char *path, const struct stat *status)
{
    struct timespec time = status->st_ctim, start = search.start;
    int is_recent = time.tv_sec > start.tv_sec || time.tv_sec == start.tv_sec && time.tv_nsec > start.tv_nsec;
    if (is_in_working_folder(path))
        return 0;
    return has_mark("made", path, strlen(path)) || has_mark("lent", path, strlen(path)) ||
           is_recent && (is_temporary(path) || S_ISLNK(status->st_mode) || lies_in_made_folder(path));
}

/* A change is checked before it is made, and noted after it has succeeded. */
struct change {
    char path[PATH_MAX];
    enum action action;
    int is_outside, is_new;
    struct stat status;
};

static int reaches_users_file(struct change *c, int follows)
{
    mode_t type = c->status.st_mode;
    if (c->is_new)
        return c->action != REMOVE && (is_in_working_folder(c->path) || is_in_repository(c->path));
    c->is_outside = S_ISREG(type) || !follows && (S_ISLNK(type) || S_ISDIR(type)); /* not a pipe, or the like */
    return c->is_outside && !belongs_to_trials(c->path, &c->status);
}

/* Fills in a change, and reports whether it would reach a file of the user's. */
static int is_harmful(struct change *c, int at, const char *given, int follows, enum action action)
{
    int error = errno, harms;
    memset(&c->status, 0, sizeof c->status);
    c->action = action;
    c->is_outside = given && search.copies && !is_device(given) && resolve(at, given, follows, c->path) &&
                    is_outside(c->path);
    c->is_new = c->is_outside && lstat(c->path, &c->status);
    harms = c->is_outside && reaches_users_file(c, follows);
    errno = error;
    return harms;
}

/* A launcher may add to its log, and has its own temporary files. Those are kept as they were, to be safe. */
static int is_launchers_own(const struct change *c)
{
    char place[PATH_MAX];
    enum writer writer = is_in_working_folder(c->path) || !S_ISREG(c->status.st_mode) ? OWN : this_writer();
    if (c->action == APPEND)
        return writer == SITE ||
               writer != OWN && (is_temporary(c->path) || has_mark("logs", c->path, strlen(c->path)));
    if (writer == OWN || !is_temporary(c->path) || c->status.st_size > 1 << 20)
        return 0;
    place_of("kept", c->path, strlen(c->path), place);
    if (c->status.st_size > 0 && copy_file(c->path, place))
        note('K', c->path);
    return (c->status.st_size == 0 || !access(place, F_OK)) && (put_mark("lent", c->path) || errno == EEXIST);
}

/* Decides on a change. If it returns 0, the call must fail. */
static int allows(struct change *c, int at, const char *given, int follows, enum action action)
{
    int error = errno;
    if (!is_harmful(c, at, given, follows, action))
        return 1;
    if (is_in_repository(c->path)) /* git then goes on without bringing its index up to date */
        return errno = EACCES, 0;
    if (follows && c->status.st_size == 0 && !is_in_working_folder(c->path)) /* such as a lock */
        put_mark("lent", c->path);
    else if (follows && !c->is_new && access(c->path, W_OK)) /* the system refuses it */
        c->is_outside = 0;
    else if (!is_launchers_own(c)) {
        note('R', c->path);
        return errno = EACCES, 0;
    }
    errno = error;
    return 1;
}

/* A cluster may make each program leave a record in a folder of its own. */
static int lies_in_users_folder(const char *path)
{
    char parent[PATH_MAX];
    struct stat status;
    *strrchr(strcpy(parent, path), '/') = 0;
    return !strcmp(parent, "/tmp") || !stat(parent, &status) && status.st_uid == geteuid();
}

/* A new file is a result, unless it is a launcher's log, or a script's temporary file. Others are only listed. */
static void note_written(const struct change *c)
{
    int is_new = has_mark("made", c->path, strlen(c->path)) && lies_in_users_folder(c->path);
    int is_lasting = !is_temporary(c->path);
    enum writer writer = this_writer();
    if (is_new && (c->action == APPEND ? is_lasting && writer == OWN : is_lasting || is_compiled_in_copy()))
        note('W', c->path);
    else if (writer == OWN || writer == PERSONAL && is_lasting && !has_mark("logs", c->path, strlen(c->path)))
        note('L', c->path);
}

static void record(const struct change *c)
{
    int error = errno;
    if (c->is_outside && c->action == REMOVE)
        drop_mark("made", c->path);
    else if (c->is_outside) {
        if (c->is_new || !has_mark("lent", c->path, strlen(c->path)) && belongs_to_trials(c->path, &c->status))
            put_mark("made", c->path);
        note_written(c);
    }
    errno = error;
}

/* Marks what a call has just made, under a name that was free. */
static int made(int at, const char *path, int result)
{
    struct change c;
    int error = errno;
    if (result >= 0 && (is_harmful(&c, at, path, 0, REMOVE) || c.is_outside)) {
        put_mark("made", c.path);
        if (!is_temporary(c.path) && !S_ISDIR(c.status.st_mode))
            note('W', c.path);
    }
    errno = error;
    return result;
}

/* A file that the user's commands read outside is an input of the search. */
static __attribute__((noinline)) void note_read(int file)
{
    char path[PATH_MAX];
    struct stat status;
    int error = errno;
    if (file >= 0 && search.copies && path_of_descriptor(file, path) && !is_system(path) && !is_device(path) &&
        !is_in_repository(path) && is_outside(path) && !fstat(file, &status) && S_ISREG(status.st_mode) &&
        !has_mark("read", path, strlen(path)) && !belongs_to_trials(path, &status)) {
        enum writer writer = this_writer();
        if (writer == OWN || writer == PERSONAL && !is_temporary(path))
            put_mark("read", path);
    }
    errno = error;
}
