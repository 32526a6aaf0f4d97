"""The same laws in other programs, each written as its users would write it."""
