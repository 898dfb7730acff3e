"""The rules that link mentions, most precise first."""
