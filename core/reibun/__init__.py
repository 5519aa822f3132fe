"""Intents and semantic features from spontaneous speech, by alignment with stored examples."""
