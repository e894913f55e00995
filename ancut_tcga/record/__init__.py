"""What a result holds, and its folder."""
