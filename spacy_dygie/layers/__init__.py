"""The thinc layers, and in `modules` the torch modules inside them."""
