"""Turns a `Document` into text of any format, and a `Chart` into a picture. It knows no game."""
