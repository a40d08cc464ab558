"""The dashboard: workspace, pages, jobs, comments and serving."""
