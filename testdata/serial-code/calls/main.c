#include <stdio.h>
#define N 600
#pragma dvm array distribute[block][block]
double u[N][N];
double table[1000];
void start(void);
int main(void) {
  for (int k = 0; k < 1000; k++) table[k] = k;
  start();
  for (int t = 0; t < 100; t++) {
#pragma dvm parallel([i][j] on u[i][j])
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) u[i][j] = u[i][j] * 0.5 + table[j];
  }
  return 0;
}
