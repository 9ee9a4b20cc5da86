"""Everything that is made from the worked notebooks: copies, demos, the site, marks."""
