"""The three stages that read a page. Only the worker imports them."""
