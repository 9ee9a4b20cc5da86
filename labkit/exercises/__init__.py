"""The checker. It knows no lab: their cases, hints and mistakes are in notebooks/checks/."""
