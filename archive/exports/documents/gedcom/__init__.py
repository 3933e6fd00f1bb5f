"""From records to people and families, and from those to GEDCOM 7 and 5.5.1."""
