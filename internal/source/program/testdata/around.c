/* Every form that may stand on the paths that an edit depends on. The second renewal of u is needless. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>
#include <dvmh_runtime_api.h>

#define N 12

#pragma dvm array distribute[block][block], shadow[2][2]
double u[N][N];
#pragma dvm array align([i][j] with u[i][j])
double v[N][N];
#pragma dvm template[N] distribute[block]
void *line;
#pragma dvm array align([i] with line[i])
double onLine[N];
extern int opterr;
double total;

typedef struct { double x; } point;
enum colour { red, green };

static inline double first(const double *restrict values) { return values[0]; }

#pragma dvm inherit(a)
void fill(double a[N])
{
    #pragma dvm parallel([i] on a[i])
    for (int i = 0; i < N; i++)
        a[i] = i;
}

static void statements(int n)
{
    register int k = 0;
    for (int i = 0, j = 1; i < n; i++, j++) {
        if (i == 1)
            continue;
        switch (j) {
        case 1: k += i << 1 | 1; break;
        default: k = !k && n ? -1 : (int)2.5;
        }
    }
    while (k < 3)
        k++;
    do
        k--;
    while (k > 1);
    if (n)
        goto end;
    k = 7;
end:
    total += k;
}

static void types(void)
{
    typedef char letter;
    letter c = opterr; short s = 1; long l = 1; long long ll = 1; float f = 1; long double ld = 1; bool b = true;
    unsigned char uc = 1; unsigned short us = 1; unsigned un = 1; unsigned long ul = 1; unsigned long long ull = 1;
    size_t size = sizeof(double); int32_t i4 = 1; int64_t i8 = 1; uint32_t u4 = 1; uint64_t u8 = 1;
    enum colour colour = green;
    point p = {1};
    double table[2] = {1, 2}, *pointer = &table[1], *pointers[1] = {table};
    total += c + s + l + ll + f + ld + b + uc + us + un + ul + ull + size + i4 + i8 + u4 + u8 + colour + p.x;
    total += *pointer + pointers[0][0] + first(table) + false;
    total += isnan(NAN) && isinf(INFINITY) && HUGE_VAL > DBL_MAX && DBL_MIN < DBL_EPSILON && FLT_MAX > FLT_MIN;
    total += FLT_EPSILON < M_E + M_PI_2 + M_SQRT2 &&
             INT_MIN < INT_MAX && LONG_MAX > RAND_MAX && __LINE__ && strlen(__FILE__) && M_PI;
}

static void library(void)
{
    char text[16], copy[16];
    int rank, count, number = 0;
    struct timeval now;
    time_t began = time(NULL);
    clock_t ticks = clock() / CLOCKS_PER_SEC;
    double *memory = malloc(sizeof(double)), *zeros = calloc(1, sizeof(double));
    FILE *file = fopen("scratch", "w+");
    struct timespec pause = {0, 1}, moment;
    gettimeofday(&now, NULL);
    clock_gettime(CLOCK_MONOTONIC, &moment);
    clock_gettime(CLOCK_REALTIME, &moment);
    nanosleep(&pause, NULL);
    errno = 0;
    total += strtod("1", NULL) + strtol("2", NULL, 10) + !getpid() + strlen(__func__);
    total += !isdigit('1') + !isspace(' ') + toupper('a') + tolower('A');
    srand(1); srand48(1); srandom(1); sleep(0); usleep(1);
    assert(rand() >= 0 && drand48() < 1 && random() >= 0 && difftime(began, began) == 0 && ticks >= 0);
    assert(getenv("PATH") && dvmh_wtime() >= 0 && omp_get_wtime() >= 0 && MPI_Wtime() >= 0);
    assert(omp_get_thread_num() < omp_get_num_threads() && omp_get_max_threads());
    assert(dvmh_get_num_procs(1) <= dvmh_get_total_num_procs() && dvmh_get_num_proc_axes() >= 0);
    dvmh_barrier();
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    memset(memory, 0, sizeof(double));
    memcpy(zeros, memory, sizeof(double));
    sprintf(text, "%d", 1);
    snprintf(copy, 9, "%d", 2);
    strcpy(copy, text);
    strncpy(copy, text, 4);
    strcat(copy, text);
    sscanf(copy, "%d", &number);
    total += number + atoi(text) + atol(text) + atof(text) + !strcmp(text, copy) + !strncmp(text, copy, 1);
    fprintf(file, "3 ");
    fputs("4\n", file);
    fputc('5', file);
    putc('6', file);
    count = fwrite(text, 1, 1, file);
    fflush(file);
    fseek(file, 0, SEEK_END);
    total += ftell(file);
    fseek(file, 0, SEEK_SET);
    fseek(file, 0, SEEK_CUR);
    rewind(file);
    count = fscanf(file, "%d", &number);
    total += number + (fgets(text, 9, file) != NULL) + fgetc(file) + fread(text, 1, 1, file) + !feof(file);
    count = getc(file);
    fclose(file);
    remove("scratch");
    free(memory);
    free(zeros);
    puts("library");
    putchar('\n');
    fflush(stdout);
    if (rank < 0) { /* these would wait for input, or end the run */
        perror("input");
        fprintf(stderr, "%d\n", scanf("%d", &number) + (getchar() == EOF) + fgetc(stdin));
        if (number)
            abort();
        exit(EXIT_FAILURE);
    }
}

