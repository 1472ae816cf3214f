"""Derivations: each teaches an answer from the numbers at hand."""
