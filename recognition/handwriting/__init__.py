"""Second stage: what each line says."""
