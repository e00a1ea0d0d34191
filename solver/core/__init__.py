"""What every game shares: the interface, layouts, notation, drawing, errors and wording."""
