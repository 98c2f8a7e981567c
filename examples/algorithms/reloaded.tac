# This was in SSA form until limit was spilled. Its reload is a second definition.
start:
  limit = 6
  spill[0] = limit
  step = 2
head:
  i = phi(start: 0, latch: next)
  if i >= limit goto done
test:
  if i != 2 goto latch
call:
  print i
  limit = spill[0]
latch:
  next = i + step
  goto head
done:
  n = phi(head: 0, again: more)
  print limit, n
again:
  more = n + 1
  if more < step goto done
