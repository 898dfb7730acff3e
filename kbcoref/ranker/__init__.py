"""The learned engines: features, a network, and the links that it proposes."""
