"""What corrections make of an engine's chains and speakers.

It works on plain data, and the page's script does the same steps on the same data. So a correction changes
only what it speaks of, and the page can show what the next run gives.
"""
