"""Raw text made fit to parse: cleaning, layout, casing and transcripts."""
