"""An experiment on a page or two, for somebody who was not there."""
