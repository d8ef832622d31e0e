#include <stdio.h>
#include <stdlib.h>
#include "pool.h"

int read_steps(const char *path)
{
    int steps = 0;
    FILE *f = fopen(path, "r");
    if (f == NULL || fscanf(f, "%d", &steps) != 1)
        exit(2);
    fclose(f);
    return steps;
}

void write_level(const char *path, int steps, double level)
{
    FILE *f = fopen(path, "w");
    fprintf(f, "level after %d steps: %.12e\n", steps, level);
    fclose(f);
}
