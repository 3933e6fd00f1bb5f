"""Each view parses a request, calls one function below, and answers."""
