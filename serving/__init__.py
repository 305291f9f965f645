"""Speech for other programs and at scale."""
