"""Accuracy and speed on real pages, beside other readers. Run with `python -m benchmarks`."""
