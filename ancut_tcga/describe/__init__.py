"""What each cluster is: its members, its regulators and its place in the genome."""
