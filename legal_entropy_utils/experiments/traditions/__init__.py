"""Many courts, each against the parliament in its language: do the legal traditions differ?"""
