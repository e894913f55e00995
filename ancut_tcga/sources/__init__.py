"""From downloads and files to a `Study`."""
