"""What a host does to the database: its schema, backups and upkeep. Internal."""
