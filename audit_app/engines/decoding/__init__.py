"""Greedy decoding of many clips at once, for Whisper and for language models."""
