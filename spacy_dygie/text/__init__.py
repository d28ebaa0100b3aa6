"""From a string to the words and sentences that the model reads."""
