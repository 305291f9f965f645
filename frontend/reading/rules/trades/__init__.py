"""The notations of particular fields, as tables of forms."""
