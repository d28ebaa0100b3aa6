"""Each command as a plain function. `spacy_dygie` imports one when it is asked for."""
