/* The probes of stattune call these functions. Every process has the same sums, and checks them by itself.

   A slot is a loop, or one variable after one loop. A trace has the slots' sums for blocks of loop entries. The first
   blocks are single entries, and later ones grow, so a trace stays short although it covers every entry. Reductions
   are replayed: a run goes on with the reference's value, so that the order of a sum cannot spread into arrays. */
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The fields of a report, which is mapped to a file so that it outlives a crash. report.go has the same. */
enum { ENDED, STALLED, ENTRIES, LOOP, INSIDE, KIND, SLOT, OTHER, FIRST, LAST, PASS, EXPECTED, FOUND, GAP, HEAD };
enum { PASSES, SIZE, WEIGHTED, MODERATE, COUNT, WHEN, FIELDS };
enum { NONE, SUMS, REDUCTION, PATH };

/* How closely sums must agree. rewrite.go has the same. */
enum { CLOSELY, EXACTLY, WITH_COUNT, IF_LOST };

/* A box has, for each dimension, its lowest index and the negative of its highest. strays.go has the same. */
enum { BOX_SIZE = 14, EMPTY_BOX = 2147483647 };

static const double closeGap = 1e-10;

struct sums {
    double slot, passes, size, shape, moderate;
};

struct files {
    FILE *trace, *values;
};

static double *report, exactFrom, exactTo, blockStart, *tolerance;
static struct sums *block;
static int *placeInBlock, touched, slots, stops, patience;
static struct files own, reference;

static double *fieldsOf(int slot) { return report + HEAD + FIELDS * slot; }

static void store(void) { msync(report, (HEAD + FIELDS * slots) * sizeof *report, MS_SYNC); }

static void stall(int number)
{
    report[STALLED] = 1;
    store();
    _exit(128 + number);
}

/* A run that is slow but moves on is not taken for one that hangs. */
static void windUp(void)
{
    static time_t wound;
    time_t now = time(NULL);
    if (now != wound && patience > 0)
        alarm(patience);
    wound = now;
}

static void differ(int kind, int slot, int other, double expected, double found, double gap)
{
    if (report[KIND] != NONE)
        return;
    report[SLOT] = slot;
    report[OTHER] = other;
    report[FIRST] = blockStart < report[ENTRIES] ? blockStart + 1 : report[ENTRIES];
    report[LAST] = report[ENTRIES];
    report[PASS] = slot < 0 ? 0 : fieldsOf(slot)[PASSES];
    report[EXPECTED] = expected;
    report[FOUND] = found;
    report[GAP] = gap;
    report[KIND] = kind;
    if (stops && slot >= 0) {
        store();
        _exit(3);
    }
}

static int isChecking(void) { return reference.trace && report[KIND] == NONE; }

static int nextInReference(struct sums *s) { return fread(s, sizeof *s, 1, reference.trace) == 1; }

static void checkBlock(void)
{
    struct sums expected;
    for (int i = 0; i <= touched && isChecking(); i++) {
        const struct sums *found = &block[i];
        int slot = (int)found->slot;
        if (!nextInReference(&expected))
            expected.slot = -1;
        if (expected.slot != found->slot || (slot >= 0 && expected.passes != found->passes)) {
            differ(PATH, slot, (int)expected.slot, 0, 0, 1);
        } else if (slot >= 0) {
            double gap = fmax(fabs(expected.size - found->size), fabs(expected.shape - found->shape));
            double moderateGap = fabs(expected.moderate - found->moderate);
            double allowed = tolerance[slot] * sqrt(found->passes) + 1e-13 * found->passes;
            if (gap > allowed)
                differ(SUMS, slot, -1, exp(expected.size), exp(found->size), fmax(gap, moderateGap));
            else if (moderateGap > allowed)
                differ(SUMS, slot, -1, exp(expected.moderate), exp(found->moderate), moderateGap);
        }
    }
}

