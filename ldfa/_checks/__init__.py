"""What users pass to an estimator: refusing what is wrong, and warning of what is suspect."""
