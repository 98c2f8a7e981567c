# The sum of the digits of 1987. idiv wants its dividend in rax and overwrites rdx,
# so with copies folded, leaving SSA must put n there again, and save what is still needed.
  mov n, 1987
  mov sum, 0
  mov ten, 10
digit:
  mov rax, n
  idiv ten
  add sum, rdx
  mov last, n
  mov n, rax
  cmp n, 0
  jnz digit
done:
  push sum
  pop rax
  print rax, last
  live out rax
