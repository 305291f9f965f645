"""A prepared corpus to trained networks."""
