"""Plain torch modules. Shapes name their axes: words, spans, pairs, width."""
