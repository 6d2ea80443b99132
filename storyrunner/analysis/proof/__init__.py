"""Settling questions for every choice and every roll. docs/proof.md gives the method."""
