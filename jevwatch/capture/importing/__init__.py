"""Take lines from instruction files and from the clients' own memories."""
