"""What a story's cast proposes: who is one character, and whose relative is who."""
