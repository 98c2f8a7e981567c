# Only three of these blocks assign x.
A -> B, C
B -> D, E
D -> F
E -> F
F -> G
C -> G
G -> H
H -> G, I
defs x: A, E, H
uses x: I
