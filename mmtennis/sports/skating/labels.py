"""The names of the jumps."""

JUMPS = ("axel", "flip", "loop", "lutz", "salchow", "toe_loop")
NO_JUMP = "no_jump"
