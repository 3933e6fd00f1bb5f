"""The index and the transcription as documents."""
