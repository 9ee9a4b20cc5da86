"""The exact search for nearest rows: what decides, what shortlists, and what runs it."""
