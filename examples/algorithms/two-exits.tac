# An early return makes the rest of the loop depend on its test.
func find(n, key) {
start:
  i = 0
head:
  if i >= n goto missing
body:
  if i == key goto found
next:
  i = i + 1
  goto head
found:
  return i
missing:
  return -1
}
