"""What a collection learns from its answers: calibrations, and models of its own."""
