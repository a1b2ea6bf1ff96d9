"""An invasion: a line of space monsters that members wear down together."""
