"""What verbs take: Japanese case frames and English subcategorisation frames."""
