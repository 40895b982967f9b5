"""Where the page runs. A host carries the page's messages to `answer`, and the replies back."""
