"""Users’ files: reading them safely, imports and exports."""
