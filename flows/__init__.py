"""Everything that operates the pipeline: flows, the server and the command line."""
