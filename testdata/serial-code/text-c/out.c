#include <stdio.h>
#define N 400
#pragma dvm array distribute[block][block]
double u[N][N];
static void save(void) {
  FILE *f = fopen("u.out", "w");
#pragma dvm remote_access(u[][])
  {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      fprintf(f, "%e\n", u[i][j]);
    }
  }
  fclose(f);
}
int main(void) {
  for (int t = 0; t < 100; t++) {
#pragma dvm parallel([i][j] on u[i][j])
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) u[i][j] = i * 0.5 + j + t;
  }
  save();
  return 0;
}
