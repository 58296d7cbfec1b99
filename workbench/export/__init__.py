"""Tables and reports to take away."""
