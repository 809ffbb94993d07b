"""The SQLite file: schema, queries and exports. The only SQL."""
