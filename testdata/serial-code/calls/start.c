#define N 600
#pragma dvm array
extern double u[N][N];
static void put(int i, int j) { u[i][j] = i + j; }
void start(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) put(i, j);
}
