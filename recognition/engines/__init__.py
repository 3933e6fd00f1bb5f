"""Line readers made by others, behind the interface of our own."""

from recognition.engines.loading import load_engine

__all__ = ["load_engine"]
