"""Which genes go on to be clustered, and whether they predict survival."""
