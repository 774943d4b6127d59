"""Functions that paint the table and the other pictures, cell by cell."""
