"""The batch jobs: tables in, tables out."""
