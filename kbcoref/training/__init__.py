"""Train a ranker. Only this package needs PyTorch for the hybrid engine."""
