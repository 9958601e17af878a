"""TM-align in numba: the algorithm of Zhang and Skolnick, Nucleic Acids Res. 2005, 33:2302.

It finds the pairing of two chains' residues that has the highest TM-score. Read it in this order:

- `align`: the stages from start to end
- `scales`: the distances that depend on the chains' length
- `threads`, `fragments`, `secondary`: five first guesses at the pairing
- `refinement`: improves a guess by turns of `search` and `matrix`
- `search`: the best superposition for a pairing
- `matrix`: the best pairing for a superposition, by dynamic programming
- `pairs`: fitting and scoring, with one candidate in each vector lane
- `workspace`: the memory that all of them work in

x is the chain that moves and y the one that stays. A *pairing* gives, for each residue of y, its
partner in x or UNPAIRED.
"""
