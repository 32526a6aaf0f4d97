"""The scripts that others import are modules of this package."""