static void endBlock(void)
{
    block[touched].slot = -1;
    if (own.trace)
        fwrite(block, sizeof *block, touched + 1, own.trace);
    checkBlock();
    for (int i = 0; i < touched; i++)
        placeInBlock[(int)block[i].slot] = 0;
    touched = 0;
}

static void finish(void)
{
    struct sums more;
    int isWhole = 1;
    if (touched > 0)
        endBlock();
    if (isChecking() && nextInReference(&more))
        differ(PATH, -1, (int)more.slot, 0, 0, 1);
    if (own.trace)
        isWhole = !ferror(own.trace) && !ferror(own.values) && fclose(own.trace) == 0 && fclose(own.values) == 0;
    report[ENDED] = isWhole;
    store();
}

static FILE *openIn(const char *folder, const char *name, const char *mode)
{
    char path[4200];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, mode);
}

__attribute__((constructor)) static void start(void)
{
    const char *folder = getenv("DVMH_STATTUNE_PROBES");
    FILE *settings = folder ? openIn(folder, "settings", "r") : NULL;
    char path[4200];
    if (!settings || fscanf(settings, "%d %d %d %lf %lf", &slots, &stops, &patience, &exactFrom, &exactTo) != 5)
        return;
    fclose(settings);
    size_t size = (HEAD + FIELDS * slots) * sizeof *report;
    snprintf(path, sizeof path, "%s/report.XXXXXX", folder);
    int file = mkstemp(path);
    void *mapped = MAP_FAILED;
    if (file >= 0 && ftruncate(file, size) == 0)
        mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    block = calloc(slots + 1, sizeof *block);
    tolerance = calloc(slots, sizeof *tolerance);
    placeInBlock = calloc(slots, sizeof *placeInBlock);
    if (mapped == MAP_FAILED || !block || !tolerance || !placeInBlock)
        return;
    report = mapped;
    reference.trace = openIn(folder, "reference.trace", "rb");
    reference.values = openIn(folder, "reference.values", "rb");
    own.trace = openIn(folder, "trace", "wbx"); /* only the first process gets it */
    own.values = own.trace ? openIn(folder, "values", "wb") : NULL;
    atexit(finish);
    signal(SIGALRM, stall);
    windUp();
}

/* sttsum takes the sum of the sizes of the values that a loop wrote, a sum weighted by their places, their number, and
   the first sum again without huge values, which would hide all others. */
void sttsum(int slot, int strictness, double size, double weighted, double count, double moderate)
{
    const double heaviest = 64, ofNothing = -1000, ofNoNumber = 1000;
    if (!report)
        return;
    if (!placeInBlock[slot]) {
        block[touched] = (struct sums){.slot = slot};
        placeInBlock[slot] = ++touched;
        tolerance[slot] = strictness == EXACTLY ? 0 : strictness == IF_LOST ? INFINITY : closeGap;
    }
    struct sums *s = &block[placeInBlock[slot] - 1];
    s->passes++;
    if (size == 0 || !isfinite(size) || !isfinite(weighted)) {
        s->size += size == 0 ? ofNothing : ofNoNumber;
    } else { /* so each pass counts alike, however small its values are */
        s->size += log(size);
        s->shape += weighted / size / heaviest;
    }
    s->shape += strictness == WITH_COUNT ? log1p(count) : 0;
    s->moderate += moderate > 0 && isfinite(moderate) ? log(moderate) : 0;
    double *last = fieldsOf(slot);
    last[PASSES]++;
    if (count > 0) {
        last[SIZE] = size;
        last[WEIGHTED] = weighted;
        last[MODERATE] = moderate;
        last[COUNT] = count;
        last[WHEN] = report[ENTRIES];
    }
}

static double valueAt(const void *at, int width) { return width == 4 ? *(const float *)at : *(const double *)at; }

/* An element's weight is 1 + its place modulo this. */
enum { PERIOD = 64 };

typedef double pair __attribute__((vector_size(16)));
typedef long long pairOfBits __attribute__((vector_size(16)));

struct lanes {
    pair size, weighted, moderate;
};

