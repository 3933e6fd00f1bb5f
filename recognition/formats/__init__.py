"""The files that Kinscribe reads and writes."""
