/* What the library does when a process begins, and when it ends. */

/* Returns that of the program or the script that this process runs, or "". */
static const char *own_name(int count, char **words)
{
    char program[PATH_MAX];
    if (count < 1 || !search.copies || !executable_of(getpid(), program))
        return "";
    if (count > 1 && is_interpreter(program))
        return basename(words[count > 2 && words[1][0] == '-' && !strchr(words[1], 'c') ? 2 : 1]);
    return basename(words[0]);
}

static void note_event(const char *letters)
{
    int file = open_beside_log(".events", O_APPEND);
    if (file >= 0) {
        syscall(SYS_write, file, letters, strlen(letters));
        close(file);
    }
}

/* Notes when a trial asks a queue for nodes, and when its program begins, with the variables that are on trial. */
static void note_start(const char *name)
{
    const char *program = value_in(environ, "STATTUNE_PROGRAM="), *watched = value_in(environ, "STATTUNE_WATCHES=");
    const char *job = value_in(environ, "SLURM_JOB_ID=");
    int has_nodes = job && *job;
    char **pair, word[256], own[PATH_MAX];
    int file;
    if (is_among(name, "qsub\0sbatch\0bsub\0salloc\0qrsh\0") || !strcmp(name, "srun") && !has_nodes)
        note_event("Q");
    if (!strncmp(name, ".stattune-", 10)) /* behind the script that records it */
        name += 10;
    if (!*name || !program || strcmp(name, program))
        return;
    note_event(executable_of(getpid(), own) && !is_interpreter(own) ? "PC" : "P");
    is_program = !value_in(environ, "STATTUNE_RECORDED="); /* the script that records it keeps its files */
    file = open_beside_log(".values", O_EXCL);
    if (file < 0) /* another process was first */
        return;
    for (pair = environ; watched && *pair; pair++) {
        snprintf(word, sizeof word, " %.*s ", (int)strcspn(*pair, "="), *pair);
        if (strstr(watched, word))
            syscall(SYS_write, file, *pair, strlen(*pair) + 1);
    }
    close(file);
}

/* A job that is given as a command has no script that could report it. */
static void note_job(void)
{
    char place[PATH_MAX];
    if (!search.copies || !*job_number())
        return;
    snprintf(place, sizeof place, "%.2048s.job.%.64s", log_path, job_number());
    syscall(SYS_symlinkat, "begun", AT_FDCWD, place);
}

/* DVM's script of this name takes the usr.par of the current folder. */
static void note_parameters(const char *name)
{
    char place[PATH_MAX], here[PATH_MAX];
    if (strcmp(name, "dvm_run") && strcmp(name, "dvm_run_nompi") || !getcwd(here, sizeof here))
        return;
    snprintf(place, sizeof place, "%.2048s.start.%d", log_path, (int)getpid());
    syscall(SYS_symlinkat, here, AT_FDCWD, place);
    snprintf(place, sizeof place, "%.2048s.parameters.%d", log_path, (int)getpid());
    copy_file("usr.par", place);
}

/* A job may build its program anew, in place of the script that records it. That script then comes in here. */
static void pass_to_recorder(const char *name, int count, char **words)
{
    const char *program = value_in(environ, "STATTUNE_PROGRAM=");
    char own[PATH_MAX], *passed[count + 4];
    if (!*name || !program || strcmp(name, program) || !value_in(environ, "STATTUNE_RECORDER=") ||
        value_in(environ, "STATTUNE_RECORDED=") || !executable_of(getpid(), own) || is_interpreter(own))
        return;
    setenv("STATTUNE_RECORDED", own, 1);
    passed[0] = "sh";
    passed[1] = "-c";
    passed[2] = ". \"$STATTUNE_RECORDER\"";
    memcpy(passed + 3, words, (count + 1) * sizeof *words);
    execv("/bin/sh", passed);
}

/* A job's script may ask ldd or the like about its program, in whose place the recording script stands. */
static void show_moved_program(const char *name, int count, char **words)
{
    char moved[PATH_MAX];
    int i;
    for (i = 1; i < count && is_among(name, "ldd\0size\0file\0nm\0readelf\0objdump\0strings\0"); i++) {
        const char *base = basename(words[i]);
        snprintf(moved, sizeof moved, "%.*s.stattune-%s", (int)(base - words[i]), words[i], base);
        if (!syscall(SYS_faccessat, AT_FDCWD, moved, F_OK, 0))
            words[i] = strdup(moved);
    }
}

/* Lets submit.sh see a job before the batch system does. The submitter may be a script. */
static void pass_submission(const char *name, int count, char **words)
{
    char script[PATH_MAX], *passed[count + 4];
    char *seen = (char *)value_in(environ, "STATTUNE_SUBMITS=");
    if (!is_among(name, "qsub\0sbatch\0bsub\0"))
        return;
    if (seen && *seen == 'y') { /* the script has seen this job, but not those that it submits */
        *seen = 'n';            /* bash has its own unsetenv, which does not work yet */
        return;
    }
    snprintf(script, sizeof script, "%.2048s/submit.sh", folder);
    passed[0] = "sh";
    passed[1] = script;
    passed[2] = (char *)name;
    memcpy(passed + 3, words, (count + 1) * sizeof *words);
    if (value_in(environ, "BASH_FUNC_")) /* such as module, which dash would keep from the job */
        execv("/bin/bash", passed);
    execv("/bin/sh", passed);
}

/* The shell of a job's script is the one that has a pulse. */
static void note_exit(int code, void *unused)
{
    char pulse[PATH_MAX], line[16];
    int file;
    if (!(code & 0xff) || !log_path[0])
        return;
    snprintf(pulse, sizeof pulse, "%.2048s.pulse.%d", log_path, (int)getpid());
    if (!syscall(SYS_faccessat, AT_FDCWD, pulse, F_OK, 0) && (file = open_beside_log(".failed", O_APPEND)) >= 0) {
        syscall(SYS_write, file, line, sprintf(line, "%d\n", code & 0xff));
        close(file);
    }
}

void _exit(int code)
{
    note_exit(code, NULL);
    for (;;)
        syscall(SYS_exit_group, code);
}

__attribute__((constructor)) static void begin(int count, char **words)
{
    int error = errno;
    read_settings();
    if (getenv("STATTUNE_LENDS"))
        _exit(!lends(getenv("STATTUNE_LENDS")));
    dl_iterate_phdr(note_loaded, NULL);
#ifdef __GLIBC__ /* others give a constructor no arguments */
    const char *name = own_name(count, words);
    on_exit(note_exit, NULL);
    pass_to_recorder(name, count, words);
    note_start(name);
    note_job();
    note_parameters(name);
    show_moved_program(name, count, words);
    pass_submission(name, count, words);
#endif
    errno = error;
}
