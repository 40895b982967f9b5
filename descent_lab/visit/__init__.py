"""What one visitor has besides their scene. None of it goes into a link or reaches anyone else."""
