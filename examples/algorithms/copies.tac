# Fibonacci numbers. Folding leaves no copy of a name, and the φs do their work.
a = 0
b = 1
n = 10
loop:
  if n == 0 goto done
  sum = a + b
  a, b = b, sum
  n = n - 1
  goto loop
done:
  result = a
  print result
