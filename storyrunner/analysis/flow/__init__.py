"""The core, reduced to what can change the course of a story. The proof and the odds both start here."""
