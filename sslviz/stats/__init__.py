"""This package says what random checks prove about unread rows. It stores nothing."""
