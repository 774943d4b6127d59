"""The widgets that screens are built from, and the functions that paint the table."""
