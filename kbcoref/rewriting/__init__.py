"""The names of chains, and the edits that put them in the place of pronouns."""
