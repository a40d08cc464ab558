"""What objects look like in a notebook: plain HTML that needs no kernel, script or style sheet."""
