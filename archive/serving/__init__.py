"""The processes behind `kinscribe serve`."""
