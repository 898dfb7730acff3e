"""The learned engines: features, network and decoding."""
