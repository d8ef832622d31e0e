/* Ripples on a pool. The loop that smooths them runs across the rows, which is slow. */
#include <stdio.h>
#include "pool.h"

#pragma dvm array distribute[block][block]
double u[N][N];
#pragma dvm array align([i][j] with u[i][j])
double v[N][N];

int main(void)
{
    int steps = read_steps("data/steps.txt");
    double level = 0, begun = dvmh_wtime();

    #pragma dvm parallel([i][j] on u[i][j])
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = v[i][j] = (i * 7 + j * 3) % 11;
    for (int step = 0; step < steps; step++) {
        #pragma dvm parallel([j][i] on v[i][j]) shadow_renew(u)
        for (int j = 1; j < N - 1; j++)
            for (int i = 1; i < N - 1; i++)
                v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
        #pragma dvm parallel([i][j] on u[i][j])
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                u[i][j] = v[i][j];
    }
    #pragma dvm parallel([i][j] on u[i][j]) reduction(sum(level))
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            level += u[i][j] * u[i][j];
    write_level("data/level.txt", steps, level);
    printf("took %.4f\n", dvmh_wtime() - begun);
    return 0;
}
