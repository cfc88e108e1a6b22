"""The everyday tool: `embed`, `Map` and the command. A folder is a stage of making a map."""
