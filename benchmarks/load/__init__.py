"""What more workers, more volunteers and a long run cost. Run with `python -m benchmarks.load`."""
