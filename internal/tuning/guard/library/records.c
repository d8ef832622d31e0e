/* What stattune tells the library, and what that notes for stattune. */

static char log_path[PATH_MAX], folder[PATH_MAX], library[PATH_MAX];

static struct {
    char text[4 * PATH_MAX]; /* the process of stattune, the user's folder, and the folders of the copies */
    const char *working, *copies;
    struct timespec start;
} search;

static void read_settings(void)
{
    const char *given = getenv("STATTUNE_GUARD");
    char path[PATH_MAX];
    struct stat status;
    Dl_info self;
    if (!given || !strrchr(given, '/') || strlen(given) > PATH_MAX / 2 || !dladdr(folder, &self))
        return;
    strcpy(log_path, given);
    memcpy(folder, given, strrchr(given, '/') - given);
    strncpy(library, self.dli_fname, PATH_MAX - 1);
    snprintf(path, sizeof path, "%.2048s/search", folder);
    if (!stat(path, &status) && read_start(path, search.text, sizeof search.text)) {
        search.start = status.st_mtim;
        search.working = next(search.text);
        search.copies = next(search.working);
    }
}

/* The log's time so shows when the trial last did anything. A later change of its files is somebody else's. */
__attribute__((destructor)) static void end(void) { utimensat(AT_FDCWD, log_path, NULL, 0); }

/* Returns the folder of the copy in which the trial has begun, or "". */
static const char *own_folder(void)
{
    static char own[PATH_MAX];
    char place[PATH_MAX];
    snprintf(place, sizeof place, "%.2048s.begun", log_path);
    if (!own[0])
        read_start(place, own, sizeof own);
    return own;
}

static unsigned long long hash_of(const char *text, size_t length)
{
    unsigned long long hash = 14695981039346656037ULL; /* FNV-1a */
    while (length--)
        hash = (hash ^ (unsigned char)*text++) * 1099511628211ULL;
    return hash;
}

/* A mark is a link that is named by the hash of a path, and holds that path. */
static void place_of(const char *kind, const char *path, size_t length, char *place)
{
    snprintf(place, PATH_MAX, "%.2048s/%s/%016llx", folder, kind, hash_of(path, length));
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
    return !syscall(SYS_symlinkat, path, AT_FDCWD, place);
}

static void drop_mark(const char *kind, const char *path)
{
    char place[PATH_MAX];
    place_of(kind, path, strlen(path), place);
    syscall(SYS_unlinkat, AT_FDCWD, place, 0);
}

/* The user may move a file of their own to the place of a trial's, so a mark also has the file's number. */
static void mark_as_made(const char *path)
{
    char place[PATH_MAX], number[32];
    struct stat status;
    put_mark("made", path);
    drop_mark("numbers", path);
    place_of("numbers", path, strlen(path), place);
    if (!lstat(path, &status) && sprintf(number, "%llu", (unsigned long long)status.st_ino))
        syscall(SYS_symlinkat, number, AT_FDCWD, place);
}

static int is_made(const char *path, const struct stat *status)
{
    char place[PATH_MAX], number[32] = "";
    place_of("numbers", path, strlen(path), place);
    return has_mark("made", path, strlen(path)) &&
           (readlink(place, number, sizeof number - 1) < 0 || strtoull(number, NULL, 10) == status->st_ino);
}

static int lies_in_marked(const char *kind, const char *path)
{
    const char *end;
    for (end = strchr(path + 1, '/'); end; end = strchr(end + 1, '/'))
        if (has_mark(kind, path, end - path))
            return 1;
    return 0;
}

static void note_with(char kind, const char *path, const char *detail)
{
    char record[2 * PATH_MAX + 3];
    int file = open_directly(log_path, O_WRONLY | O_CREAT | O_APPEND);
    int length = sprintf(record, "%c%s%c%s", kind, path, 0, detail);
    if (file >= 0) {
        syscall(SYS_write, file, record, length + 1);
        close(file);
    }
}

/* The detail is the beginning of the process's command line. */
static void note(char kind, const char *path)
{
    char command[200];
    int i, length = read_start("/proc/self/cmdline", command, sizeof command);
    for (i = 0; i < length; i++)
        command[i] = command[i] ? command[i] : ' ';
    note_with(kind, path, command);
}

static int open_beside_log(const char *ending, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.2048s%s", log_path, ending);
    return open_directly(path, O_WRONLY | O_CREAT | flags);
}
