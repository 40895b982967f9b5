"""Quick loops for one or two parameters, generated from a rule's tree.

One step is run on stand-ins for numbers, which write each operation on a tape (tape.py, and
recording.py). floats.py turns the tape into straight-line Python for one path, and arrays.py into
operations in place for many. Both do the same operations in the same order, so they agree bit for
bit, with each other and with optim/stepping.py.
"""
