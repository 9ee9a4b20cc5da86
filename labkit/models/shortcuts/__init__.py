"""What makes the models quick. Each gives the answer that the plain way would, only sooner."""