/* The sums of the rows so far, and the weights along a row. An odd step passes every place once in a period. */
static struct {
    struct lanes sums;
    double count, weights[2 * PERIOD + 1], weightsBefore[2 * PERIOD + 1];
    int step, start[PERIOD];
} rows;

static void weighRows(int step)
{
    rows.step = step;
    for (int i = 0; i < 2 * PERIOD; i++) {
        rows.start[i * step % PERIOD] = i % PERIOD;
        rows.weights[i] = 1 + i * step % PERIOD;
        rows.weightsBefore[i + 1] = rows.weightsBefore[i] + rows.weights[i];
    }
}

static inline void addPair(struct lanes *to, pair values, const double *weights)
{
    const pair huge = {1e8, 1e8};
    const pairOfBits withoutSign = {~0ULL >> 1, ~0ULL >> 1};
    pair size = (pair)((pairOfBits)values & withoutSign);
    to->size += size;
    to->weighted += values * (pair){weights[0], weights[1]};
    to->moderate += (pair)((pairOfBits)size & (pairOfBits)(size < huge));
}

/* addPart takes up to a period of elements. It has two sets of sums, so that fewer additions wait. */
__attribute__((always_inline)) static inline void addPart(const char *at, long stride, int width, int count,
                                                          const double *weights)
{
    struct lanes even = {{0}}, odd = {{0}};
    int i = 0;
    for (; i + 4 <= count; i += 4, at += 4 * stride) {
        addPair(&even, (pair){valueAt(at, width), valueAt(at + stride, width)}, weights + i);
        addPair(&odd, (pair){valueAt(at + 2 * stride, width), valueAt(at + 3 * stride, width)}, weights + i + 2);
    }
    for (; i < count; i++, at += stride)
        addPair(&even, (pair){valueAt(at, width), 0}, weights + i);
    rows.sums.size += even.size + odd.size;
    rows.sums.weighted += even.weighted + odd.weighted;
    rows.sums.moderate += even.moderate + odd.moderate;
}

/* sttrow takes the real numbers from one element to another, with the place of the first and the step to the next. */
void sttrow(const void *first, const void *last, int width, int count, int place, int step)
{
    long span = (const char *)last - (const char *)first;
    long stride = span == (long)width * (count - 1) ? width : span / (count - 1);
    if (step != rows.step)
        weighRows(step);
    int start = rows.start[place & (PERIOD - 1)];
    for (const char *at = first; count > 0; count -= PERIOD, at += PERIOD * stride) {
        int part = count < PERIOD ? count : PERIOD;
        if (width == 4 && stride == 4) /* constants let the compiler load pairs */
            addPart(at, 4, 4, part, rows.weights + start);
        else if (width == 8 && stride == 8)
            addPart(at, 8, 8, part, rows.weights + start);
        else
            addPart(at, stride, width, part, rows.weights + start);
        rows.count += rows.weightsBefore[start + part] - rows.weightsBefore[start];
    }
}

/* sttbyr reports the rows since its last call. */
void sttbyr(int slot)
{
    struct lanes s = rows.sums;
    sttsum(slot, WITH_COUNT, s.size[0] + s.size[1], s.weighted[0] + s.weighted[1], rows.count,
           s.moderate[0] + s.moderate[1]);
    rows.sums = (struct lanes){{0}};
    rows.count = 0;
}

void sttbox(int *all, int *written, int *held)
{
    for (int i = 0; i < BOX_SIZE; i++)
        all[i] = written[i] = held[i] = EMPTY_BOX;
}

/* sttown lets the sums of a slot count if this process has written beyond the part that it holds. */
void sttown(int slot, int *written, int *held)
{
    for (int i = 0; report && i < BOX_SIZE; i++)
        if (written[i] < held[i])
            tolerance[slot] = closeGap;
}

void sttbeg(int loop)
{
    if (!report)
        return;
    if (touched == 0)
        blockStart = report[ENTRIES];
    report[ENTRIES]++;
    report[LOOP] = loop;
    report[INSIDE] = 1;
    windUp();
    sttsum(loop, 0, 1, 0, 0, 0);
}

