/* For whom a process works. */

enum writer {
    OWN,      /* a command or a file of the copy */
    PERSONAL, /* a program of the user's that lies elsewhere */
    SITE,     /* one of the cluster's, such as a launcher */
    UNKNOWN   /* a job that has only started the system's commands */
};

static int executable_of(int process, char *path)
{
    char link[64];
    sprintf(link, "/proc/%d/exe", process);
    return realpath(link, path) != NULL;
}

static int is_among(const char *name, const char *list)
{
    for (; *list; list = next(list))
        if (!strcmp(name, list))
            return 1;
    return 0;
}

static int is_interpreter(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    return ends_with(name, "sh") || !strncmp(name, "python", 6) || !strncmp(name, "perl", 4);
}

static int script_of(int process, char *path)
{
    char place[PATH_MAX + 64], words[PATH_MAX];
    const char *word = words;
    struct stat status;
    sprintf(place, "/proc/%d/cmdline", process);
    read_start(place, words, sizeof words);
    word = *word ? next(word) : word;
    word = word[0] == '-' && strcmp(word, "-c") ? next(word) : word;
    snprintf(place, sizeof place, "/proc/%d/%s/%s", process, word[0] == '/' ? "root" : "cwd", word);
    return realpath(place, path) && !stat(path, &status) && S_ISREG(status.st_mode);
}

static int parent_of(int process)
{
    char path[64], status[512], *end;
    sprintf(path, "/proc/%d/stat", process);
    read_start(path, status, sizeof status);
    end = strrchr(status, ')');
    return end && strlen(end) > 4 ? atoi(end + 4) : 0;
}

/* A command such as cp works for whatever started it. */
static enum writer this_writer(void)
{
    char path[PATH_MAX];
    struct stat status;
    int process;
    for (process = getpid(); process > 1 && process != atoi(search.text); process = parent_of(process)) {
        if (!executable_of(process, path))
            return UNKNOWN;
        if (is_interpreter(path) && !is_within_any(path, search.copies) && !script_of(process, path))
            continue;
        if (is_within_any(path, search.copies))
            return OWN;
        if (!is_system(path))
            return !stat(path, &status) && status.st_uid == geteuid() ? PERSONAL : SITE;
    }
    return process > 1 ? OWN : UNKNOWN;
}

/* That is neither a script nor a command of the system. */
static int is_compiled_program(int must_be_in_copy)
{
    char path[PATH_MAX];
    return executable_of(getpid(), path) &&
           (is_within_any(path, search.copies) || !must_be_in_copy && !is_system(path) && !is_interpreter(path));
}

static int is_compiler_cache(void)
{
    char path[PATH_MAX];
    return executable_of(getpid(), path) && ends_with(path, "ccache");
}
