"""One pass of the embedded encoder gives sentences, tags, heads, names, and the states for linking."""
