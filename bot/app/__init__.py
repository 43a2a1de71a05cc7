"""Starting and stopping: the command line, settings, the client and the practice table."""
