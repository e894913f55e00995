"""What starts from a saved result: scoring other patients, and comparing two results."""
