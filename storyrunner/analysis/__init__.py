"""What any moves and any luck can reach. This reads the core, never the model."""
