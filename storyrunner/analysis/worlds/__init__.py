"""Proof by abstraction, for worlds whose things can be dropped anywhere. docs/proof.md gives the method."""
