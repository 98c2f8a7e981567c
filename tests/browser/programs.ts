/** A chain of diamonds with about that many blocks. */
export function diamonds(blocks) {
  const diamond = (_, i) => `if x < y goto l${i} else r${i}\nl${i}: x = x + 1\ngoto j${i}\nr${i}: y = y - x\nj${i}:\n`;
  return `x = 1\ny = 2\n${Array.from({ length: Math.floor(blocks / 3) }, diamond).join("")}print x, y\n`;
}
