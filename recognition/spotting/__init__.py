"""Words as vectors. `phoc` needs only numpy; `embedding` is for the process that reads pages."""