void sttend(void)
{
    const double singles = 4096, blocksInDoubling = 1024;
    if (!report)
        return;
    double entries = report[ENTRIES];
    report[INSIDE] = 0;
    int isExact = entries <= singles || (entries >= exactFrom - 1 && entries <= exactTo);
    if (isExact || entries - blockStart >= entries / blocksInDoubling)
        endBlock();
}

/* sttall takes all the numbers of an array that a reduction has made, and that every process has. */
void sttall(int slot, int width, int count, void *numbers, int isInteger)
{
    double size = 0, weighted = 0, moderate = 0;
    for (int i = 0; i < count; i++) {
        const void *at = (char *)numbers + (size_t)width * i;
        double value = !isInteger ? valueAt(at, width) : width == 4 ? *(const int *)at : (double)*(const long *)at;
        size += fabs(value);
        weighted += value * (1 + 63 * fmod(sqrt(i + 0.5), 1)); /* no two shifts cancel */
        moderate += fabs(value) < 1e8 ? fabs(value) : 0;
    }
    sttsum(slot, isInteger ? EXACTLY : CLOSELY, size, weighted, count, moderate);
}

/* sttrep replays some numbers of a width. The bound is the sum of all partial sums, which limits their rounding errors.
   It is -1 if it is unknown, and -2 for numbers that are not compared. */
void sttrep(int slot, int width, int count, void *numbers, double bound)
{
    const double rounding = 8 * (width == 4 ? 6e-8 : 1.2e-16);
    const int bias = 128, step = 8, isCompared = bound != -2;
    if (!report)
        return;
    fieldsOf(slot)[PASSES]++;
    for (char *at = numbers; at < (char *)numbers + width * count; at += width) {
        double found = isCompared ? valueAt(at, width) : 0, expected;
        double reach = bound < 0 ? fabs(found) * (width == 4 ? 1e3 : 1e6) : bound + fabs(found);
        int power = 0, unit = width == 4 ? 1 : step;
        frexp(isfinite(reach) ? reach : 0, &power);
        int stored = (power + bias * unit + unit - 1) / unit, known;
        if (isChecking() && fread(&expected, width, 1, reference.values) == 1 &&
            (known = getc(reference.values)) != EOF) {
            double value = isCompared ? valueAt(&expected, width) : 0, gap = fabs(value - found);
            double allowed = rounding * (reach + ldexp(1, (known - bias) * unit));
            if (gap <= allowed || value == found || (isnan(value) && isnan(found)))
                memcpy(at, &expected, width);
            else
                differ(REDUCTION, slot, -1, value, found, gap / fmax(fabs(value), fabs(found)));
        }
        if (own.values) {
            fwrite(at, width, 1, own.values);
            putc(stored < 0 ? 0 : stored > 255 ? 255 : stored, own.values);
        }
    }
}

/* Fortran passes addresses. */
void sttbeg_(int *loop) { sttbeg(*loop); }
void sttbox_(int *all, int *written, int *held) { sttbox(all, written, held); }
void sttown_(int *slot, int *written, int *held) { sttown(*slot, written, held); }
void sttro4_(void *first, void *last, int *width, int *count, int *place, int *step)
{
    sttrow(first, last, *width, *count, *place, *step);
}
void sttro8_(void *first, void *last, int *width, int *count, int *place, int *step)
{
    sttrow(first, last, *width, *count, *place, *step);
}
void sttbyr_(int *slot) { sttbyr(*slot); }
void sttend_(void) { sttend(); }
void sttsum_(int *slot, int *strictness, double *size, double *weighted, double *count, double *moderate)
{
    sttsum(*slot, *strictness, *size, *weighted, *count, *moderate);
}
void sttall_(int *slot, int *width, int *count, void *numbers, int *isInteger)
{
    sttall(*slot, *width, *count, numbers, *isInteger);
}
void sttrep_(int *slot, int *width, int *count, void *numbers, double *bound)
{
    sttrep(*slot, *width, *count, numbers, *bound);
}
