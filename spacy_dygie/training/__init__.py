"""What `spacy train` and the project workflow need beyond the components."""
