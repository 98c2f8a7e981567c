// Control flow that is not structured, and slots of many types.
#include <stdarg.h>
#include <stdio.h>

struct pair { int a, b; };
typedef int quad __attribute__((vector_size(16)));

static int twice(int n) { return 2 * n; }

int threaded(int n) {
  static void *steps[] = {&&add, &&done};
  int total = 0;
add:
  total += n--;
  goto *steps[n <= 0];
done:
  return total;
}

int assembly(int n) {
  int result = 1;
  asm goto("" : : : : skip);
  result += n;
skip:
  return result;
}

int kinds(int n) {
  struct pair p = {n, 2}, q = p;
  quad v = {1, 2, 3, 4};
  double d = 0.5;
  _Bool flag = n > 1;
  int (*f)(int) = twice;
  _Atomic int counter = 0;
  char sized[n + 1];
  sized[n] = 3;
  while (n--) v += v, d *= 3, counter = counter + 1;
  return q.a + v[1] + (int)d + flag + f(counter) + sizeof sized;
}

int total(int count, ...) {
  va_list list;
  int sum = 0;
  va_start(list, count);
  while (count--) sum += va_arg(list, int);
  va_end(list);
  return sum;
}

// Only code that nothing reaches takes the address of x.
int dead(int n) {
  int x = n, y = 1;
  return x + y;
never:
  y = scanf("%d", &x);
  goto never;
}

int main(void) {
  printf("%d %d %d %d %d\n", threaded(4), assembly(2), kinds(3), total(3, 1, 2, 3), dead(1));
}
