"""This package looks at a labeling: audits, doubtful labels, tallies and a team's agreement."""
