"""Whether anything is lost when everything goes wrong. Run with `python -m benchmarks.faults`."""
