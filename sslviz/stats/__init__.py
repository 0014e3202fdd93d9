"""What random checks prove about the rows that nobody has read. Statistics, with no storage."""
