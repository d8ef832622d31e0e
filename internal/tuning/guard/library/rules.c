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

/* What the user's program and scripts keep there themselves is data. The libraries of GPUs and MPI have caches there. */
static int is_own_data(const char *path)
{
    char program[PATH_MAX];
    if (strcasestr(path, "cache") || strstr(path, "/.nv") || !executable_of(getpid(), program))
        return 0;
    return is_compiled_program(1) ||
           is_among(basename(program), "bash\0dash\0sh\0cp\0mv\0rm\0tee\0") && this_writer() == OWN;
}

static int is_bookkeeping(const char *path)
{
    return is_device(path) || is_within_any(path, "/var/spool\0/var/log\0/var/lock\0/var/cache\0") ||
           is_within(path, "/run") && !is_within(path, "/run/media") || is_hidden_in_home(path) && !is_own_data(path) ||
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

static int is_in_repository(const char *path) { return strstr(path, "/.git/") && !lies_in_marked("made", path); }

/* A batch system gives these names, and no guard sees it. */
static int is_jobs_output(const char *path)
{
    return !fnmatch("*/slurm-[0-9]*", path, 0) || !fnmatch("*.[oe][0-9]*[0-9]", path, 0) ||
           !fnmatch("*[0-9][0-9].out", path, 0) || !fnmatch("*[0-9][0-9].err", path, 0);
}

static int is_recent(const struct stat *status)
{
    struct timespec time = status->st_ctim, start = search.start;
    return time.tv_sec > start.tv_sec || time.tv_sec == start.tv_sec && time.tv_nsec > start.tv_nsec;
}

static const char *job_number(void)
{
    return getenv("SLURM_JOB_ID") ?: getenv("PBS_JOBID") ?: getenv("LSB_JOBID") ?: getenv("JOB_ID") ?: "";
}

/* Not all that a trial puts among the temporary files has a mark: a static tool or the batch system may have made it,
   or another host has one of that name. But the user's other programs write there too. */
static int is_trials_temporary(const char *path, const struct stat *status)
{
    return is_temporary(path) &&
           (has_mark("made", path, strlen(path)) || lies_in_marked("made", path) ||
            *job_number() && strstr(getenv("TMPDIR") ?: "", job_number()) && is_within_variable(path, "TMPDIR", ""));
}

static int belongs_to_trials(const char *path, const struct stat *status)
{
    if (is_in_working_folder(path))
        return 0;
    return is_made(path, status) || has_mark("lent", path, strlen(path)) ||
           is_recent(status) && (is_trials_temporary(path, status) || lies_in_marked("moved", path) ||
                                 is_jobs_output(path) && lies_in_marked("made", path));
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
        return writer == SITE && c->status.st_uid != geteuid() ||
               writer != OWN && (is_temporary(c->path) || has_mark("logs", c->path, strlen(c->path)));
    if (writer == OWN || !is_temporary(c->path) || c->status.st_size > 1 << 20)
        return 0;
    place_of("kept", c->path, strlen(c->path), place);
    drop_mark("kept", c->path); /* of an earlier call */
    if (c->status.st_size > 0 && copy_file(c->path, place))
        note('K', c->path);
    return (c->status.st_size == 0 || !access(place, F_OK)) && (put_mark("lent", c->path) || errno == EEXIST);
}

/* Fortran cuts a path that is too long for its string. What is left may be a new name beside the copy. */
static int is_cut_short(const char *given)
{
    size_t length = given ? strlen(given) : 0;
    return search.copies && length > 0 && given[0] == '/' && !strncmp(given, own_folder(), length) &&
           own_folder()[length] && own_folder()[length] != '/' && given[length - 1] != '/' && is_compiled_program(1);
}

/* Decides on a change. If it returns 0, the call must fail. */
static int allows(struct change *c, int at, const char *given, int follows, enum action action)
{
    int error = errno;
    if (action != REMOVE && is_cut_short(given)) {
        note_with('C', given, "");
        return errno = EACCES, 0;
    }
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

/* Decides on a file that a batch system will write for a job. */
static int lends(const char *given)
{
    struct change c;
    if (is_harmful(&c, AT_FDCWD, given, 1, REWRITE) && (c.status.st_size > 0 || is_in_working_folder(c.path))) {
        note_with('R', c.path, "the submission of a job with that file for its output");
        return 0;
    }
    if (c.is_outside) {
        put_mark("lent", c.path);
        note_with('L', c.path, "that submits the job");
    } else if (resolve(AT_FDCWD, given, 1, c.path))
        note_with('B', c.path, "");
    return 1;
}

/* A cluster may make each program leave a record in a folder that is open to all. */
static int lies_in_public_folder(const char *path)
{
    char parent[PATH_MAX];
    struct stat status;
    *strrchr(strcpy(parent, path), '/') = 0;
    return !is_temporary(path) && (stat(parent, &status) || status.st_uid != geteuid() && status.st_mode & S_IWOTH);
}

static int is_result(const struct change *c, enum writer writer)
{
    if (!has_mark("made", c->path, strlen(c->path)) || lies_in_public_folder(c->path))
        return 0;
    if (is_temporary(c->path))
        return c->action == REWRITE && is_compiled_program(1);
    return c->action == REWRITE || writer == OWN || writer == UNKNOWN || is_compiled_program(0);
}

static void note_written(const struct change *c)
{
    enum writer writer = this_writer();
    if (has_mark("logs", c->path, strlen(c->path)))
        return;
    if (is_result(c, writer))
        note('W', c->path);
    else if (writer == OWN || writer != SITE && !is_temporary(c->path))
        note('L', c->path);
    else if (c->is_new)
        note_with('T', c->path, "");
}

static void record(const struct change *c)
{
    int error = errno;
    if (c->is_outside && c->action == REMOVE)
        drop_mark("made", c->path);
    else if (c->is_outside) {
        if (c->is_new || is_made(c->path, &c->status) ||
            !has_mark("lent", c->path, strlen(c->path)) && lies_in_marked("moved", c->path))
            mark_as_made(c->path);
        note_written(c);
    }
    errno = error;
}

/* What a folder from the copy holds is all the trial's. Of one from outside, only the trial's own files are. */
static void record_moved_folder(const struct change *source, const struct change *target)
{
    int error = errno;
    mark_as_made(target->path);
    put_mark("moved", target->path);
    if (!is_temporary(target->path) || is_compiled_program(1))
        note_with('M', target->path, source->is_outside && !is_temporary(source->path) ? source->path : "");
    errno = error;
}

/* Marks what a call has just made, under a name that was free. */
static int made(int at, const char *path, int result)
{
    struct change c;
    int error = errno;
    if (result >= 0 && (is_harmful(&c, at, path, 0, REMOVE) || c.is_outside)) {
        mark_as_made(c.path);
        if (!is_temporary(c.path) && !is_in_working_folder(c.path))
            note('W', c.path);
    }
    errno = error;
    return result;
}

/* A temporary folder that a trial has made and enters is its scratch. Other things there may be meant to last. */
static void note_scratch(void)
{
    char here[PATH_MAX];
    int error = errno;
    if (search.copies && getcwd(here, sizeof here) && is_temporary(here) && has_mark("made", here, strlen(here)) &&
        this_writer() == OWN)
        note_with('S', here, "");
    errno = error;
}

/* A path through a link may later lead to another file. */
static void note_named(const char *given)
{
    char path[PATH_MAX];
    int error = errno;
    if (search.copies && given[0] == '/' && !is_device(given) && realpath(given, path) && strcmp(given, path) &&
        is_outside(path) && !is_within_any(given, search.copies))
        put_mark("named", given);
    errno = error;
}

/* Python reads only what it has compiled of a module, for as long as the source has not changed. */
static void note_module(const char *path)
{
    char source[PATH_MAX];
    const char *cache = strstr(path, "/__pycache__/"), *name = basename(path);
    if (!cache)
        return;
    snprintf(source, sizeof source, "%.*s/%.*s.py", (int)(cache - path), path, (int)strcspn(name, "."), name);
    if (!syscall(SYS_faccessat, AT_FDCWD, source, F_OK, 0))
        put_mark("read", source);
}

/* A script in any language may keep its input under a dot. */
static int is_programs_setting(const char *path)
{
    char script[PATH_MAX];
    return is_hidden_in_home(path) && !strcasestr(path, "cache") && !is_within_any(path, search.copies) &&
           strstr(path, "/.config/") && script_of(getpid(), script) && is_within_any(script, search.copies);
}

/* The cluster's compilers read the user's own headers and libraries too, and those that a colleague has built. */
static int is_for_compiler(const char *path, const struct stat *status)
{
    const char *ending = strrchr(path, '.') ?: "";
    return !strcmp(ending, ".a") || status->st_uid == geteuid() && (!is_temporary(path) || !strcmp(ending, ".h"));
}

/* A file that the user's commands read outside is an input of the search, and so is the list of a folder. */
static __attribute__((noinline)) void note_read(int file, mode_t type, const char *given)
{
    char path[PATH_MAX];
    struct stat status;
    int error = errno;
    if (file >= 0 && search.copies && path_of_descriptor(file, path) && !is_system(path) && !is_device(path) &&
        !is_in_repository(path) && (is_outside(path) || type == S_IFREG && is_programs_setting(path)) &&
        !fstat(file, &status) && (status.st_mode & S_IFMT) == type &&
        !has_mark("read", path, strlen(path)) && !belongs_to_trials(path, &status) &&
        !(is_temporary(path) && is_recent(&status))) { /* such as a job's list of nodes */
        enum writer writer = this_writer();
        int is_users = type == S_IFREG && (writer == OWN || is_for_compiler(path, &status));
        if (is_users || writer != SITE && !is_temporary(path)) {
            put_mark("read", path);
            note_named(given);
            note_module(path);
        }
    }
    errno = error;
}

static int note_loaded(struct dl_phdr_info *object, size_t size, void *unused)
{
    const char *path = object->dlpi_name[0] ? object->dlpi_name : "/proc/self/exe";
    int file = is_system(path) || !strcmp(path, library) ? -1 : open_directly(path, O_RDONLY);
    if (file >= 0) {
        note_read(file, S_IFREG, "");
        close(file);
    }
    return 0;
}
