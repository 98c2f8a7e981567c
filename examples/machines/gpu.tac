# A loop that swaps two vectors and two uniforms: each class gets a copy and a temporary of its own.
uniform i, p, q
  x, y, acc = 2, 3, 0
  i, p, q = 0, 10, 20
round:
  vmac acc, x, p
  x, y = y, x
  p, q = q, p
  sadd i, i, 1
  vcmplt i, 3
  bvcc round
done:
  setmask 0
  vmovm acc, x
  barrier
  print acc, x, y, p, q
