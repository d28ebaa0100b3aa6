"""Running a pipeline over a collection: in chunks, resumably, here or on Ray."""
