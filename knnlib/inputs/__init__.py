"""Checks at the library's public doors: an input is either usable or refused with its cause."""
