"""The data and the steps from which the shipped weights are made."""
