"""Results for people to read: terminal, rewritten text and HTML."""
