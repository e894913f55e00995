"""Where the inputs come from: the sites, their archives, and the demo."""
