# Euclid's algorithm. divmod takes a0 and a1 and overwrites both, but b is needed after it.
  li a, 252
  li b, 105
again:
  beq b, 0, done
  mv a0, a
  mv a1, b
  divmod
  mv a, b
  mv b, a1
  j again
done:
  mv a0, a
  print a0
  live out a0
