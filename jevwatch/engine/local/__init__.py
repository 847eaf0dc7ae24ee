"""The default engine: the local model, with no key and no upload."""
