"""Forms, and the headings of tables: fields that are found by the print around them."""
