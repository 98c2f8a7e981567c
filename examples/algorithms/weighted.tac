# Most runs go through hot. Its jump is the one worth saving, and a copy of join would give it a straight path.
top:
  x = ?
  if x > 0 goto hot @90 else cold @10
cold:
  y = 0 - x
  goto join @10
hot:
  y = x
  goto join @90
join:
  z = y * 2
  if z > 9 goto done @30 else more @70
more:
  z = z + 1
done:
  print z