static void directives(void)
{
    double weights[2] = {1, 2}, t, s = 0;
    int sizes[4] = {N, 0, 0, 0};
    #pragma dvm array distribute[multblock(2)]
    double a[N];
    #pragma dvm array align([i] with a[i])
    double b[N];
    #pragma dvm array distribute[wgtblock(weights, 2)]
    double weighted[N];
    sizes[1] = dvmh_get_num_procs(1) > 1;
    sizes[0] -= sizes[1];
    #pragma dvm array distribute[genblock(sizes)]
    double general[N];
    double copy[N];

    fill(weighted);
    fill(general);
    fill(onLine);
    #pragma dvm redistribute(a[block])
    #pragma dvm realign(b[i] with a[i]) new_value
    fill(a);
    #pragma dvm actual(s)
    #pragma dvm interval 1
    #pragma dvm region in(a), out(b), inout(s), local(t)
    {
        #pragma dvm parallel([i] on b[i]) private(t) reduction(sum(s)) remote_access(a[0]) cuda_block(32)
        for (int i = 0; i < N; i++) {
            t = a[0] + a[i];
            b[i] = t;
            s += t;
        }
        #pragma dvm host_section
        {
            printf("region\n");
        }
    }
    #pragma dvm endinterval
    #pragma dvm get_actual(s, b)
    #pragma dvm parallel([i] on b[i]) across(b[1:0]) stage(2)
    for (int i = 1; i < N; i++)
        b[i] += b[i - 1];
    #pragma dvm parallel([i]) tie(copy[i])
    for (int i = 0; i < N; i++)
        copy[i] = i;
    #pragma dvm remote_access(b[N - 1])
    {
        total += s + b[N - 1] + copy[2];
    }
}

int main(void)
{
    #pragma dvm parallel([i][j] on u[i][j])
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = v[i][j] = i * 7 + j;
    #pragma dvm parallel([i][j] on v[i][j]) shadow_renew(u)
    for (int i = 1; i < N; i++)
        for (int j = 0; j < N; j++)
            v[i][j] = u[i - 1][j];
    statements(3);
    types();
    library();
    directives();
    #pragma dvm parallel([i][j] on v[i][j]) shadow_renew(u) reduction(sum(total))
    for (int i = 2; i < N; i++)
        for (int j = 0; j < N; j++)
            total += v[i][j] * u[i - 2][j];
    printf("%.4f\n", total);
    return EXIT_SUCCESS;
}
