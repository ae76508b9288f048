"""Find, measure and explain the events of a recording."""
