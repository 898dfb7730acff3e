"""What a story adds to the chains: its cast, and who says what to whom."""
