"""The Panel app: one state for each visitor, and small views of it."""
