"""A campaign's life, who may do what, and who may see what: state in, changes and events out."""
