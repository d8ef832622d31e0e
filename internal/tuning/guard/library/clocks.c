/* The clocks of a run that shows which numbers are times. They go CLOCK_RATE times as fast as the true ones. Other runs
   get a library without this file. */
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

static double rate = 1, since;
static int is_uneven;

static double seconds_of(struct timespec time) { return time.tv_sec + 1e-9 * time.tv_nsec; }

static double true_time(clockid_t which)
{
    struct timespec now = {0};
    REAL(clock_gettime)(which, &now);
    return seconds_of(now);
}

/* A script measures a time with several processes of date, so those share one clock. Each process of the program has
   its own rate, so that even the ratio of two times changes. The tools of the cluster keep the true time. */
__attribute__((constructor)) static void choose_clock(void)
{
    char path[PATH_MAX];
    const char *program = getenv("STATTUNE_PROGRAM") ?: "";
    int error = errno;
    read_settings();
    if (search.copies && executable_of(getpid(), path)) {
        if (is_compiled_program(1) || !strcmp(basename(path), program)) {
            rate = CLOCK_RATE * (1 + getpid() % 3 / 2.0);
            since = true_time(CLOCK_REALTIME);
            is_uneven = 1;
            note_event("F");
        } else if (is_among(basename(path), "date\0bash\0") && this_writer() != SITE) {
            rate = CLOCK_RATE;
            since = seconds_of(search.start);
        }
    }
    errno = error;
}

/* Returns a share that differs between the readings in a loop's body, whatever their number, and repeats in each pass. */
static double unevenness(unsigned reading)
{
    return (reading * 5 % 8 + reading * 4 % 9 + reading * 2 % 5 + reading * 3 % 7) / 12.0;
}

/* Each reading moves a fast clock on, so that the shortest time shows in two decimals. It also stretches the time since
   the last one, so that the share of one part in the whole changes. */
static double jumps(double seconds)
{
    static long long microseconds, last;
    static unsigned readings;
    long long now = 1e6 * true_time(CLOCK_MONOTONIC), before = __atomic_exchange_n(&last, now, __ATOMIC_RELAXED);
    double step = 1e6 * seconds * rate / CLOCK_RATE;
    if (before && now > before && is_uneven)
        step += (now - before) * rate * unevenness(__atomic_add_fetch(&readings, 1, __ATOMIC_RELAXED));
    return 1e-6 * __atomic_add_fetch(&microseconds, rate > 1 ? step : 0, __ATOMIC_RELAXED);
}

static const double JUMP = 0.03, JUMP_OF_SECONDS = 20;

static double of_wall(double seconds, double jump)
{
    return seconds + (true_time(CLOCK_REALTIME) - since) * (rate - 1) + jumps(jump);
}

static double of_processor(double seconds) { return seconds * rate + jumps(JUMP); }

/* MPI and other libraries wait for each other by their clocks. Those of a language read them for the program. */
static int is_for_program(void *caller)
{
    Dl_info place;
    struct link_map *object;
    if (rate == 1 || !dladdr1(caller, &place, (void **)&object, RTLD_DL_LINKMAP))
        return 0;
    return object->l_name[0] != '/' || is_within_any(object->l_name, search.copies) ||
           strstr(object->l_name, "fortran") || strstr(object->l_name, "c++") || strstr(object->l_name, "libifcore") ||
           strstr(object->l_name, "libifport") || strstr(object->l_name, "libflang") || strstr(object->l_name, "libnvf");
}

#define IS_FOR_PROGRAM is_for_program(__builtin_return_address(0))

static double seconds_in(struct timeval time) { return time.tv_sec + 1e-6 * time.tv_usec; }

static struct timeval as_timeval(double seconds)
{
    return (struct timeval){seconds, (seconds - (time_t)seconds) * 1e6};
}

static struct timespec as_timespec(double seconds)
{
    return (struct timespec){seconds, (seconds - (time_t)seconds) * 1e9};
}

int clock_gettime(clockid_t which, struct timespec *now)
{
    int result = REAL(clock_gettime)(which, now);
    if (!result && IS_FOR_PROGRAM) {
        int is_of_processor = which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID;
        double seconds = is_of_processor ? of_processor(seconds_of(*now)) : of_wall(seconds_of(*now), JUMP);
        *now = as_timespec(seconds);
    }
    return result;
}

/* Headers differ in the type of its second argument. */
int read_time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");

int read_time_of_day(struct timeval *now, void *zone)
{
    int result = REAL(gettimeofday)(now, zone);
    if (!result && now && IS_FOR_PROGRAM)
        *now = as_timeval(of_wall(seconds_in(*now), JUMP));
    return result;
}

time_t time(time_t *place)
{
    time_t now = IS_FOR_PROGRAM ? of_wall(true_time(CLOCK_REALTIME), JUMP_OF_SECONDS) : REAL(time)(NULL);
    return place ? *place = now : now;
}

int timespec_get(struct timespec *now, int base)
{
    double seconds = IS_FOR_PROGRAM ? of_wall(true_time(CLOCK_REALTIME), JUMP) : true_time(CLOCK_REALTIME);
    *now = as_timespec(seconds);
    return base;
}

clock_t clock(void)
{
    clock_t ticks = REAL(clock)();
    return IS_FOR_PROGRAM ? of_processor((double)ticks / CLOCKS_PER_SEC) * CLOCKS_PER_SEC : ticks;
}

clock_t times(struct tms *used)
{
    double tick = 1.0 / sysconf(_SC_CLK_TCK);
    clock_t ticks = REAL(times)(used);
    if (!IS_FOR_PROGRAM)
        return ticks;
    if (used) {
        used->tms_utime = of_processor(used->tms_utime * tick) / tick;
        used->tms_stime = of_processor(used->tms_stime * tick) / tick;
    }
    return of_wall(ticks * tick, JUMP) / tick;
}

int getrusage(__rusage_who_t who, struct rusage *used)
{
    int result = REAL(getrusage)(who, used);
    if (!result && IS_FOR_PROGRAM) {
        used->ru_utime = as_timeval(of_processor(seconds_in(used->ru_utime)));
        used->ru_stime = as_timeval(of_processor(seconds_in(used->ru_stime)));
    }
    return result;
}

/* DVM's own timers read this one. */
double MPI_Wtime(void) { return of_wall(true_time(CLOCK_MONOTONIC), JUMP); }
double mpi_wtime_(void) __attribute__((alias("MPI_Wtime")));
double omp_get_wtime(void) __attribute__((alias("MPI_Wtime")));
double omp_get_wtime_(void) __attribute__((alias("MPI_Wtime")));
