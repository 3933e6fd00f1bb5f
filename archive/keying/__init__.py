"""What the keying screen shows and is told. The rules of review are in `archive.review`."""
