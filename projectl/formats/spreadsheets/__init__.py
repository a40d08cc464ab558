"""CSV and XLSX files, read as people really save them and written so that text stays text."""
