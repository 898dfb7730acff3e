"""The algorithms for third-person pronouns. Each takes a `Search` and yields matches."""
