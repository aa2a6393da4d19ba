"""A large cluster that does not repeat itself, so that it flatters no cache and no compression."""
