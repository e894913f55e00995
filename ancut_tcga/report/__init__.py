"""What a person reads: findings, figures and the HTML report."""
