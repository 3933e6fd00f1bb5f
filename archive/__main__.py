"""`python -m archive` is the `kinscribe` command."""

from archive.commands import main

if __name__ == "__main__":
    main(prog_name="kinscribe")
