# A write to one element does not kill the others.
func fill(n) {
start:
  a[0] = 1
  a[1] = 1
  i = 2
head:
  if i >= n goto done
body:
  j = i - 1
  x = a[j]
  y = x + x
  a[i] = y
  i = i + 1
  goto head
done:
  z = a[1]
  return z
}
