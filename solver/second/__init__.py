"""The second engine: a plain solver of Mijnlieff that audits the first engine's results. It plays no m,n,k game.

It has its own rules, masks, search and transposition table, and imports nothing from the rest of the package. But it
is not independent in every way. It shares these with the first engine:

- Move ordering. In an audit it calls the first engine's compiled code, in the same process, for hints on which moves to
  try first. It goes on to the other legal moves, so a wrong hint can only cost time.
- Ideas. Its first two shortcuts rest on the same argument as the first engine's cut-offs, in different code.
- Input. The first engine's code reads a run's rules, and hands this engine their settings as text.
- Plumbing. The same code carries both engines' questions to the workers, stops their searches, and stores the answers.
- Tools. Both run on Python, NumPy, numba and LLVM.
- Authors. The same authors, language models, wrote both from one reading of the rules, and could have misread alike.
"""
