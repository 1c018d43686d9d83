"""What any long command needs: progress, threads, and output that is kept whole or not at all."""
