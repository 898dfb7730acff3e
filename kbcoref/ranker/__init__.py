"""The learned engines: features, inference and training."""
