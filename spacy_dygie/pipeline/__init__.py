"""The pipeline components. Every spaCy process imports `factories`: keep it light."""
