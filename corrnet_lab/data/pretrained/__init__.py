"""Raw text and pictures, through pretrained networks."""
