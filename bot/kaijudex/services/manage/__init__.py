"""What a server's managers can do. Each use case checks the permission itself."""
