"""Which stored sequences resemble which targets. Models and ensembles both ask."""
