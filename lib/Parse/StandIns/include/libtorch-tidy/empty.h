// A header from which the analysis needs nothing.
