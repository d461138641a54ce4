"""Canon as a wiki. Everything here reads through one viewpoint."""
