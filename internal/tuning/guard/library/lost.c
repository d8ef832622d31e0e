/* A script may remove what its program has written, or let a later run write over that. Such a file is kept. */

static int is_program; /* this process */

/* A mark is named by the file's number, so that it follows a move. It holds the writer's process and host. */
static int place_of_written(int at, const char *path, int follows, char *place)
{
    struct stat status;
    if (!search.copies || !path || fstatat(at, path, &status, follows ? 0 : AT_SYMLINK_NOFOLLOW) ||
        !S_ISREG(status.st_mode))
        return 0;
    return snprintf(place, PATH_MAX, "%.2048s.wrote.%llu", log_path, (unsigned long long)status.st_ino);
}

static void name_process(int process, char *name)
{
    struct utsname host;
    uname(&host);
    sprintf(name, "%d %.64s", process, host.nodename);
}

/* A script may start the program in a scratch folder. MPI's own files lie elsewhere. */
static __attribute__((noinline)) void mark_as_written(int at, const char *given)
{
    char place[PATH_MAX], path[PATH_MAX], here[PATH_MAX], writer[96];
    int error = errno;
    if (is_program && place_of_written(at, given, 1, place) && resolve(at, given, 1, path) &&
        (is_within_any(path, search.copies) || has_mark("made", path, strlen(path)) && getcwd(here, sizeof here) &&
                                                   is_within(path, here))) {
        name_process(getpid(), writer);
        syscall(SYS_symlinkat, writer, AT_FDCWD, place);
    }
    errno = error;
}

/* A process on another host cannot be seen. It is taken to run as long as this one of the program does. */
static int has_ended(const char *writer)
{
    char local[96];
    name_process(atoi(writer), local);
    return strcmp(local, writer) ? !is_program : kill(atoi(writer), 0) != 0;
}

/* A file that a later step has read is that step's input, and what the step makes of it is compared. */
static __attribute__((noinline)) void mark_as_used(int at, const char *given)
{
    char place[PATH_MAX], writer[96] = "";
    int error = errno;
    if (place_of_written(at, given, 1, place) && readlink(place, writer, sizeof writer - 1) > 0 && has_ended(writer))
        syscall(SYS_unlinkat, AT_FDCWD, place, 0);
    errno = error;
}

/* A clock may decide how often the program replaces a checkpoint. The size of a file of ours counts that. */
static void count_replacement(int at, const char *given)
{
    char place[PATH_MAX], ending[32];
    int file;
    if (!place_of_written(at, given, 1, place) || !is_compiled_program(1))
        return;
    sprintf(ending, ".again.%016llx", hash_of(basename(given), strlen(basename(given))));
    file = open_beside_log(ending, O_APPEND);
    if (file >= 0) {
        syscall(SYS_write, file, "", 1);
        close(file);
    }
}

static __attribute__((noinline)) void keep_if_written(int at, const char *given, enum action action)
{
    static int count;
    char place[PATH_MAX], path[PATH_MAX], writer[96] = "";
    int error = errno;
    if (action != APPEND)
        count_replacement(at, given);
    if (action != APPEND && place_of_written(at, given, action != REMOVE, place) &&
        readlink(place, writer, sizeof writer - 1) > 0 && resolve(at, given, 1, path)) {
        syscall(SYS_unlinkat, AT_FDCWD, place, 0);
        snprintf(place, sizeof place, "%.2048s.lost.%d.%d", log_path, (int)getpid(), count++);
        if (has_ended(writer) &&
            (action == REMOVE && !syscall(SYS_linkat, AT_FDCWD, path, AT_FDCWD, place, 0) || copy_file(path, place)))
            note_with('G', path, place);
    }
    errno = error;
}
