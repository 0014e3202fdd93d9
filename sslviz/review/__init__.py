"""Looking at a labeling: audits, doubtful labels, tallies and the weights of the features."""
