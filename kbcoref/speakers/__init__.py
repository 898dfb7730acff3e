"""Who speaks each quotation, and to whom: chosen a conversation at a time."""
