/* Every form that an edit may move into a parallel loop. Each nest under remote_access becomes a reduction. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define N 12
#define SQUARE(x) ((x) * (x))

#pragma dvm array distribute[block][block]
double u[N][N];
typedef double real;
enum { two = 2 };
static const double half = 0.5;
extern int opterr;
double table[2] = {1, 2}, shared;
int line, row;

static double twice(double x) { return 2 * x; }

static double statements(double s, int n, const double *given)
{
    static long count;
    int j, k;
    #pragma dvm remote_access(u[][])
    {
        for (line = 0; line < n; line++)
            for (j = 1; j <= n - 1; ++j) {
                real t = u[line][j];
                if (j == 3)
                    continue;
                switch (j & 3) {
                case 0: t = -t; break;
                case 1: goto add;
                default: t += given[1];
                }
                for (k = 0; k < 2; k++)
                    t += k;
                while (k > 1)
                    k--;
                do
                    t += k && !j ? 1 : (real)two;
                while (k--);
            add:
                s += SQUARE(t) * half + table[opterr] + twice(t);
                count++;
                shared -= t;
            }
    }
    return s + count + shared;
}

static double types(void)
{
    char c = 1; short s = 2; long long ll = 3; unsigned un = 4; size_t size = 5;
    double local[] = {1, 2}, *memory = calloc(1, sizeof(double)), product = 1, top = -DBL_MAX;
    float least = FLT_MAX;
    int whole = 0;
    #pragma dvm remote_access(u[][])
    {
        for (long i = N - 1; i >= 0; i--)
            for (int j = N - 1; j > 0; --j) {
                whole += c + s + (int)(ll + un + size) + (u[i][j] > local[1] + memory[0]) + (j < INT_MAX);
                top = fmax(top, u[i][j] * M_PI);
                if (u[i][j] < least)
                    least = u[i][j];
            }
        for (int j = 0; j < N; j += 3)
            product *= u[N - 1][j];
        for (int i = N - 1; i >= 1; i -= 2)
            product *= u[i - 1][row + 1];
    }
    free(memory);
    return whole + top + least + product;
}

static double functions(void)
{
    double s = 0;
    #pragma dvm remote_access(u[][])
    {
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                double x = u[i][j] / 100;
                float f = x;
                s += abs(i - j) + labs(i - j) + fabs(x) + fabsf(f) + !isnan(x) + !isinf(x) + !isfinite(x);
                s += sqrt(x) + cbrt(x) + pow(x, x) + exp(x) + exp2(x) + expm1(x) + log(x) + log2(x) + log10(x);
                s += log1p(x) + sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, 2) + sinh(x);
                s += cosh(x) + tanh(x) + asinh(x) + acosh(1 + x) + atanh(x) + erf(x) + erfc(x) + tgamma(x);
                s += fmax(x, half) + fmin(x, half) + fmod(x, half) + floor(x) + ceil(x) + round(x) + trunc(x);
                s += rint(x) + lround(x) + hypot(x, 1) + copysign(1, x) + sqrtf(f) + powf(f, f) + expf(f) + logf(f);
                s += log10f(f) + sinf(f) + cosf(f) + tanf(f) + asinf(f) + acosf(f) + atanf(f) + atan2f(f, 2);
                s += sinhf(f) + coshf(f) + tanhf(f) + fmaxf(f, 1) + fminf(f, 1) + fmodf(f, 1) + floorf(f);
                s += ceilf(f) + roundf(f) + truncf(f) + cbrtf(f) + exp2f(f) + log2f(f) + erff(f) + hypotf(f, 1);
                s += copysignf(1, f) + llabs(i) + lgamma(x) + ldexp(x, 1) + lrint(x) + nearbyint(x) + fma(x, x, x);
                s += fdim(x, half) + remainder(x, half);
            }
    }
    return s;
}

int main(void)
{
    #pragma dvm parallel([i][j] on u[i][j])
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = 1 + (i * 7 + j * j) % 17;
    printf("%.4f\n", statements(1, N, table));
    row = 3;
    printf("%.4f\n", types());
    printf("%.4f\n", functions());
    return 0;
}
