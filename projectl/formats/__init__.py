"""What users save and type: game files, spreadsheets, decks and play logs."""
