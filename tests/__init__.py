import os

# Hub mirrors ask for a timeout of years, on which httpcore2 2.19 overflows.
os.environ["HF_HUB_ETAG_TIMEOUT"] = "86400"
