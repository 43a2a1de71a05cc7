"""Character sheets: reading, writing and editing them, for any system."""
