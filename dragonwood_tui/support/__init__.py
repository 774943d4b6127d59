"""What everything else leans on: errors, files, schemas, text and processes."""
