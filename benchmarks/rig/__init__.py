"""Real servers and real Kinscribe processes on this machine, for tests and benchmarks."""
