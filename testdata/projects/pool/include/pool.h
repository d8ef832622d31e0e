#define N 900

int read_steps(const char *path);
void write_level(const char *path, int steps, double level);
